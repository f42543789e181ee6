import { allocateCodes } from '../../linalg/codes';
import { formatDate } from '../../table/grammar/dates';
import { numbersOf, type Levels, type Transform } from './transform';

// Functions that compute nothing, but say what their input is to the model.

const bare: Transform['spelling'] = { r: ([x]) => x, python: ([x]) => x };

export const categorical: Transform = {
  name: 'C',
  aliases: ['factor', 'as.factor'],
  summary: 'numbers as a category',
  parameters: ['x'],
  isOutermost: true,
  apply(call) {
    const value = call.value(0);
    return value.kind === 'factor' ? value : toLevels(value.values, value.isDate ? formatDate : String);
  },
  spelling: bare,
};

export const asIs: Transform = {
  name: 'I',
  summary: 'arithmetic, as in I(x ** 2)',
  parameters: ['x'],
  apply: (call) => numbersOf(call.numbers(0)),
  spelling: { r: ([x]) => `(${x})`, python: ([x]) => `(${x})` },
};

export const offsetTerm: Transform = {
  ...asIs,
  name: 'offset',
  summary: 'a term with coefficient 1',
  isOutermost: true,
  spelling: bare,
};

/** A level for each distinct finite number, in their order. */
export function toLevels(values: Float64Array, spell: (value: number) => string): Levels {
  const distinct = Float64Array.from(new Set(values)).filter(Number.isFinite).sort();
  const indexOf = new Map(Array.from(distinct, (value, index) => [value, index]));
  const codes = allocateCodes(values.length, distinct.length + 1);
  const counts = new Array<number>(distinct.length + 1).fill(0);
  for (let row = 0; row < values.length; row++) counts[(codes[row] = indexOf.get(values[row]) ?? distinct.length)]++;
  counts.pop();
  return { kind: 'factor', codes, levels: Array.from(distinct, (value) => spell(value)), counts };
}
