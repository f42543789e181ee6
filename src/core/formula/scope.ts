import { closestName, findName, suggestName } from '../base/names';
import { plural } from '../base/wording';
import { fail, failSyntax, failSingleEquals, rewriteFix } from './fault';
import { childrenOf, readsColumn, type CallExpression, type CallOption, type Expression } from './syntax';
import { quoteName, quoteText } from './tokens';

/** What the names in a formula can stand for. */
export interface Scope {
  /** The file's columns, and those of them that `.` stands for. */
  names: string[];
  dot: string[];
  functions: Signature[];
}

/** How a function of formulas is written. */
export interface Signature {
  name: string;
  aliases?: string[];
  /** What it computes on. A last one of `...` stands for any number more. */
  parameters: string[];
  /** What is written out, such as a degree, in the order in which it may follow those. Other names come after a `|`. */
  options?: string[];
  /** A few words for the completion list. */
  summary: string;
  /** It says what its input is to the model, so nothing can be computed from it. */
  isOutermost?: boolean;
  /** Where a column's menu offers it: under what title, for which type, with what after the column, and whether beside other forms. */
  menu?: { title: string; type: 'number' | 'date'; options?: string; isAdded?: true; needsTime?: true };
}

/** The names that stand for a number, unless the file has a column of that name. */
export const constants = new Map([
  ...['TRUE', 'True', 'T'].map((name) => [name, 1] as const),
  ...['FALSE', 'False', 'F'].map((name) => [name, 0] as const),
  ...['pi', 'np.pi'].map((name) => [name, Math.PI] as const),
  ...['Inf', 'np.inf'].map((name) => [name, Infinity] as const),
  ...['NA', 'np.nan'].map((name) => [name, NaN] as const),
]);

/** Gives every column, function and option in an expression its own name. `text` is what was parsed. */
export function matchNames(expression: Expression, text: string, scope: Scope, isInCall = false): void {
  if (expression.kind === 'column') matchColumn(expression, text, scope.names);
  if (expression.kind === 'call') {
    const signature = matchFunction(expression, text, scope.functions);
    if (signature.isOutermost && isInCall)
      failSyntax(`${expression.written}() must be the outermost function.`, expression);
    bindArguments(expression, signature, text, scope.names);
  }
  for (const child of childrenOf(expression)) matchNames(child, text, scope, isInCall || expression.kind === 'call');
}

function matchColumn(node: Expression & { name: string }, text: string, names: string[]): void {
  const index = findName(names, node.name);
  if (index >= 0) node.name = names[index];
  else if (constants.has(node.name) && text[node.start] !== '`') node.kind = 'constant';
  else {
    const closest = closestName(names, node.name);
    const fixes = closest === undefined ? [] : [rewriteFix(`Use ${closest}`, text, node, quoteName(closest))];
    const isCompared = /[=!]=\s*$/.test(text.slice(Math.max(0, node.start - 9), node.start));
    const level = quoteText(node.name);
    const hint = isCompared ? `If it is a level, put it in quotes: ${level}.` : suggestName(names, node.name);
    if (isCompared) fixes.unshift(rewriteFix('Put it in quotes', text, node, level));
    fail('unknown-column', `The file has no column ${node.name}. ${hint}`, node, fixes.length ? fixes : undefined);
  }
}

function matchFunction({ written, start }: CallExpression, text: string, functions: Signature[]): Signature {
  const bare = written.replace(/^(?:(?:np|numpy|pd)\.|[a-z]+::)/, '');
  const signature = functions.find(({ name, aliases }) => name === bare || aliases?.includes(bare));
  if (signature) return signature;
  const known = functions.map(({ name }) => name);
  const closest = closestName(known, bare);
  const span = { start, end: start + written.length };
  const hint = closest ? `Did you mean ${closest}?` : `The functions are ${known.join(', ')}.`;
  const fixes = closest ? [rewriteFix(`Use ${closest}`, text, span, closest)] : undefined;
  fail('unknown-function', `${written} is not a function of formulas. ${hint}`, span, fixes);
}

/** As R does: first by name, and then by position among what is left. */
function bindArguments(call: CallExpression, signature: Signature, text: string, names: string[]): void {
  const { parameters, options = [] } = signature;
  const required = parameters.filter((parameter) => parameter !== '...');
  const spellings = [...required, ...options].map((each) => each.split('|'));
  const named = new Map<number, CallOption>();
  for (const option of call.options) {
    const at = spellings.findIndex((each) => each.includes(option.name));
    const isTest = at < 0 || (at < required.length && !readsColumn(option.value));
    if (isTest && findName(names, option.name) >= 0) failSingleEquals(text, { start: option.end - 1, end: option.end });
    const known = spellings.slice(required.length).map(([name]) => name);
    if (at < 0) failSyntax(`${call.written} has no option ${option.name}. ${suggestName(known, option.name)}`, option);
    if (named.has(at)) failSyntax(`${option.name} is given twice.`, option);
    named.set(at, option);
  }
  const rest = call.inputs.toReversed();
  const inputs = required.flatMap((_, at) => named.get(at)?.value ?? rest.pop() ?? []);
  if (parameters.includes('...')) inputs.push(...rest.splice(0).reverse());
  const positional = spellings.flatMap(([name], at): CallOption | [] => {
    const value = at < required.length || named.has(at) ? undefined : rest.pop();
    return value ? { name, value, start: value.start, end: value.end } : [];
  });
  if (inputs.length < required.length || rest.length > 0) {
    const count = plural(required.length, 'value') + (required.length < parameters.length ? ' or more' : '');
    failSyntax(`${call.written} takes ${count}, as in ${call.written}(${required.join(', ')}).`, call);
  }
  const others = [...named].flatMap(([at, option]) =>
    at < required.length ? [] : { ...option, name: spellings[at][0] },
  );
  Object.assign(call, { name: signature.name, inputs, options: [...positional, ...others] });
}
