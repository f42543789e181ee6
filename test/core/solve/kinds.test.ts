import { describe, expect, test } from 'vitest';
import { compareModels } from '../../../src/core/analysis/comparison';
import { findEffects } from '../../../src/core/analysis/effects/effects';
import { latePart } from '../../../src/core/analysis/late-parts';
import { neverCancel } from '../../../src/core/base/checkpoint';
import { meansOf } from '../../../src/core/inference/scored';
import { mean, range } from '../../../src/core/linalg/vector';
import { accepted, type Choices, type Data, dataSetOf } from '../oracle/data';
import { normal, poissonCount } from '../oracle/outcomes';
import { Random, times } from '../oracle/random';
import { estimatesOf, expectClose, fitData, noticeCodes, pickRows, refused, tryFit } from '../oracle/run';

const random = new Random(31);
const normals = (count: number) => times(count, () => Number(normal(random).toFixed(3)));
const [levels, slopes] = times(2, () => normals(12));
const x = normals(240);
const signal = x.map((own, row) => levels[row % 12] + (1 + slopes[row % 12]) * own);
const data = {
  x,
  g: times(240, (row) => `g${row % 12}`),
  number: times(240, (row) => row % 12),
  year: x.map((own) => 2000 + own),
  w: times(240, (row) => 1 + (row % 5)),
  y: signal.map((own) => own + normal(random)),
  count: signal.map((own) => poissonCount(random, Math.exp(own / 2))),
  tenths: times(240, () => random.integer(1, 20)),
  entry: times(240, () => random.integer(200, 800) / 10),
  status: times(240, () => random.integer(1, 2)),
};
/** Each row has a twin with the other sign, so that column adds nothing. */
const twice = { ...pickRows(data, [...range(240), ...range(240)]), sign: times(480, (row) => (row < 240 ? 1 : -1)) };

const compare = async (table: Data, ...formulas: string[]) => {
  const dataSet = await dataSetOf(table);
  const entries = formulas.map((formula) => ({ data: dataSet, model: { version: 1 as const, formula } }));
  return compareModels(entries, false, neverCancel).models;
};

