import { describe, expect, test } from 'vitest';
import { compareEncodings } from '../../../src/core/analysis/encodings';
import type { FittedModel } from '../../../src/core/analysis/fit';
import { neverCancel } from '../../../src/core/base/checkpoint';
import { mean, range, sum } from '../../../src/core/linalg/vector';
import { applyPatch } from '../../../src/core/model/patch';
import { accepted, type Choices } from '../oracle/data';
import { columnFromName, inner, predict } from '../oracle/dense';
import { outcomeTable } from '../oracle/outcomes';
import { Random, times } from '../oracle/random';
import {
  estimatesOf,
  expectClose,
  fitData,
  fittedOf,
  namesOf,
  noticeCodes,
  pickRows,
  refused,
  tryFit,
} from '../oracle/run';

const data = outcomeTable(new Random(7), 200);
const numbers = (name: string) => data[name] as number[];

describe('a target that does not suit its family', () => {
  test.each([
    [
      { formula: 'z ~ x', family: 'gamma' },
      /above 0, but z is -[\d.]+ on line \d+\. It suits least squares/,
      'gaussian',
    ],
    [{ formula: 'exposure ~ x', family: 'poisson' }, /whole counts.*on line 2/, 'quasi-poisson'],
    [{ formula: 'exposure ~ x', family: 'negative-binomial' }, /whole counts.*on line 2/, 'quasi-poisson'],
    [{ formula: 'I(wins / trials) ~ x', family: 'binomial' }, /give its trials as weights/, 'quasi-binomial'],
    [
      { formula: 'cbind(wins, trials - wins) ~ x', family: 'poisson' },
      /counts successes and failures/,
      'quasi-binomial',
    ],
    [{ formula: 'kind ~ x', family: 'binomial' }, /4 levels/, 'multinomial'],
  ])('%j is refused, with a family that fits it', async (choices, message, family) => {
    const error = refused(await tryFit(data, choices));
    expect(error.message).toMatch(message);
    const { patch } = error.fixes!.find((fix) => fix.patch.family === family)!;
    expect((await fitData(data, applyPatch({ version: 1, ...choices }, patch))).fit.unfinished).toBeUndefined();
  });

  test('more successes than trials name their line', async () => {
    const error = refused(
      await tryFit({ yes: [1, 5, 2], all: [4, 3, 6], x: [1, 2, 3] }, { formula: 'cbind(yes, all - yes) ~ x' }),
    );
    expect(error).toMatchObject({ line: 3, message: expect.stringContaining('-2 failures on line 3') });
  });

  test('a link that the family lacks is refused', async () => {
    expect(refused(await tryFit(data, { formula: 'count ~ x', link: 'probit' })).code).toBe('unknown-link');
  });
});

test('successes out of trials give the coefficients and errors of the single trials', async () => {
  const rows = numbers('trials').flatMap((count, row) => times(count, () => row));
  const y = numbers('trials').flatMap((count, row) => times(count, (trial) => Number(trial < numbers('wins')[row])));
  const single = await fitData({ ...pickRows(data, rows), y }, { formula: 'y ~ x + g' });
  for (const choices of [
    { formula: 'cbind(wins, trials - wins) ~ x + g' },
    { formula: 'I(wins / trials) ~ x + g', family: 'binomial', weights: 'trials' },
  ]) {
    const { report } = await fitData(data, choices);
    for (const field of ['estimate', 'stdError'] as const)
      expectClose(
        report.coefficients!.map((each) => each[field]),
        single.report.coefficients!.map((each) => each[field]),
      );
  }
});

test('two shares with their trials are no two classes', async () => {
  const { report } = await fitData(
    { rate: [0.1, 0.2], users: [100, 50], arm: ['a', 'b'] },
    { formula: 'rate ~ arm', family: 'binomial', weights: 'users' },
  );
  expectClose(
    [report.coefficients![1].ratio, report.coefficients![1].stdError],
    [10 / 40 / (10 / 90), Math.sqrt(1 / 10 + 1 / 90 + 1 / 10 + 1 / 40)],
  );
});

test('overdispersion offers remedies that end it', async () => {
  const choices = { formula: 'count ~ x + g', family: 'poisson' };
  const { fixes = [] } = (await fitData(data, choices)).report.notices.find(({ code }) => code === 'overdispersion')!;
  expect(fixes.map(({ title }) => title)).toEqual([
    'Use negative binomial regression',
    'Use quasi-Poisson regression',
    'Use robust errors',
  ]);
  for (const { patch } of fixes)
    expect(noticeCodes((await fitData(data, applyPatch({ version: 1, ...choices }, patch))).report)).not.toContain(
      'overdispersion',
    );
});

test.each([5, 1e3, 3e4, 1e6, 1e8])('counts near %i that vary less than Poisson give its fit', async (base) => {
  const even = { x: numbers('x'), y: numbers('x').map((x, row) => base + Math.round(x) + (row % 2)) };
  const shaped = await fitData(even, { formula: 'y ~ x', family: 'negative-binomial' });
  const plain = await fitData(even, { formula: 'y ~ x', family: 'poisson' });
  expect(shaped.report.statistics?.theta).toBeNull();
  expect(noticeCodes(shaped.report)).toContain('no-overdispersion');
  expectClose(estimatesOf(shaped), estimatesOf(plain));
});

test.each([
  [{ family: 'poisson', link: 'identity' }, [0, 0, 0, 0, 1, 4, 9, 20]],
  [{ family: 'binomial', link: 'log' }, [0, 0, 1, 0, 1, 1, 1, 1]],
])('%j gives no errors where the fit presses against the edge of the range', async (choices, y) => {
  const { report } = await fitData({ x: [1, 2, 3, 4, 5, 6, 7, 8], y }, { formula: 'y ~ x', ...choices });
  expect(report.notices.find(({ code }) => code === 'not-converged')?.message).toMatch(/presses the mean against/);
  expect(report.coefficients!.map(({ stdError }) => stdError)).toEqual([null, null]);
});

