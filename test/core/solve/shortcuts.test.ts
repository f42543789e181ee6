import { expect, test } from 'vitest';
import { expectClose, fitData, noticeCodes } from '../oracle/run';

test('a likelihood-ratio test equals the difference of two fits, also when it is very large', async () => {
  const rows = Array.from({ length: 20_000 }, (_, row) => row);
  const x = rows.map((row) => Math.sin(row * 1.7) * 3);
  const g = rows.map((row) => `g${row % 7}`);
  const y = rows.map((row) => Number((row * 0.618033988749895) % 1 < 1 / (1 + Math.exp(-x[row] - (row % 7) / 20))));
  const deviance = async (formula: string) => (await fitData({ x, g, y }, { formula })).fit.onRows().deviance;
  const { report, fit } = await fitData({ x, g, y }, { formula: 'y ~ x + g' });
  const expected = [
    (await deviance('y ~ g')) - fit.onRows().deviance,
    (await deviance('y ~ x')) - fit.onRows().deviance,
  ];
  expect(expected[0]).toBeGreaterThan(1000);
  expectClose(
    report.terms!.map(({ statistic }) => statistic),
    expected,
    '',
    1e-6,
    0,
  );
});

test('a lasso with two separate ties marks the columns of both, and the intercept that moves with them', async () => {
  const a = ['p', 'p', 'q', 'q', 'p', 'p', 'q', 'q'];
  const b = ['u', 'v', 'u', 'v', 'u', 'v', 'u', 'v'];
  const data = { a, b, x: [3, 1, 4, 1, 5, 9, 2, 6], y: [1, 6, 11, 15, 3, 9, 10, 18] };
  const { report } = await fitData(data, { formula: 'y ~ a + b + x', penalty: { kind: 'lasso', alpha: 0.01 } });
  expect(noticeCodes(report)).toContain('not-unique');
  expect(report.coefficients!.filter(({ estimable }) => !estimable).map(({ name }) => name)).toEqual([
    'Intercept',
    'a[p]',
    'a[q]',
    'b[u]',
    'b[v]',
  ]);
});

test('a tie between two copies of a column leaves the intercept determined', async () => {
  const x = [3, 1, 4, 1, 5, 9, 2, 6];
  const data = { x, copy: x, y: [1, 6, 11, 15, 3, 19, 10, 18] };
  const { report } = await fitData(data, { formula: 'y ~ x + copy', penalty: { kind: 'lasso', alpha: 0.01 } });
  expect(report.coefficients!.map(({ estimable }) => estimable)).toEqual([true, false, false]);
});