describe('a mixed model', () => {
  test.each([1e-8, 1e8])('is the same with its weights times %d', async (scale) => {
    const [own, scaled] = await Promise.all(
      [1, scale].map((by) =>
        fitData({ ...data, w: data.w.map((w) => w * by) }, { formula: 'y ~ x + (1 | g)', weights: 'w' }),
      ),
    );
    expectClose([scaled.report.variances![0].sd], [own.report.variances![0].sd], '', 1e-5);
    expect(scaled.report.fit?.notes).toEqual(own.report.fit?.notes);
  });

  test('takes no slope far from 0 for a correlation of 1', async () => {
    expect(noticeCodes((await fitData(data, { formula: 'y ~ year + (year | g)' })).report)).toEqual([]);
  });

  test('with a variance of 0 has the AIC of least squares and one parameter', async () => {
    const [plain, pooled] = await compare(twice, 'y ~ x', 'y ~ x + (1 | sign)');
    expectClose([pooled.statistics?.aic], [plain.statistics!.aic! + 2]);
  });

  test("has the slope that its own predictions have, with each group's", async () => {
    const fitted = await fitData(data, { formula: 'count ~ x + (x | g)', family: 'poisson' });
    const averageAt = async (step: number) => {
      const { table } = await dataSetOf({ ...data, x: x.map((own) => own + step) });
      return mean(accepted(fitted.fit.predict(table)).means[0]);
    };
    const [{ slope }] = accepted(findEffects(fitted, {}, neverCancel)).effects;
    expectClose([slope?.estimate], [((await averageAt(1e-4)) - (await averageAt(-1e-4))) / 2e-4], '', 1e-6);
    expectClose([await averageAt(0)], [mean(meansOf(fitted.fit.onRows())[0])]);
  });

  test("tests a whole plot's treatment on the whole plots, as the analysis of a split plot does", async () => {
    const plots = {
      ...data,
      whole: data.number.map((plot) => 'abc'[plot % 3]),
      part: range(240).map((row) => 'uv'[+(row < 120)]),
    };
    const split = await fitData(plots, { formula: 'y ~ whole * part + (1 | g)' });
    const means = range(12).map((plot) => mean(Float64Array.from(data.y.filter((_, row) => row % 12 === plot))));
    const ofMeans = await fitData({ y: means, whole: plots.whole.slice(0, 12) }, { formula: 'y ~ whole' });
    expectClose([split.report.terms![0].pValue], [ofMeans.report.terms![0].pValue], '', 1e-4);
  });

  test('under separation has the other estimates of the other rows', async () => {
    const sure = times(240, (row) => Number(row >= 220));
    const table = { ...data, sure, yes: data.y.map((own, row) => sure[row] || Number(own > 0)) };
    const fitted = await fitData(table, { formula: 'yes ~ x + sure + (1 | g)' });
    const others = await fitData(pickRows(table, range(220)), { formula: 'yes ~ x + (1 | g)' });
    expect([noticeCodes(fitted.report), fitted.coefficients[2].stdError]).toEqual([['separation'], null]);
    expect(fitted.importance()).toBeUndefined();
    expectClose(estimatesOf(fitted).slice(0, 2), estimatesOf(others), '', 1e-4);
  });

  test.each(['g + (1 | g)', 'g + (x | g)', 'x:g + (x | number)', 'g + (0 + C(status) | g)'])(
    'refuses to let vary what is fixed for each level in %s',
    async (terms) => {
      expect(refused(await tryFit(data, { formula: `y ~ x + ${terms}` })).message).toContain('apart already');
    },
  );

  test.each(['g + (0 + x | g)', '(1 | g) + (0 + x | number)'])(
    'takes a slope beside the intercepts in %s',
    async (terms) => {
      expect(noticeCodes((await fitData(data, { formula: `y ~ x + ${terms}` })).report)).toEqual([]);
    },
  );

  test.each([
    ['(0 + x + C(status) | g)', '(0 + x + first + I(1 - first) | g)'],
    ['(C(status):x | g)', '(first:x + I(1 - first):x | g)'],
  ])('gives every level a column in %s', async (...terms) => {
    const table = { ...data, first: data.status.map((own) => 2 - own) };
    const [coded, byHand] = await Promise.all(terms.map((term) => fitData(table, { formula: `y ~ x + ${term}` })));
    expect(coded.report.variances).toHaveLength(4);
    expectClose([coded.report.statistics?.aic], [byHand.report.statistics?.aic]);
  });

  test.each([
    ['(1 | g) + (x | g)', '(x | g)'],
    ['(x | g) + (w | g)', '(x + w | g)'],
    ['(x | g) + (0 + x | g)', '(x | g)'],
    ['(C(status) || g)', '(C(status) | g)'],
    ['(x + C(status) || g)', '(C(status) | g) + (0 + x | g)'],
    ['(1 | g) + (1 | number)', '(1 | g)'],
    ['(x | g) + (0 + x | number)', '(x | g)'],
    ['(x | g/number)', '(x | g)'],
  ])('refuses the two variances of one thing in %s', async (terms, joined) => {
    const { message, fixes } = refused(await tryFit(data, { formula: `y ~ x + ${terms}` }));
    expect(message).toContain('cannot tell their variances apart');
    expect(fixes?.map(({ patch }) => patch.formula)).toEqual([`y ~ x + ${joined}`]);
    const { notices } = (await fitData(data, { formula: `y ~ x + ${joined}` })).report;
    for (const { patch } of notices.flatMap((notice) => notice.fixes ?? []))
      accepted(await tryFit(data, { formula: patch.formula ?? `y ~ x + ${joined}` }));
  });

  test('says that the variances of dependent slopes are arbitrary, and keeps the errors', async () => {
    const [both, one] = await Promise.all(
      ['x + year', 'x'].map((slopes) => fitData(data, { formula: `y ~ x + (${slopes} | g)` })),
    );
    const notice = both.report.notices.find(({ message }) => message.includes('arbitrary'));
    expect(notice?.fixes?.map(({ patch }) => patch.formula)).toEqual(['y ~ x + (x | g)']);
    expectClose([both.coefficients[1].stdError], [one.coefficients[1].stdError], '', 1e-4);
  });

  test('takes a slope far from 0 in a term beside the intercept', async () => {
    expect((await fitData(data, { formula: 'y ~ year + (year || g)' })).report.variances).toHaveLength(3);
  });

  test.each<[Choices, string]>([
    [{}, 'for known groups'],
    [{ testWhere: 'number > 8' }, 'for new groups'],
  ])('held out by %o is scored %s', async (choices, words) => {
    const fitted = await fitData(data, { formula: 'y ~ x + (1 | g)', ...choices });
    expect(accepted(latePart(fitted, 'heldOut')).heldOut?.split).toContain(words);
  });
});

