import { describe, expect, test } from 'vitest';
import { neverCancel } from '../../../src/core/base/checkpoint';
import { relationsTo } from '../../../src/core/findings/leaks';
import { digestScan } from '../../../src/core/report/digest';
import { Random, times } from '../oracle/random';
import { checkData, scanData } from '../oracle/run';

const random = new Random(9);
const draw = (most) => times(400, () => random.integer(0, most));

describe('a leak', () => {
  const won = draw(9).map((value) => (value === 0 ? 'yes' : 'no'));
  const amount = draw(999);
  const leaksOf = async (data, formula) =>
    (await checkData(data, { formula })).report.notices.find(({ code }) => code === 'possible-leak')?.sources ?? [];

  test.each([
    [
      'a category that nearly copies the class',
      won.map((cell, row) => (row === 7 ? 'open' : cell === 'yes' ? 'open' : 'none')),
    ],
    ['a number that is only positive for one class', won.map((cell, row) => (cell === 'yes' ? 1 + amount[row] : 0))],
    ['gaps in the rows of one class', won.map((cell, row) => (cell === 'yes' ? '' : amount[row]))],
  ])('is %s', async (_, column) => {
    expect(await leaksOf({ won, amount, column }, 'won ~ .')).toEqual(['column']);
  });

  test('is a number that the target follows along a curve, but not one that leaves a fifth of its variance', async () => {
    const root = amount.map(Math.sqrt);
    const noisy = amount.map((value) => value + random.integer(0, 499));
    expect(await leaksOf({ amount, root, noisy }, 'amount ~ .')).toEqual(['root']);
  });

  test('is no identifier', async () => {
    expect(await leaksOf({ amount, name: amount.map((_, row) => `n${row}`) }, 'amount ~ name')).toEqual([]);
  });
});

test('the digest of a scan merges, ranks and hides what the report keeps', async () => {
  const a = draw(99);
  const b = draw(99);
  const c = draw(99);
  const row = a.map((_, at) => at + 1);
  const { dependencies } = await scanData({
    one: a.map(() => 1),
    two: a.map(() => 2),
    row,
    day: row.map((value) => 7 * value),
    c,
    twice: c.map((value) => 2 * value),
    thrice: c.map((value) => 3 * value),
    a,
    b,
    total: a.map((value, at) => value + b[at]),
  });
  const { findings, hidden } = digestScan(dependencies, 400);
  expect([dependencies.length, hidden]).toEqual([6, 1]);
  expect(findings.map(({ sources }) => sources.join())).toEqual(['a,b,total', 'c,twice,thrice', 'one,two']);
});

test('a column that determines the target explains all of it, however small its units', async () => {
  const g = times(400, (row) => 'abcd'[row % 4]);
  const { store } = (await checkData({ g, y: times(400, (row) => (row % 4) * 1e-8) }, { formula: 'y ~ g' })).design;
  expect(relationsTo(store.column('y'), store.table.columns, neverCancel)[0].share).toBeCloseTo(1, 9);
});
