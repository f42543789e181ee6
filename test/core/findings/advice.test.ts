import { describe, expect, test } from 'vitest';
import { compareModels } from '../../../src/core/analysis/comparison';
import { findEffects } from '../../../src/core/analysis/effects/effects';
import type { FittedModel } from '../../../src/core/analysis/fit';
import { neverCancel } from '../../../src/core/base/checkpoint';
import { range } from '../../../src/core/linalg/vector';
import { accepted, type Choices, type Data, dataSetOf } from '../oracle/data';
import { normal, outcomeTable } from '../oracle/outcomes';
import { forSeeds, Random, times } from '../oracle/random';
import { estimatesOf, expectClose, fitData, noticeCodes, pickRows, refused, scanData, tryFit } from '../oracle/run';

const random = new Random(25);
const normals = (count: number) => times(count, () => Number(normal(random).toFixed(4)));
const noticeOf = async (data: Data, choices: Choices, code: string) =>
  (await fitData(data, choices)).report.notices.find((notice) => notice.code === code);

const shocks = normals(30);
const traits = normals(30);
const sites: Data = {
  site: times(300, (row) => `s${row % 30}`),
  x: normals(300).map((noise, row) => traits[row % 30] + noise / 3),
  z: normals(300),
  y: normals(300).map((noise, row) => shocks[row % 30] + noise),
};

test.each(['y ~ x + z', 'y ~ x + site'])('the jackknife of %s equals refits without each cluster', async (formula) => {
  const choices = { formula, weights: 'w' };
  const data = { ...sites, w: times(300, (row) => 1 + (row % 7)) };
  const slopeOf = ({ report }: FittedModel) => report.coefficients!.find(({ name }) => name === 'x')!;
  const whole = slopeOf(await fitData(data, { ...choices, se: 'cr3:site' }));
  let squares = 0;
  for (const site of range(30))
    squares +=
      (slopeOf(
        await fitData(
          pickRows(
            data,
            range(300).filter((row) => row % 30 !== site),
          ),
          choices,
        ),
      ).estimate -
        whole.estimate) **
      2;
  expectClose([whole.stdError], [Math.sqrt((29 / 30) * squares)]);
});

test('beside an absorbed factor that crosses its clusters, the jackknife is that of the factor written out', async () => {
  const data = { ...sites, year: times(300, (row) => Math.floor(row / 30) + Number(row % 7 === 0)) };
  const model = { formula: 'y ~ x | site + year', se: 'cr3:site' };
  const [{ patch }] = refused(await tryFit(data, model)).fixes!;
  const errorOf = async (formula?: string | null) =>
    (await fitData(data, { ...model, formula: formula! })).coefficients.find(({ name }) => name === 'x')!.stdError;
  expectClose([await errorOf(patch.formula)], [await errorOf('y ~ x + site + C(year)')]);
});

test.each([
  ['one row', { se: 'hc1' }, 1],
  ['one week of 300 days', { time: 'day' }, 7],
])('a level of %s gets no robust error, and its other levels are tested', async (_, choices, length) => {
  const day = range(300);
  const g = day.map((row) => (row >= 100 && row < 100 + length ? 'c' : 'ab'[row % 2]));
  const { report } = await fitData({ ...sites, day, g }, { formula: 'y ~ z + g', ...choices });
  const [, , other, confined] = report.coefficients!;
  expect([confined.stdError, noticeCodes(report)]).toEqual([null, expect.arrayContaining(['errors-withheld'])]);
  expectClose([report.terms![1].df, report.terms![1].pValue], [1, other.pValue]);
});

test('large whole weights on single outcomes may be a survey, and sampling weights have no AIC', async () => {
  const data = { count: times(300, (row) => (row * row) % 5), x: sites.z, w: times(300, (row) => 900 + row) };
  const choices = { formula: 'count ~ x', family: 'poisson', weights: 'w' };
  const { notices } = (await fitData(data, choices)).report;
  expect(notices.map(({ code, fixes }) => [code, fixes?.[0].patch])).toEqual([['sampling-weights', { se: 'hc1' }]]);
  expect((await fitData({ ...data, w: data.w.map((w) => w + 0.5) }, choices)).report.statistics?.aic).toBeNull();
});