test('a link with a bounded range finds a start without an intercept', async () => {
  const fitted = await fitData(data, { formula: 'amount ~ exposure - 1', family: 'gamma', link: 'identity' });
  expectClose(
    estimatesOf(fitted),
    [mean(Float64Array.from(numbers('amount'), (y, row) => y / numbers('exposure')[row]))],
    '',
    1e-7,
    0,
  );
});

test.each(['logit', 'probit', 'cloglog'])('separation is found under the %s link', async (link) => {
  const y = numbers('event').map((event, row) => (data.g[row] === 'c' ? 1 : event));
  const { report } = await fitData({ ...data, y }, { formula: 'y ~ x + g', link });
  const rest = await fitData(
    pickRows(
      { ...data, y },
      range(200).filter((row) => data.g[row] !== 'c'),
    ),
    { formula: 'y ~ x + g', link },
  );
  expect(report.coefficients!.map(({ unbounded }) => !!unbounded)).toEqual([false, false, false, true]);
  expectClose(
    report.coefficients!.slice(0, 3).map(({ stdError }) => stdError),
    rest.report.coefficients!.map(({ stdError }) => stdError),
    '',
    1e-6,
  );
});

describe('several classes', () => {
  const classes = ['p', 'q', 'r', 's'];

  test('two classes are logistic regression', async () => {
    const choices = { formula: 'event ~ x * g', se: 'cluster:site', weights: 'w' };
    const many = await fitData(data, { ...choices, family: 'multinomial' });
    const two = await fitData(data, choices);
    for (const field of ['estimate', 'stdError'] as const)
      expectClose(
        many.report.coefficients!.map((each) => each[field]),
        two.report.coefficients!.map((each) => each[field]),
      );
  });

  test('neither the reference class nor the coding changes a probability or a test', async () => {
    const base = await fitData(data, { formula: 'kind ~ x + g' });
    for (const choices of [
      { columns: [{ name: 'kind', reference: 'r' }] },
      { coding: 'one-hot' },
      { coding: 'sum' },
      { solver: 'gradient-descent' },
    ] as Choices[]) {
      const other = await fitData(data, { formula: 'kind ~ x + g', ...choices });
      expectClose(fittedOf(other), fittedOf(base));
      expectClose(
        other.report.terms!.flatMap(({ df, statistic }) => [df, statistic]),
        base.report.terms!.flatMap(({ df, statistic }) => [df, statistic]),
        '',
        1e-5,
      );
    }
  });

  test.each([
    ['ridge', 3, 0],
    ['lasso', 0.01, 1],
    ['elastic-net', 0.01, 0.5],
  ] as const)(
    'under %s every class keeps its coefficients, and they meet the conditions of the minimum',
    async (kind, alpha, share) => {
      const fitted = await fitData(data, { formula: 'kind ~ x + z + g', penalty: { kind, alpha } });
      const columns = namesOf(fitted).map((name) => columnFromName(data, name));
      const estimates = classes.map((_, at) =>
        estimatesOf(fitted).slice(at * columns.length, (at + 1) * columns.length),
      );
      const odds = estimates.map((own) => predict(columns, own).map(Math.exp));
      const strength = kind === 'ridge' ? alpha : 200 * alpha;
      expectClose([sum(estimates.map(([intercept]) => intercept))], [0]);
      classes.forEach((name, at) => {
        const residuals = odds[at].map(
          (own, row) => Number(data.kind[row] === name) - own / sum(odds.map((each) => each[row])),
        );
        columns.forEach((column, index) => {
          const slope = inner(column, residuals);
          const estimate = estimates[at][index];
          if (index > 0 && estimate === 0) expect(Math.abs(slope)).toBeLessThanOrEqual(strength * share + 1e-6);
          else
            expectClose(
              [slope],
              [index === 0 ? 0 : strength * (share * Math.sign(estimate) + (1 - share) * estimate)],
              name,
              1e-6,
            );
        });
      });
    },
  );

  test('under ridge the reference class changes the predictions, and without a penalty it does not', async () => {
    const encodingsOf = async (choices: Choices) =>
      accepted(compareEncodings(await fitData(data, { formula: 'kind ~ x', ...choices }), neverCancel));
    expect((await encodingsOf({})).samePredictions).toBe(true);
    expect((await encodingsOf({ penalty: { kind: 'ridge', alpha: 10 } })).maxPredictionShift).toBeGreaterThan(0.01);
  });

  test('a frequency is that many rows', async () => {
    const repeated = pickRows(
      data,
      numbers('w').flatMap((count, row) => times(count, () => row)),
    );
    const counted = await fitData(data, { formula: 'kind ~ x + g', frequency: 'w', se: 'hc1' });
    const plain = await fitData(repeated, { formula: 'kind ~ x + g', se: 'hc1' });
    const figuresOf = ({ report }: FittedModel) => [
      ...report.coefficients!.map(({ stdError }) => stdError),
      report.statistics!.bic,
      report.statistics!.auc!,
      report.statistics!.nullDeviance,
    ];
    expectClose(figuresOf(counted), figuresOf(plain));
  });

  test('one class against the rest', async () => {
    const y = data.kind.map((kind) => Number(kind === 'r'));
    const fitted = await fitData(data, { formula: 'kind ~ x', positive: 'r' });
    expect(fitted.report.fit?.classes).toEqual(['not r', 'r']);
    expectClose(estimatesOf(fitted), estimatesOf(await fitData({ ...data, y }, { formula: 'y ~ x' })));
  });
});
