import { quantilesOf } from './sample';
import { sqlFloat } from './spelling';
import type { Transform } from './transform';
import { type Numbers, numbersOf } from './value';

export const fill: Transform<number> = {
  name: 'fill',
  summary: 'x with the median of the rows used in its gaps',
  parameters: ['x'],
  learn: (call) => quantilesOf(call.sample(0), [0.5])[0],
  apply(call, median) {
    const filled = (values: Float64Array): Float64Array =>
      values.map((value) => (Number.isNaN(value) ? median : value));
    const { isDate, clock } = call.value(0) as Numbers;
    return { ...numbersOf(filled(call.numbers(0))), isDate, clock: clock && filled(clock) };
  },
  slope: (call) => new Float64Array(call.numbers(0).length).fill(1),
  spelling: {
    r: (call, median) => `replace(${call.number(0)}, is.na(${call.number(0)}), ${median})`,
    python: (call, median) => `np.where(pd.isna(${call.number(0)}), ${median}, ${call.number(0)})`,
    sql: (call, median) => `COALESCE(${call.number(0)}, ${sqlFloat(median)})`,
    fillsGaps: true,
  },
};
