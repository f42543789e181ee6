import { closestName, findName, suggestName } from '../base/names';
import { plural } from '../base/wording';
import { fail } from './fault';
import { walk, type CallExpression, type Expression } from './syntax';
import { quoteName } from './tokens';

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
  /** A last one of `...` stands for any number more. */
  parameters: string[];
  /** A few words for the completion list. */
  summary: string;
  /** It says what its input is to the model, so nothing can be computed from it. */
  isOutermost?: boolean;
}

/** Gives every column and function in an expression its own name. `text` is what was parsed. */
export function matchNames(expression: Expression, text: string, { names, functions }: Scope): void {
  for (const node of walk(expression)) {
    if (node.kind === 'column') node.name = matchColumn(node, text, names);
    if (node.kind === 'call') node.name = matchFunction(node, functions).name;
  }
  for (const node of walk(expression)) {
    const inner = node.kind === 'call' ? node.inputs.flatMap((input) => [...walk(input)]) : [];
    const wrapped = inner.find((each) => each.kind === 'call' && matchFunction(each, functions).isOutermost);
    if (wrapped?.kind === 'call')
      fail('formula-syntax', `${wrapped.written}() must be the outermost function.`, wrapped);
  }
}

function matchColumn(node: Expression & { name: string }, text: string, names: string[]): string {
  const index = findName(names, node.name);
  if (index >= 0) return names[index];
  const closest = closestName(names, node.name);
  const formula = text.slice(0, node.start) + quoteName(closest ?? '') + text.slice(node.end);
  const fixes = closest === undefined ? undefined : [{ title: `Use ${closest}`, patch: { formula } }];
  fail('unknown-column', `The file has no column ${node.name}. ${suggestName(names, node.name)}`, node, fixes);
}

function matchFunction(call: CallExpression, functions: Signature[]): Signature {
  const { written, inputs, start } = call;
  const bare = written.replace(/^(np|numpy)\./, '');
  const signature = functions.find(({ name, aliases }) => name === bare || aliases?.includes(bare));
  if (!signature) {
    const known = functions.map(({ name }) => name);
    const closest = closestName(known, bare);
    const hint = closest ? `Did you mean ${closest}?` : `The functions are ${known.join(', ')}.`;
    fail('unknown-function', `${written} is not a function of formulas. ${hint}`, {
      start,
      end: start + written.length,
    });
  }
  const { parameters } = signature;
  const named = parameters.filter((parameter) => parameter !== '...');
  if (inputs.length < named.length || (inputs.length > named.length && !parameters.includes('...'))) {
    const count = plural(named.length, 'value') + (named.length < parameters.length ? ' or more' : '');
    fail('formula-syntax', `${written} takes ${count}, as in ${written}(${named.join(', ')}).`, call);
  }
  return signature;
}
