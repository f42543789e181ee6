// Comparisons and logic, with R's three values: true is 1, false 0, and unknown NaN.
import { suggestName } from '../base/names';
import type { Span } from '../base/refusal';
import { listOf } from '../base/wording';
import { toAtom } from '../formula/atom';
import { fail, failSyntax } from '../formula/fault';
import { literalsOf, numberOf } from '../formula/literal';
import { type Comparator, type Expression, readsColumn, walk } from '../formula/syntax';
import { range } from '../linalg/vector';
import { pairwise } from './transforms/arithmetic';
import { dateOf } from './transforms/options';
import type { Levels, Value } from './transforms/value';

/** One side of a comparison. */
export interface Operand {
  expression: Expression;
  value: Value;
}

const tests: Record<Comparator, (a: number, b: number) => boolean> = {
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

export const logic = {
  '&': (a: number, b: number): number => (a === 0 || b === 0 ? 0 : a * b),
  '|': (a: number, b: number): number => (a === 1 || b === 1 ? 1 : a + b),
};

const noTruth =
  'A comparison with a missing value is never true or false. To ask for gaps, write is.na(x) or !is.na(x).';

/** `isStrict` refuses a level that a column lacks. New rows may lack any. */
export function compare(left: Operand, operator: Comparator, right: Operand, isStrict: boolean): Float64Array {
  const test = tests[operator];
  const apply = (a: Float64Array, b: Float64Array): Float64Array =>
    pairwise(a, b, (x, y) => (Number.isNaN(x) || Number.isNaN(y) ? NaN : Number(test(x, y))));
  for (const { expression } of [left, right])
    if (expression.kind === 'constant' && Number.isNaN(numberOf(expression))) failSyntax(noTruth, expression);
  const a = left.value;
  const b = right.value;
  if (a.kind === 'number' || b.kind === 'number')
    return apply(against(left, right, isStrict), against(right, left, isStrict));
  if (operator !== '==' && operator !== '!=') {
    const place = { start: left.expression.start, end: right.expression.end };
    const { label } = toAtom(left.expression);
    fail('not-numeric', `${label} is a category, whose levels have no size. Use == or %in%.`, place);
  }
  if (isStrict && left.expression.kind === 'text') checkLevel(right, left.expression.text, left.expression);
  if (isStrict && right.expression.kind === 'text') checkLevel(left, right.expression.text, right.expression);
  const places = new Map(a.levels.map((level, at) => [level, at]));
  const matches = b.levels.map((level) => places.get(level) ?? -1);
  return apply(byLevel(a, range(a.levels.length)), byLevel(b, matches));
}

/** As in R, a gap is in no list. */
export function isMember(member: Operand, list: Expression, isStrict: boolean): Float64Array {
  const { value } = member;
  const items = (list.kind === 'list' ? list.items : [list]).flatMap((place) =>
    literalsOf(place).map((item) => ({ item, place })),
  );
  if (value.kind === 'factor' && items.some(({ item }) => typeof item === 'string')) {
    for (const { item, place } of isStrict ? items : []) checkLevel(member, String(item), place);
    const wanted = new Set(items.map(({ item }) => String(item)));
    const truths = value.levels.map((level) => Number(wanted.has(level)));
    return byLevel(value, truths, 0);
  }
  const isDate = value.kind === 'number' && value.isDate;
  const wanted = new Set(
    items.map(({ item, place }) =>
      typeof item === 'number' ? item : isDate ? dateOf(item, place) : failMixed(member, place),
    ),
  );
  const numbers =
    value.kind === 'number'
      ? (value.clock ?? value.values)
      : (numbersInLevels(value, isStrict) ?? failMixed(member, list));
  return numbers.map((each) => Number(wanted.has(each)));
}

/** An operand as the numbers that it stands for beside another. */
function against(own: Operand, other: Operand, isStrict: boolean): Float64Array {
  const { expression, value } = own;
  const facesDate = other.value.kind === 'number' && other.value.isDate;
  if (value.kind === 'number') {
    const isWritten = [...walk(expression)].every(({ kind }) => kind !== 'column' && kind !== 'call');
    if (facesDate && isWritten) {
      const message = `${toAtom(other.expression).label} is a date. Compare it with one in quotes, such as '2021-09-01', or take its year().`;
      fail('not-numeric', message, expression);
    }
    return (!readsColumn(other.expression) && value.clock) || value.values;
  }
  if (expression.kind !== 'text') return numbersInLevels(value, isStrict) ?? failMixed(own, other.expression);
  return facesDate ? byLevel(value, [dateOf(expression.text, expression)]) : failMixed(other, expression);
}

function failMixed({ expression, value }: Operand, place: Expression): never {
  const own = toAtom(expression).label;
  const other = toAtom(place).label;
  const message =
    value.kind === 'number'
      ? `${own} is a number, and cannot be compared with the text ${other}.`
      : `${own} is a category (${listOf(value.levels, 3)}), and cannot be compared with the number ${other}. Put a level in quotes.`;
  fail('not-numeric', message, place);
}

function checkLevel({ expression, value }: Operand, level: string, place: Span): void {
  if (value.kind === 'number' || expression.kind === 'text' || value.levels.includes(level)) return;
  const message = `${toAtom(expression).label} has no level ${level}. ${suggestName(value.levels, level)}`;
  fail('unknown-level', message, place);
}

/** The numbers that a category's levels stand for in arithmetic: true and false, or months and the like. */
export function countedLevels(value: Levels): Float64Array | undefined {
  const truths = value.levels.map((level) => ['false', 'true'].indexOf(level.toLowerCase()));
  const numbers = value.numbers ?? (truths.includes(-1) ? undefined : truths);
  return numbers && byLevel(value, numbers);
}

/** In a comparison, also levels that are written as numbers. */
function numbersInLevels(value: Levels, isStrict: boolean): Float64Array | undefined {
  const numbers = value.levels.map(Number);
  return countedLevels(value) ?? (isStrict && numbers.some(Number.isNaN) ? undefined : byLevel(value, numbers));
}

export function byLevel({ codes }: Levels, numbers: number[], forGaps = NaN): Float64Array {
  const values = new Float64Array(codes.length);
  const table = Float64Array.from([...numbers, forGaps]);
  for (let row = 0; row < codes.length; row++) values[row] = table[codes[row]];
  return values;
}
