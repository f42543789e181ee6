import { describe, expect, test } from 'vitest';
import { neverCancel } from '../../../src/core/base/checkpoint';
import { accepted, type Choices, type Data, dataSetOf } from '../oracle/data';
import { expectClose, fitData } from '../oracle/run';

// A table repeated many times has the least-squares solution of one copy, which is refined on its rows.
const copies = 1000;
const rows = Array.from({ length: 210 }, (_, row) => row);
const g = rows.map((row) => `g${row % 5}`);
const x = rows.map((row) => 1000 + Math.round(100 * Math.sin(row * 1.3)) / 10);
// Two values that nearly follow a level, so that the roundings of their sums all lean one way.
const flag = rows.map((row) => (row % 5 === 0 || row % 23 === 0 ? 0.3 : 0.1));
const noise = rows.map((row) => Math.round(1000 * Math.cos(row * row)) / 1000);
const once: Data = {
  g,
  x,
  flag,
  w: rows.map((row) => 0.1 + (row % 3)),
  y: rows.map((row) => x[row] / 5 + (row % 5) + noise[row]),
  close: rows.map((row) => x[row] / 5 + noise[row] / 1e4),
  ...Object.fromEntries(
    // Each leaves a twentieth of itself to the next, so no single pivot is small, but the last is barely determined.
    [0, 1, 2, 3].map((at) => [
      `c${at}`,
      rows.map((row) => (at ? Math.sin(row * (at + 1.1)) : 0) + (at ? 0.05 : 1) * Math.sin(row * (at + 2.1))),
    ]),
  ),
};
const repeated = Object.fromEntries(
  Object.entries(once).map(([name, cells]) => [name, Array.from({ length: copies }, () => cells).flat()]),
);
const dataSet = dataSetOf(repeated);

describe.each<[string, Choices, string]>([
  ['plain', { formula: 'y ~ g + x + flag' }, 'Cholesky'],
  ['every level', { formula: 'y ~ g * flag + x', coding: 'one-hot' }, 'Cholesky, minimum norm'],
  ['weights', { formula: 'y ~ g + x + flag', weights: 'w' }, 'Cholesky'],
  ['ridge', { formula: 'y ~ g + x + flag', penalty: { kind: 'ridge', alpha: 2 } }, 'Cholesky'],
  ['a nearly perfect fit', { formula: 'close ~ g + x' }, 'Cholesky, refined on the rows'],
  ['a chain of similar columns', { formula: 'y ~ c0 + c1 + c2 + c3' }, 'Cholesky, refined on the rows'],
])('210,000 rows, %s', (_, choices, method) => {
  test(`give the fit of one copy by ${method}`, async () => {
    const penalty = choices.penalty && { ...choices.penalty, alpha: 2 * copies };
    const many = accepted((await dataSet).fit({ version: 1, ...choices, penalty }, neverCancel));
    const few = await fitData(once, choices);
    expect(many.report.fit?.method).toBe(method);
    expectClose(many.fit.estimates, few.fit.estimates, 'coefficients', 1e-9, 0.01);
    expectClose([many.fit.onRows().deviance / copies], [few.fit.onRows().deviance], 'deviance', 1e-10, 0);
    expectClose(many.fit.residuals!().plain.slice(-210), few.fit.residuals!().plain, 'residuals', 1e-9);
  });
});