test('a column that enters only by its changes has no slope', async () => {
  const fitted = await fitData({ ...sites, day: range(300) }, { formula: 'y ~ diff(z) + x', time: 'day' });
  expect(accepted(findEffects(fitted, {}, neverCancel)).effects.map(({ slope }) => !slope)).toEqual([true, false]);
});

describe('repeated units', () => {
  test('are found beside a gap', async () => {
    expect(
      await noticeOf({ ...sites, site: sites.site.with(3, '') }, { formula: 'y ~ x' }, 'repeated-units'),
    ).toBeDefined();
  });

  test('are found in the other direction of a panel, once the errors allow for one', async () => {
    const [ofWeek, inWeek, ofShop, inShop] = times(4, () => normals(30));
    const cells = range(900).map((row) => [row % 30, Math.floor(row / 30)]);
    const noisy = (a: number[], b: number[]) => cells.map(([week, shop]) => a[week] + b[shop] + normal(random));
    const data = {
      week: cells.map(([week]) => week),
      shop: cells.map(([, shop]) => `s${shop}`),
      x: noisy(inWeek, Array(30).fill(0)),
      z: noisy(Array(30).fill(0), inShop),
      y: noisy(ofWeek, ofShop),
    };
    const patchUnder = async (choices: Choices) =>
      (await noticeOf(data, { formula: 'y ~ x + z', ...choices }, 'repeated-units'))?.fixes?.[0].patch;
    expect(await patchUnder({ formula: 'y ~ x + week + shop' })).toEqual({ se: 'cluster:week' });
    expect(await patchUnder({ time: 'week' })).toEqual({ se: 'cluster:shop' });
    expect(await patchUnder({ se: 'cluster:shop' })).toEqual({ se: 'cluster:shop', secondCluster: 'week' });
    expect(await patchUnder({ se: 'cluster:shop', secondCluster: 'week' })).toBeUndefined();
  });

  test('are found among text and among numbers', async () => {
    for (const site of [sites.site, times(300, (row) => 100 + (row % 30))])
      expect((await noticeOf({ ...sites, site }, { formula: 'y ~ x' }, 'repeated-units'))?.fixes?.[0].patch).toEqual({
        se: 'cluster:site',
      });
  });

  test('are not the values of a number whose curve is missing', async () => {
    const age = times(300, (row) => 20 + (row % 30));
    const data = {
      age,
      x: age.map((years, row) => years + Number(sites.z[row])),
      y: normals(300).map((noise, row) => noise + (age[row] - 35) ** 2 / 30),
    };
    expect(await noticeOf(data, { formula: 'y ~ x' }, 'repeated-units')).toBeUndefined();
  });
});

test('the first model starts with the errors that its residuals ask for', async () => {
  const data = await dataSetOf({
    x: times(300, (row) => 'ab'[Number(row < 40)]),
    y: normals(300).map((noise, row) => noise * (row < 40 ? 4 : 1)),
  });
  expect(accepted(data.firstModel({ version: 1 }, neverCancel)).model).toMatchObject({ formula: 'y ~ x', se: 'hc3' });
});

test('two rows that decide an estimate do not mask each other', async () => {
  const data = { arm: times(200, (row) => 'ab'[row % 2]), y: normals(200).with(11, 90).with(51, 80) };
  expect((await noticeOf(data, { formula: 'y ~ arm' }, 'influential-row'))?.lines).toEqual([13, 53]);
});

test('a slip in a predictor is found although it pulls the line to itself', async () => {
  const x = normals(200);
  const data = { x: x.with(7, 900), y: normals(200).map((noise, row) => x[row] + noise) };
  expect((await noticeOf(data, { formula: 'y ~ x' }, 'influential-row'))?.lines).toEqual([9]);
});

test('well-behaved tables get no advice on their errors', () =>
  forSeeds(20, async (own) => {
    const column = () => times(200, () => normal(own));
    const data = {
      y: column(),
      x: column(),
      g: times(200, (row) => 'abcd'[row % 4]),
      user: times(200, (row) => `u${row % 25}`),
    };
    expect(noticeCodes((await fitData(data, { formula: 'y ~ x + g' })).report)).toEqual([]);
  }));

