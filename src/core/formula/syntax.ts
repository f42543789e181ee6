import type { Span } from '../base/refusal';

export type Operator = '+' | '-' | '*' | '/' | ':' | '**';

/** One tree serves terms and arithmetic: what an operator means depends on whether it is inside a call. */
export type Expression = Span &
  (
    | { kind: 'number'; text: string }
    | { kind: 'column'; name: string }
    | { kind: 'dot' }
    | { kind: 'group'; inner: Expression }
    | { kind: 'sign'; operator: '+' | '-'; inner: Expression }
    /** `first op operand op operand …`, evaluated from the left. */
    | { kind: 'chain'; first: Expression; rest: { operator: Operator; operand: Expression }[] }
    | { kind: 'call'; name: string; written: string; inputs: Expression[] }
  );

export type CallExpression = Extract<Expression, { kind: 'call' }>;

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
    case 'column':
      return spell(expression.name);
    case 'dot':
      return '.';
    case 'group':
      return `(${each(expression.inner)})`;
    case 'sign':
      return expression.operator + each(expression.inner);
    case 'chain':
      return (
        each(expression.first) +
        expression.rest.map(({ operator, operand }) => ` ${operator} ${each(operand)}`).join('')
      );
    case 'call':
      return `${canonical ? expression.name : expression.written}(${expression.inputs.map(each).join(', ')})`;
  }
}

/** The expression and everything inside it, in the order written. */
export function* walk(expression: Expression): Generator<Expression> {
  yield expression;
  if (expression.kind === 'group' || expression.kind === 'sign') yield* walk(expression.inner);
  if (expression.kind === 'call') for (const input of expression.inputs) yield* walk(input);
  if (expression.kind === 'chain') {
    yield* walk(expression.first);
    for (const { operand } of expression.rest) yield* walk(operand);
  }
}
