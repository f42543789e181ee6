import { describe, expect, test } from 'vitest';
import { compareModels } from '../../../src/core/analysis/comparison';
import { leaveOutRow, leftOutRows } from '../../../src/core/analysis/left-out';
import { neverCancel } from '../../../src/core/base/checkpoint';
import { range } from '../../../src/core/linalg/vector';
import { applyPatch } from '../../../src/core/model/patch';
import { headline } from '../../../src/core/report/headline';
import { accepted, dataSetOf } from '../oracle/data';
import { forSeeds, times } from '../oracle/random';
import { estimatesOf, expectClose, fitData, noticeCodes, pickRows, refused, tryFit } from '../oracle/run';

const data = {
  x: times(30, (row) => (row * 7) % 19),
  g: times(30, (row) => (row === 4 ? '' : 'abc'[row % 3])),
  y: times(30, (row) => (row === 7 || row === 9 ? '' : Math.sin(row) + row / 10)),
};

test('a filter fits what a file of those rows would, knots and all', () =>
  forSeeds(15, async (random) => {
    const most = random.integer(12, 18);
    const level = random.pick(['a', 'b', 'c']);
    const line = random.integer(2, 31);
    const rows = range(30).filter(
      (row) => data.x[row] <= most && ![level, ''].includes(data.g[row]) && row + 2 !== line,
    );
    const formula = `y ~ g + ${random.pick(['ns(x, 2)', 'scale(x)', 'poly(x, 2)', 'qcut(x, 2)'])}`;
    const filtered = await fitData(data, { formula, where: `x <= ${most} & g != '${level}'`, excluded: [{ line }] });
    expectClose(estimatesOf(filtered), estimatesOf(await fitData(pickRows(data, rows), { formula })));
  }));

test('filtered rows are counted apart from gaps, and their levels are no loss', async () => {
  const fitted = await fitData(data, { formula: 'y ~ x + g', where: "g != 'a'", excluded: [{ line: 3 }] });
  expect(headline(fitted.report)).toContain('17 of 30 rows (12 filtered out, 1 incomplete)');
  expect(fitted.report.notices.map(({ code, count }) => [code, count])).toEqual([['rows-dropped', 1]]);
  expect(leftOutRows(fitted.design, 0, 2).rows).toEqual([
    { line: 2, reason: "it does not meet g != 'a'" },
    { line: 3, reason: 'it was left out by its line' },
  ]);
});

test('a filter that leaves one level says so', async () => {
  expect(noticeCodes((await fitData(data, { formula: 'y ~ x + g', where: "g == 'c'" })).report)).toEqual([
    'single-level',
  ]);
});

test.each([
  [{ where: 'x < 0' }, 'no-rows-kept', 'x < 0'],
  [{ where: 'x' }, 'not-a-condition', 'neither true nor false'],
  [{ excluded: [{ line: 1 }] }, 'unknown-line', 'lines 2 to 31'],
])('%j is refused', async (choices, code, said) => {
  expect(refused(await tryFit(data, { formula: 'y ~ x', ...choices }))).toMatchObject({
    code,
    message: expect.stringContaining(said),
  });
});

test('a fault in the condition is mended in the condition', async () => {
  const error = refused(await tryFit(data, { formula: 'y ~ x', where: "g = 'a'" }));
  expect(error).toMatchObject({
    isInWhere: true,
    span: { start: 2, end: 3 },
    fixes: [{ patch: { where: "g == 'a'" } }],
  });
});

describe('a line that was left out', () => {
  const stored = async () => (await fitData(data, { formula: 'y ~ x', excluded: [{ line: 5 }] })).report.model;
  const without = (...rows: number[]) =>
    pickRows(
      data,
      range(30).filter((row) => !rows.includes(row)),
    );

  test.each([
    ['follows its row when that moves', without(0), without(0, 3)],
    ['takes no other row in the place of its own', without(3), without(3)],
  ])('%s', async (_, changed, meant) => {
    const fitted = await fitData(changed, await stored());
    expectClose(estimatesOf(fitted), estimatesOf(await fitData(meant, { formula: 'y ~ x' })));
    const notice = fitted.report.notices.find(({ code }) => code === 'line-changed');
    const updated = await fitData(changed, applyPatch(await stored(), notice?.fixes?.[0].patch ?? {}));
    expect([!!notice, noticeCodes(updated.report).includes('line-changed')]).toEqual([true, false]);
    expect(estimatesOf(updated)).toEqual(estimatesOf(fitted));
  });

  test('is still known after a column is added or read in another way', async () => {
    const model = { ...(await stored()), formula: 'y ~ 1', columns: [{ name: 'x', type: 'category' as const }] };
    const { report } = await fitData({ more: data.x, ...data }, model);
    expect([report.design?.filtered, noticeCodes(report).includes('line-changed')]).toEqual([1, false]);
  });
});

test('leaving a row out names the coefficient that moves most', async () => {
  const table = await dataSetOf({ a: [0, 1, 0, 1, 0, 1, 0], b: [1, 2, 3, 4, 5, 6, 30], y: [1, 3, 3.1, 5, 4.9, 7, 2] });
  const before = accepted(table.fit({ version: 1, formula: 'y ~ a + b' }, neverCancel));
  const { patch, sentence } = leaveOutRow(table, before, 8, neverCancel);
  expect(patch.excluded?.map(({ line }) => line)).toEqual([8]);
  expect(sentence).toMatch(/^Left out line 8\. b moved most: from .* to 0\.9875/);
});

test('Compare refits on the rows that filters share', async () => {
  const table = await dataSetOf(data);
  const models = [{ formula: 'y ~ x', where: 'x > 5' }, { formula: 'y ~ x + I(x^2)' }];
  const entries = models.map((model) => ({ data: table, model: { version: 1 as const, ...model } }));
  const {
    models: [a, b],
  } = compareModels(entries, true, neverCancel);
  expect([b.rows, b.test?.df]).toEqual([a.rows, 1]);
});
