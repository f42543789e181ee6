import fc from 'fast-check';
import { expect, test } from 'vitest';
import { largest } from '../../../src/core/linalg/vector';
import { exactRidge, toWhole } from '../oracle/exact';
import { fitData } from '../oracle/run';

// Whole numbers, so that the file holds them exactly and the normal equations can be solved in exact fractions.

const noise = fc.array(fc.integer({ min: -50, max: 50 }), { minLength: 40, maxLength: 40 });
const rows = [...Array(40).keys()];

async function expectExact(columns: number[][], y: number[], tolerance: number) {
  const data = Object.fromEntries([...columns.map((column, at) => [`x${at}`, column]), ['y', y]]);
  const fitted = await fitData(data, { formula: 'y ~ .', family: 'gaussian' });
  const design = toWhole([rows.map(() => 1), ...columns]);
  expect(fitted.rank.rank).toBe(design.length);
  const exact = exactRidge(
    design,
    y.map(BigInt),
    design.map(() => 0n),
  );
  const errors = fitted.report.coefficients?.map(
    ({ estimate, stdError }, at) => (estimate - exact[at]) / Math.max(Math.abs(exact[at]), stdError ?? 0),
  );
  expect(largest(errors ?? [NaN])).toBeLessThan(tolerance);
}

test('powers of a year, up to the fourth', () =>
  fc.assert(
    fc.asyncProperty(noise, fc.integer({ min: 2, max: 4 }), (errors, degree) => {
      const powers = [1, 2, 3, 4].slice(0, degree).map((power) => rows.map((row) => (1980 + row) ** power));
      return expectExact(
        powers,
        rows.map((row) => (row - 20) ** 2 + errors[row] + (row % 3)),
        1e-6,
      );
    }),
    { seed: 11, numRuns: 30 },
  ));

test('columns that agree in their first ten digits', () =>
  fc.assert(
    fc.asyncProperty(noise, noise, noise, (base, apart, errors) => {
      const first = rows.map((row) => 1e9 * (base[row] + 3 * row));
      const second = rows.map((row) => first[row] + (apart[row] % 5) + (row % 7 === 0 ? 9 : 0));
      return expectExact(
        [first, second],
        rows.map((row) => 5 * (second[row] - first[row]) + errors[row] + (row % 3)),
        1e-5,
      );
    }),
    { seed: 12, numRuns: 30 },
  ));

test('timestamps that lie a trillion times their steps from zero', () =>
  fc.assert(
    fc.asyncProperty(noise, noise, (other, errors) => {
      const columns = [rows.map((row) => 1.7e12 + row), rows.map((row) => 3e11 + other[row] + 200 * (row % 2))];
      return expectExact(
        columns,
        rows.map((row) => 2 * row + errors[row] + (row % 3)),
        1e-9,
      );
    }),
    { seed: 13, numRuns: 30 },
  ));
