import { once } from '../../base/memoize';
import { Evaluator } from '../../design/evaluate';
import type { VariableSpec } from '../../design/spec';
import { operatorSlopes, pairwise } from '../../design/transforms/arithmetic';
import type { Call, Transform } from '../../design/transforms/transform';
import { transformOf } from '../../design/transforms/transforms';
import { type Numbers, numbersOf } from '../../design/transforms/value';
import { keyOf, toAtom } from '../../formula/atom';
import { type CallExpression, childrenOf, type Expression, walk } from '../../formula/syntax';
import { addScaled, extentOf, minus } from '../../linalg/vector';
import type { Table } from '../../table/table';

/** The step of a central difference: small beside the range, yet some hundred roundings of the largest value. */
const stepShares = { ofRange: 1e-6, ofSize: 1e-13 };

/**
 * A variable's derivative by one column of the table, with an array for each of its parts. Undefined if the column
 * moves it only in steps, or not at all.
 */
export function derivativeOf({ atom, lessons }: VariableSpec, table: Table, name: string): Float64Array[] | undefined {
  const evaluator = new Evaluator({ table, stored: { version: 1 }, lessons });

  const derive = (expression: Expression): Float64Array[] | undefined => {
    if (expression.kind === 'column')
      return expression.name === name ? [new Float64Array(table.rowCount).fill(1)] : undefined;
    if (expression.kind === 'group') return derive(expression.inner);
    if (expression.kind === 'call') return deriveCall(expression);
    if (expression.kind === 'sign') {
      const inner = expression.operator === '!' ? undefined : derive(expression.inner);
      return expression.operator === '-' ? inner?.map((slopes) => slopes.map((slope) => -slope)) : inner;
    }
    if (expression.kind !== 'chain') return undefined;
    const { first, rest } = expression;
    const { operator, operand } = rest[rest.length - 1];
    const sides = [rest.length > 1 ? { ...expression, rest: rest.slice(0, -1) } : first, operand];
    const rules = operatorSlopes[operator];
    const values = once(() => sides.map((side) => evaluator.counted(side)));
    return rules && byChainRule(sides.map(derive), (side) => [pairwise(values()[0], values()[1], rules[side])]);
  };

  const deriveCall = (expression: CallExpression): Float64Array[] | undefined => {
    const inner = expression.inputs.map(derive);
    const transform = transformOf(expression);
    if (transform.overTime && inner[0]) {
      const then = (steps: number): Float64Array | undefined =>
        derivativeOf(
          { atom: toAtom(expression.inputs[0]), lessons, gap: 'missing' },
          evaluator.tableAt(expression, steps),
          name,
        )?.[0];
      const blank = (): Float64Array => new Float64Array(table.rowCount);
      return transform
        .overTime(evaluator.callOf(expression))
        .map(({ weights }) =>
          weights.reduce((total, [steps, weight]) => addScaled(total, then(steps) ?? blank(), weight), blank()),
        );
    }
    if (transform.spelling.isStep || !inner.some(Boolean)) return undefined;
    const value = evaluator.value(expression);
    if (value.kind === 'factor' || value.isCondition) return undefined;
    const call = evaluator.callOf(expression);
    const learned = evaluator.lessons.get(keyOf(expression));
    const slopes = byChainRule(inner, (input) =>
      transform.slope ? [transform.slope(call, input)] : bySmallStep(transform, call, learned, input),
    );
    return slopes?.some((part) => part.some((slope) => slope !== 0)) ? slopes : undefined;
  };

  return derive(atom.expression);
}

/** Σ over the inputs of the function's derivative by one, times that one's own. */
function byChainRule(
  inner: (Float64Array[] | undefined)[],
  outer: (input: number) => Float64Array[],
): Float64Array[] | undefined {
  // A branch that is not taken may have no derivative, which must not spoil the one that is.
  const times = (a: number, b: number): number => (a === 0 || b === 0 ? 0 : a * b);
  const terms = inner.flatMap((own, input) =>
    own ? [outer(input).map((part, at) => pairwise(part, own[at] ?? own[0], times))] : [],
  );
  return terms.length ? terms.reduce((total, term) => total.map((part, at) => addScaled(part, term[at]))) : undefined;
}

function bySmallStep(transform: Transform, call: Call, learned: unknown, input: number): Float64Array[] {
  const own = call.numbers(input);
  const { low, high } = extentOf(own);
  const step =
    Math.max(stepShares.ofRange * (high - low), stepShares.ofSize * Math.max(high, -low)) || stepShares.ofRange;
  const below = minus(own, step);
  const above = minus(own, -step);
  const [before, after] = [below, above].map((values) => {
    const numbers = (at: number): Float64Array => (at === input ? values : call.numbers(at));
    const value = transform.apply(
      { ...call, numbers, value: (at) => (at === input ? numbersOf(values) : call.value(at)) },
      learned,
    ) as Numbers;
    return (value.parts ?? [value]).map((part) => part.values);
  });
  return after.map((part, at) => part.map((value, row) => (value - before[at][row]) / (above[row] - below[row])));
}

/** Whether a column moves an expression in jumps: through a comparison, a remainder, or a function with steps or levels. */
export function stepsIn({ atom, lessons }: VariableSpec, table: Table, name: string): boolean {
  const isStep = (node: Expression): boolean => {
    if (node.kind === 'chain') return node.rest.some(({ operator }) => operator === '%%' || !operatorSlopes[operator]);
    if (node.kind !== 'call') return false;
    return (
      !!transformOf(node).spelling.isStep ||
      new Evaluator({ table, stored: { version: 1 }, lessons }).value(node).kind === 'factor'
    );
  };
  // What is learned from a column, such as its mean, does not move with it.
  const moves = (node: Expression): boolean =>
    node.kind === 'column'
      ? node.name === name
      : !(node.kind === 'call' && transformOf(node).spelling.isConstant) && childrenOf(node).some(moves);
  return [...walk(atom.expression)].some((node) => moves(node) && isStep(node));
}
