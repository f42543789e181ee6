import { describe, expect, test } from 'vitest';
import type { Choices } from '../oracle/data';
import { columnFromName } from '../oracle/dense';
import { exactRidge, toWhole } from '../oracle/exact';
import { forSeeds } from '../oracle/random';
import { estimatesOf, expectClose, fitData, namesOf, paths } from '../oracle/run';
import { codings, randomTable } from '../oracle/tables';

const formulas = [
  'a + time',
  'a * time',
  'a:time',
  'time + a:time + b',
  'b * year + time',
  'time + a:time + a + b',
  'a * time + region * time',
  'year + x + year:x + a + region',
  'time + x - 1',
];
/** In milliseconds, ridge can refuse these as ill-conditioned, and undetermined coefficients keep only five digits. */
const inSecondsOnly = [
  'time + later + x + a',
  'time + later + x + b - 1',
  'size * time + a * time',
  'a:time + b:time + c',
];

describe.each(paths)('timestamps and years, $path', ({ eliminateAbove }) => {
  test.each(['least squares', 'ridge', 'ridge on the intercept too'])('%s agrees with exact arithmetic', (method) =>
    forSeeds(25, async (random) => {
      const data = randomTable(random, 40);
      const right = random.pick([...formulas, ...inSecondsOnly]);
      const start = inSecondsOnly.includes(right) ? 1.7e9 : random.pick([1.7e9, 1.7e12]);
      data.time = data.x.map(() => start + random.integer(0, 3000));
      data.later = data.time.map((time, row) => Number(time) + 60 * Number(data.x[row]));
      data.year = data.z.map((value) => 2015 + Number(value));
      data.y = data.y.map((value) => Math.round(100 * Number(value)));
      const penalty: Choices['penalty'] =
        method === 'least squares' ? undefined : { kind: 'ridge', alpha: 2, intercept: method !== 'ridge' };
      const choices = { formula: `y ~ ${right}`, coding: random.pick(codings), penalty };
      const fitted = await fitData(data, choices, eliminateAbove);
      const names = namesOf(fitted);
      const columns = names.map((name) => columnFromName(data, name));
      // The minimum-norm solution is the limit of ridge as α goes to zero.
      const penalties = names.map((name) => (name === 'Intercept' && method === 'ridge' ? 0n : 2n));
      const exact = exactRidge(toWhole(columns), data.y.map(BigInt), penalties, penalty ? 1n : 10n ** 60n);
      const label = `${JSON.stringify(choices)} from ${start}`;
      expect(fitted.fit.unfinished, label).toBeUndefined();
      // Each coefficient is right to six digits, or too small for its error to move a prediction.
      const sizes = columns.map((column) => Math.max(...column.map(Math.abs)));
      expectClose(
        estimatesOf(fitted).map((value, at) => value * sizes[at]),
        exact.map((value, at) => value * sizes[at]),
        label,
        1e-6,
      );
    }),
  );
});
