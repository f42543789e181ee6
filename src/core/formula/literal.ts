import type { Span } from '../base/refusal';
import { formatCount } from '../base/wording';
import { failSyntax } from './fault';
import { constants } from './scope';
import { print, type Expression, type Operator } from './syntax';
import { quoteName } from './tokens';

/** R's seq() allows this much, so that rounding does not lose the last step. */
const stepFuzz = 1e-10;

/** The numbers or the texts that an option or a list writes out. */
export function literalsOf(expression: Expression): (number | string)[] {
  if (expression.kind === 'text') return [expression.text];
  if (expression.kind === 'list') return expression.items.flatMap(literalsOf);
  if (expression.kind === 'group') return literalsOf(expression.inner);
  if (expression.kind === 'chain' && expression.rest[0].operator === ':')
    return sequence(numberOf(expression.first), numberOf(expression.rest[0].operand), 1, expression);
  if (expression.kind === 'call' && expression.name === 'seq') {
    const step = expression.options.find(({ name }) => name === 'by')?.value;
    const [from, to, by = 1, ...others] = [...expression.inputs, step ?? []].flat().map(numberOf);
    if (others.length === 0 && expression.options.length === Number(!!step)) return sequence(from, to, by, expression);
  }
  return [numberOf(expression)];
}

export function numberOf(expression: Expression): number {
  if (expression.kind === 'number') return Number(expression.text);
  if (expression.kind === 'group') return numberOf(expression.inner);
  if (expression.kind === 'sign' && expression.operator !== '!')
    return (expression.operator === '-' ? -1 : 1) * numberOf(expression.inner);
  if (expression.kind === 'chain' && expression.rest.every(({ operator }) => operations[operator]))
    return expression.rest.reduce(
      (left, { operator, operand }) => operations[operator]?.(left, numberOf(operand)) ?? NaN,
      numberOf(expression.first),
    );
  const named =
    expression.kind === 'column' || expression.kind === 'constant' ? constants.get(expression.name) : undefined;
  const written = print(expression, quoteName);
  return named ?? failSyntax(`Here a number must be written out, and ${written} is none.`, expression);
}

const mostSteps = 10_000;

function sequence(from: number, to: number, by: number, place: Span): number[] {
  const steps = Math.floor((to - from) / by + stepFuzz);
  if (!(steps >= 0 && steps <= mostSteps))
    failSyntax(
      `A sequence goes from one number to another in at most ${formatCount(mostSteps)} steps, as in seq(0, 100, 10).`,
      place,
    );
  return Array.from({ length: steps + 1 }, (_, step) => from + step * by);
}

/** The arithmetic operators, as in R. */
export const operations: Partial<Record<Operator, (a: number, b: number) => number>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  // NaN ** 0 is 1, which would fill a gap.
  '**': (a, b) => (Number.isNaN(a) ? NaN : a ** b),
  '%%': (a, b) => (a % b) + (a % b && a < 0 !== b < 0 ? b : 0) + 0,
  '%/%': (a, b) => Math.round((a - (a % b)) / b) - Number(a % b !== 0 && a < 0 !== b < 0),
};