test('the errors under survey weights do not depend on their scale', async () => {
  const data = {
    yes: sites.y.map((value) => Number(Number(value) > 0)),
    x: sites.z,
    w: times(300, (row) => 1.37 + (row % 5)),
  };
  const [small, large] = await Promise.all(
    [1, 1001].map((scale) =>
      fitData({ ...data, w: data.w.map((w) => w * scale) }, { formula: 'yes ~ x', weights: 'w' }),
    ),
  );
  expectClose([large.report.coefficients![1].stdError], [small.report.coefficients![1].stdError]);
  expect(large.report.model.se).toBe('hc1');
});

test('Compare tests a curve against a line with the errors of the model, however the curve is written', async () => {
  const data = await dataSetOf(sites);
  const testOf = (formula: string) =>
    compareModels(
      ['y ~ x', formula].map((each) => ({ data, model: { version: 1, formula: each, se: 'cluster:site' } })),
      false,
      neverCancel,
    ).models[1].test!;
  const square = (await fitData(sites, { formula: 'y ~ x + I(x^2)', se: 'cluster:site' })).report.coefficients![2];
  expectClose([testOf('y ~ x + I(x^2)').pValue, testOf('y ~ poly(x, 2)').pValue], [square.pValue, square.pValue]);
});

test.each([false, true])('true and false are 1 and 0 under ridge, standardised: %s', async (standardize) => {
  const flag = times(300, (row) => Number(row % 3 === 0));
  const choices: Choices = { formula: 'y ~ x + flag', penalty: { kind: 'ridge', alpha: 40, standardize } };
  expectClose(
    estimatesOf(await fitData({ ...sites, flag: flag.map((each) => ['False', 'True'][each]) }, choices)),
    estimatesOf(await fitData({ ...sites, flag }, choices)),
  );
});

test('a column and the opposite level of another are no category', async () => {
  const survived = times(40, (row) => Number(row % 3 === 0));
  const { dependencies, table } = await scanData({ survived, alive_no: survived.map((each) => 1 - each) });
  expect([dependencies.map(({ cause }) => cause), table.groups]).toEqual([['equivalent'], []]);
});

test('bands of the target are a leak, and a strong predictor is none', async () => {
  const x = normals(300);
  const y = normals(300).map((noise, row) => x[row] + noise / 5);
  const data = { y, x, band: y.map((value) => `b${Math.round(2 * value)}`) };
  expect((await noticeOf(data, { formula: 'y ~ x + band' }, 'possible-leak'))?.sources).toEqual(['band']);
});

test('bands have adjusted means, which are the raw ones in a model of nothing else', async () => {
  const { effects } = accepted(findEffects(await fitData(sites, { formula: 'y ~ qcut(z, 3)' }), {}, neverCancel));
  expect(effects[0].slope).toBeNull();
  expectClose(
    effects[1].means!.map(({ estimate }) => estimate),
    effects[1].means!.map(({ raw }) => raw),
  );
  expect(effects[1].means!.map(({ count }) => count)).toEqual([100, 100, 100]);
});

test('a split without an interaction says so, and its fix lets the effect differ', async () => {
  const data = { ...sites, g: times(300, (row) => 'ab'[row % 2]) };
  const split = async (formula?: string | null) =>
    accepted(findEffects(await fitData(data, { formula: formula! }), { of: 'z', by: 'g' }, neverCancel));
  const { patch } = (await split('y ~ z + g')).notices[0].fixes![0];
  const { report } = await fitData(data, { formula: patch.formula! });
  expectClose([(await split(patch.formula)).effects[0].differs?.pValue], [report.coefficients![3].pValue]);
});

test('absorbed cloglog models with weights converge to the fit with the factor written out', () =>
  forSeeds(40, async (own) => {
    const data = outcomeTable(own);
    const choices = { link: 'cloglog', weights: 'trials' };
    const absorbed = await fitData(data, { ...choices, formula: 'event ~ x + z | site' });
    expect(noticeCodes(absorbed.report)).not.toContain('not-converged');
    const plain = await fitData(data, { ...choices, formula: 'event ~ x + z + site' });
    expectClose(estimatesOf(absorbed), estimatesOf(plain).slice(1, 3), '', 1e-5);
  }));
