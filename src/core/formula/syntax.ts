import type { Span } from '../base/refusal';
import { quoteText } from './tokens';

export const comparisons = ['==', '!=', '<', '<=', '>', '>='] as const;
export type Comparator = (typeof comparisons)[number];
export type Operator = '+' | '-' | '*' | '/' | ':' | '**' | '%%' | '%/%' | '%in%' | '&' | '|' | Comparator;

/** One tree serves terms and arithmetic: what an operator means depends on whether it is inside a call. */
export type Expression = Span &
  (
    | { kind: 'number'; text: string }
    | { kind: 'text'; text: string }
    | { kind: 'column'; name: string }
    /** A name that is no column, such as pi, TRUE or Sum. */
    | { kind: 'constant'; name: string }
    | { kind: 'dot' }
    | { kind: 'list'; items: Expression[] }
    | { kind: 'group'; inner: Expression }
    | { kind: 'sign'; operator: '+' | '-' | '!'; inner: Expression }
    /** `first op operand op operand …`, evaluated from the left. */
    | { kind: 'chain'; first: Expression; rest: { operator: Operator; operand: Expression }[] }
    /** Once names are matched, `inputs` holds what is computed on the rows, and `options` the rest. */
    | { kind: 'call'; name: string; written: string; inputs: Expression[]; options: CallOption[] }
  );

export type CallExpression = Extract<Expression, { kind: 'call' }>;
export type ChainExpression = Extract<Expression, { kind: 'chain' }>;

export interface CallOption extends Span {
  name: string;
  /** Absent if it was given by its position. */
  written?: string;
  value: Expression;
}

export interface Formula {
  target: Expression;
  terms: Expression;
}

/** Prints with patsy's spacing. `canonical` gives one spelling to calls that mean the same, such as log and np.log. */
export function print(expression: Expression, spell: (name: string) => string, canonical = false): string {
  const each = (inner: Expression): string => print(inner, spell, canonical);
  switch (expression.kind) {
    case 'number':
      return expression.text;
    case 'text':
      return quoteText(expression.text);
    case 'column':
      return spell(expression.name);
    case 'constant':
      return expression.name;
    case 'dot':
      return '.';
    case 'list':
      return `c(${expression.items.map(each).join(', ')})`;
    case 'group':
      return `(${each(expression.inner)})`;
    case 'sign':
      return expression.operator + each(expression.inner);
    case 'chain':
      return expression.rest.reduce(
        (left, { operator, operand }) => left + (operator === ':' ? ':' : ` ${operator} `) + each(operand),
        each(expression.first),
      );
    case 'call': {
      const options = expression.options.map(({ name, written, value }) =>
        canonical || written ? `${canonical ? name : written}=${each(value)}` : each(value),
      );
      const parts = [...expression.inputs.map(each), ...(canonical ? options.sort() : options)];
      return `${canonical ? expression.name : expression.written}(${parts.join(', ')})`;
    }
  }
}

export function childrenOf(expression: Expression): Expression[] {
  if (expression.kind === 'group' || expression.kind === 'sign') return [expression.inner];
  if (expression.kind === 'list') return expression.items;
  if (expression.kind === 'call') return expression.inputs;
  return expression.kind === 'chain' ? [expression.first, ...expression.rest.map(({ operand }) => operand)] : [];
}

/** The expression and everything inside it but the options of calls, in the order written. */
export function* walk(expression: Expression): Generator<Expression> {
  yield expression;
  for (const child of childrenOf(expression)) yield* walk(child);
}

export function ungrouped(expression: Expression): Expression {
  return expression.kind === 'group' ? ungrouped(expression.inner) : expression;
}

export function isComparator(operator: Operator): operator is Comparator {
  return (comparisons as readonly string[]).includes(operator);
}

export function grouped(inner: Expression): Expression {
  return { kind: 'group', inner, start: inner.start, end: inner.end };
}

export function readsColumn(expression: Expression): boolean {
  return [...walk(expression)].some(({ kind }) => kind === 'column');
}

/** A call of a function on one input, in that input's place. */
export function callOn(name: string, input: Expression): CallExpression {
  return { kind: 'call', name, written: name, inputs: [input], options: [], start: input.start, end: input.end };
}

/** The expression with each child replaced. */
export function mapChildren(expression: Expression, change: (child: Expression) => Expression): Expression {
  if (expression.kind === 'group' || expression.kind === 'sign')
    return { ...expression, inner: change(expression.inner) };
  if (expression.kind === 'call') return { ...expression, inputs: expression.inputs.map(change) };
  if (expression.kind !== 'chain') return expression;
  const rest = expression.rest.map((link) => ({ ...link, operand: change(link.operand) }));
  return { ...expression, first: change(expression.first), rest };
}

/** The columns that an expression reads other than through one function. */
export function columnsOutside(node: Expression, functionName: string): string[] {
  if (node.kind === 'column') return [node.name];
  if (node.kind === 'call' && node.name === functionName) return [];
  return childrenOf(node).flatMap((child) => columnsOutside(child, functionName));
}
