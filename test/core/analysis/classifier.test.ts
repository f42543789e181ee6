import { expect, test } from 'vitest';
import { compareModels } from '../../../src/core/analysis/comparison';
import { latePart } from '../../../src/core/analysis/late-parts';
import { offerFor } from '../../../src/core/analysis/offer';
import { classifierFigures } from '../../../src/core/analysis/plots/classifier-figures';
import { neverCancel } from '../../../src/core/base/checkpoint';
import { range, sum } from '../../../src/core/linalg/vector';
import { accepted, dataSetOf } from '../oracle/data';
import { outcomeTable } from '../oracle/outcomes';
import { forSeeds, Random } from '../oracle/random';
import { checkData, expectClose, fitData, fittedOf, foldsOf, pickRows } from '../oracle/run';

const data = outcomeTable(new Random(3), 150);

test.each(['event', 'kind'])('held-out figures for %s are those of ten fits by hand', async (target) => {
  const choices = { formula: `${target} ~ x + g` };
  const fitted = await fitData(data, choices);
  const folds = foldsOf(fitted);
  let loss = 0;
  let right = 0;
  for (const fold of range(10)) {
    const [held, rest] = [true, false].map((isHeld) =>
      pickRows(
        data,
        range(150).filter((row) => (folds[row] === fold) === isHeld),
      ),
    );
    const { testError } = accepted((await dataSetOf(held)).predict(await fitData(rest, choices), 'missing'));
    loss += testError!.rows * testError!.logLoss!;
    right += testError!.rows * testError!.accuracy!;
  }
  const figures = accepted(latePart(fitted, 'heldOut')).heldOut!;
  expectClose([figures.logLoss, figures.accuracy], [loss / 150, right / 150]);
  expect(figures.logLoss).toBeGreaterThan(fitted.report.statistics!.logLoss!);
});

test.each([0, 0.25, 0.3, 0.5, 1])(
  'the confusion table at a threshold of %d counts the rows that reach it',
  async (threshold) => {
    const fitted = await fitData(data, { formula: 'event ~ x + z', link: 'cloglog', threshold });
    const chances = fittedOf(fitted);
    const count = (event: number, isCalled: boolean) =>
      chances.filter((chance, row) => data.event[row] === event && chance >= threshold === isCalled).length;
    expect(fitted.report.statistics).toMatchObject({
      accuracy: (count(1, true) + count(0, false)) / 150,
      confusion: {
        truePositive: count(1, true),
        falsePositive: count(0, true),
        falseNegative: count(1, false),
        trueNegative: count(0, false),
      },
    });
  },
);

test('precision ends at the share of events, which the tenths of the calibration average to', async () => {
  const fitted = await fitData(data, { formula: 'event ~ x + z' });
  const [, precision, calibration] = classifierFigures(fitted.fit.onRows(), ['1'], 'training').map(({ series }) =>
    series[0].points.map(({ y }) => y),
  );
  const share = sum(data.event as number[]) / 150;
  expectClose([precision.at(-1), sum(calibration) / 10], [share, share]);
});

test('no training fold lacks a class, and a cluster lies in one fold, under a penalty too', () =>
  forSeeds(10, async (random) => {
    const table = outcomeTable(random, 60);
    table.kind[random.integer(0, 59)] = 'lone';
    const fitted = await fitData(table, {
      formula: 'kind ~ x',
      se: 'cluster:site',
      penalty: { kind: 'ridge' },
    });
    const folds = foldsOf(fitted);
    for (const fold of range(10))
      expect(new Set(table.kind.filter((_, row) => folds[row] !== fold))).toEqual(new Set(table.kind));
    expect(new Set(table.site.map((site, row) => `${site} ${folds[row]}`)).size).toBe(new Set(table.site).size);
  }));

test.each([
  [1, 10],
  [2, 2],
])('α is cross-validated with %i clusters, in %i folds', async (clusters, folds) => {
  const fitted = await fitData(
    { ...data, site: range(150).map((row) => `s${row % clusters}`) },
    { formula: 'z ~ x', se: 'cluster:site', penalty: { kind: 'lasso', alpha: 'cv' } },
  );
  expect(new Set(foldsOf(fitted)).size).toBe(folds);
  expect(
    fitted.report.fit?.crossValidation?.curve.map(({ error, stdError }) => Number.isFinite(error + stdError)),
  ).toEqual(Array(50).fill(true));
});

test('the panel is offered the families that suit the target', async () => {
  const offered = async (target: string) =>
    offerFor((await checkData(data, { formula: `${target} ~ x` })).design)
      .families.filter(({ suits }) => suits)
      .map(({ name }) => name);
  expect(await offered('z')).toEqual(['gaussian']);
  expect(await offered('kind')).toEqual(['multinomial', 'ordinal']);
  expect(await offered('exposure')).toEqual(['gaussian', 'quasi-poisson', 'gamma']);
  expect(await offered('cbind(wins, trials - wins)')).toEqual(['binomial', 'quasi-binomial']);
});

test('negative binomial models are compared by their likelihoods, since each has its own θ', async () => {
  const set = await dataSetOf(data);
  const { models } = compareModels(
    ['count ~ x', 'count ~ x + g'].map((formula) => ({
      data: set,
      model: { version: 1, formula, family: 'negative-binomial' },
    })),
    false,
    neverCancel,
  );
  const [small, large] = models.map(({ statistics }) => statistics!.aic!);
  expectClose([models[1].test!.statistic], [small - large + 4]);
});