describe('a Cox model', () => {
  test('keeps the ties of computed durations', async () => {
    const table = { ...data, exit: data.entry.map((own, row) => (10 * own + data.tenths[row]) / 10) };
    const [computed, whole] = await Promise.all(
      ['exit - entry', 'tenths'].map((time) => fitData(table, { formula: `Surv(${time}, status) ~ x` })),
    );
    expectClose(estimatesOf(computed), estimatesOf(whole));
  });

  test('says nothing of a stratum past its last row', async () => {
    const table = { ...data, time: data.tenths.map((own, row) => (data.w[row] === 1 ? Math.min(own, 4) : own)) };
    const formula = 'Surv(time, status) ~ x + strata(w)';
    const unknownAt = async (horizon?: number) => {
      const { fit, report } = await fitData(table, { formula, horizon });
      const { undetermined } = accepted(fit.predict((await dataSetOf(table)).table));
      return [[...undetermined], report.notices.find(({ code }) => code === 'outside-data')?.fixes?.[0].patch];
    };
    expect(await unknownAt()).toEqual([range(240).filter((row) => data.w[row] === 1), { horizon: 4 }]);
    expect(await unknownAt(4)).toEqual([[], undefined]);
  });

  test.each([
    [48, false],
    [2, true],
  ])('with %d of 240 rows in a stratum that ends early has effects: %s', async (count, hasEffects) => {
    const early = times(240, (row) => Number(row < count));
    const table = { ...data, early, time: data.tenths.map((own, row) => (early[row] ? Math.min(own, 4) : own)) };
    const fitted = await fitData(table, { formula: 'Surv(time, status) ~ x + strata(early)' });
    const [{ slope }] = accepted(findEffects(fitted, {}, neverCancel)).effects;
    expect(Number.isFinite(slope?.estimate)).toBe(hasEffects);
  });

  test("draws the model's curve only as far as all its rows' strata are followed", async () => {
    const table = { ...data, time: data.tenths.map((own, row) => (data.w[row] === 1 ? Math.min(own, 4) : own)) };
    const { fit } = await fitData(table, { formula: 'Surv(time, status) ~ I(x > 0) + strata(w)' });
    const { series } = fit.figures!().find(({ title }) => title.includes('x > 0'))!;
    const dashed = series.filter(({ mark }) => mark === 'dashed-steps');
    expect(dashed.map(({ points }) => points.at(-1)?.x)).toEqual([4, 4]);
  });

  test('is scored on folds that lack the only row to reach the horizon', async () => {
    const table = { ...data, time: data.tenths.map((own, row) => (row ? own : 99)) };
    const [far, usual] = await Promise.all(
      [99, undefined].map(async (horizon) => {
        const fitted = await fitData(table, { formula: 'Surv(time, status) ~ x', horizon });
        return accepted(latePart(fitted, 'heldOut')).heldOut?.concordance;
      }),
    );
    expect(far).toBeGreaterThan(0);
    expectClose([far], [usual]);
  });

  test('knows its event from all rows', async () => {
    const choices = { formula: 'Surv(tenths, status) ~ x', where: 'status == 1' };
    expect(refused(await tryFit(data, choices)).message).toContain('has no event');
  });

  test('is not compared with one of other strata', async () => {
    const [, other] = await compare(data, 'Surv(tenths, status) ~ x', 'Surv(tenths, status) ~ x + strata(w)');
    expect(other.notComparable?.of).toBe('strata');
  });
});

test('the null model of an ordinal one has its offset', async () => {
  const { statistics } = (await fitData(twice, { formula: 'w ~ sign + offset(x)', family: 'ordinal' })).report;
  expectClose([statistics?.nullDeviance], [statistics?.deviance]);
});

describe('an ordinal model under separation', () => {
  const sure = times(240, (row) => Number(row >= 220));
  const fitWith = (answer: number, right: string) => {
    const table = { ...data, sure, w: data.w.map((own, row) => (sure[row] ? answer : own)) };
    return fitData(table, { formula: `w ~ ${right}`, family: 'ordinal' });
  };
  const errorsOf = ({ report }: Awaited<ReturnType<typeof fitData>>) => report.thresholds!.map((each) => each.stdError);

  test.each([1, 5, 6])('by rows that all answer %d has the thresholds of the other rows', async (answer) => {
    const fitted = await fitWith(answer, 'x + sure');
    const others = await fitData(pickRows(data, range(220)), { formula: 'w ~ x', family: 'ordinal' });
    expectClose(errorsOf(fitted).slice(0, 4), errorsOf(others), '', 1e-5);
    expect(errorsOf(fitted).slice(4)).toEqual(answer === 6 ? [null] : []);
    expect(fitted.report.notices.find(({ code }) => code === 'separation')?.count).toBe(20);
    expect(fitted.importance()).toBeUndefined();
  });

  test('of the reference level has no error for any threshold', async () => {
    expect(errorsOf(await fitWith(5, 'x + I(1 - sure)'))).toEqual([null, null, null, null]);
  });
});

describe('an ordinal model with rare classes', () => {
  const heldOutOf = async (w: number[], choices: Choices) => {
    const table = { ...data, w, third: times(240, (row) => row % 3), day: range(240) };
    return latePart(await fitData(table, { formula: 'w ~ x', family: 'ordinal', ...choices }), 'heldOut');
  };
  const withRare = (count: number) => data.w.map((own, row) => (row < count ? 6 + row : own));

  test('is scored on the one group of three that has no class of its own', async () => {
    const byGroups = accepted(await heldOutOf(withRare(2), { foldsBy: 'third' })).heldOut;
    const byCondition = accepted(await heldOutOf(withRare(2), { testWhere: 'third == 2' })).heldOut;
    expectClose([byGroups?.rows, byGroups?.logLoss], [80, byCondition?.logLoss]);
    expect(refused(await heldOutOf(withRare(3), { foldsBy: 'third' })).message).toContain('Merge rare classes');
  });

  test('is scored forward in time on a class that earlier rows lack', async () => {
    const late = data.w.map((own, row) => (row > 170 && own === 1 ? 0 : own));
    expect(accepted(await heldOutOf(late, { time: 'day' })).heldOut?.rows).toBe(120);
  });
});
