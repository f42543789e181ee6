import { expect, test } from 'vitest';
import { range } from '../../src/core/linalg/vector';
import type { Data } from '../core/oracle/data';
import { gammaNoise, normal, outcomeTable, poissonCount } from '../core/oracle/outcomes';
import { Random, times } from '../core/oracle/random';
import { expectClose, fitData } from '../core/oracle/run';
import { askR } from './r';

type Answer = Record<'estimates' | 'errors' | 'logLikelihood' | 'others' | 'df' | 'ratios', number[]>;

/** Sites and raters have effects of their own, and `far` is x in other units. */
function groupedTable(random: Random): Data {
  const data = outcomeTable(random, random.integer(250, 400));
  const [x, z] = [data.x, data.z] as number[][];
  const rater = x.map(() => random.integer(1, 9));
  const [ofSite, slopeOfSite, ofRater] = times(3, () => times(26, () => 0.6 * normal(random)));
  const site = data.site.map((name) => Number(String(name).slice(1)));
  const signal = x.map(
    (own, row) => (0.7 + slopeOfSite[site[row]]) * own + 0.3 * z[row] + ofSite[site[row]] + ofRater[rater[row]],
  );
  const start = x.map(() => random.integer(0, 6));
  return {
    ...data,
    start,
    rater: rater.map((each) => `r${each}`),
    time: random.shuffle(range(x.length)),
    far: x.map((own) => Math.round(1e6 * own)),
    score: signal.map((own) => own + normal(random)),
    answer: signal.map((own) => Math.min(5, Math.max(1, Math.round(3 + own + normal(random))))),
    passed: signal.map((own) => Number(random.chance(1 / (1 + Math.exp(-own))))),
    visits: signal.map((own) => poissonCount(random, Math.exp(own / 2))),
    stop: signal.map((own, row) => start[row] + Math.ceil(12 * Math.exp(-own) * gammaNoise(random, 1))),
  };
}

const fixed = (random: Random) => random.pick(['x + z', 'x * h', 'g + x + I(z^2)']);
const groups = [
  '(1 | site)',
  '(x | site)',
  '(x || site)',
  '(1 | site) + (1 | rater)',
  '(1 | rater/h)',
  '(x | site) + (1 | rater)',
];

const makers: Record<
  string,
  (
    random: Random,
    run: number,
  ) => { formula: string; family?: string; link?: string; lags?: number; isWeighted?: boolean }
> = {
  ordinal: (random, run) => ({
    formula: `answer ~ ${fixed(random)}`,
    family: 'ordinal',
    link: ['logit', 'probit', 'cloglog'][run % 3],
    isWeighted: run % 2 > 0,
  }),
  cox: (random, run) => ({
    formula: `Surv(${run % 3 ? '' : 'start, '}stop, trials > 9) ~ ${fixed(random)}${run % 4 > 1 ? ' + strata(rater)' : ''}`,
    isWeighted: run % 2 > 0,
  }),
  mixed: (random, run) =>
    run % 4 < 2
      ? { formula: `score ~ ${fixed(random)} + ${random.pick(groups)}`, family: 'gaussian', isWeighted: run % 2 > 0 }
      : {
          formula: `${run % 2 ? 'visits' : 'passed'} ~ ${fixed(random)} + ${random.pick(groups)}`,
          family: run % 2 ? 'poisson' : 'binomial',
        },
  series: (random, run) => ({
    formula: `${run % 2 ? 'visits' : 'score'} ~ ${fixed(random)}`,
    family: run % 2 ? 'poisson' : 'gaussian',
    lags: random.integer(0, 12),
  }),
};

const runs = 12 * Number(process.env.PROPERTY_RUNS ?? 1);
const jobs = Object.entries(makers).flatMap(([kind, make], at) =>
  times(runs, (run) => {
    const random = new Random(1e6 * at + run);
    return { kind, isWeighted: false, ...make(random, run), data: groupedTable(random) };
  }),
);
const answers = askR<Answer>('kinds.R', jobs);

test.each(jobs.map((job, at) => ({ ...job, expected: answers[at] })))(
  '$kind: $formula is what R gives',
  async ({ kind, data, formula, family, link, lags, isWeighted, expected }) => {
    const inTime = lags !== undefined && { time: 'time', se: `newey-west:${lags}` };
    const { report } = await fitData(data, { formula, family, link, weights: isWeighted ? 'w' : undefined, ...inTime });
    const { coefficients = [], statistics, thresholds, variances } = report;
    // lme4 finds its variances without derivatives, and glmer its errors by differences.
    const tolerance = kind === 'mixed' ? 1e-3 : 1e-6;
    const inErrors = (values: (number | null)[]) => values.map((value, at) => value! / expected.errors[at]);
    expect(report.fit?.converged).toBe(true);
    if (expected.logLikelihood.length)
      expectClose([statistics!.logLikelihood], expected.logLikelihood, 'likelihood', 1e-7);
    expectClose(
      inErrors(coefficients.map(({ estimate }) => estimate)),
      inErrors(expected.estimates),
      'estimates',
      tolerance,
    );
    expectClose(inErrors(coefficients.map(({ stdError }) => stdError)), inErrors(expected.errors), 'errors', tolerance);
    const others =
      thresholds?.map(({ estimate }) => estimate) ??
      variances?.map(({ sd }) => sd).sort((a, b) => a - b) ??
      (kind === 'cox' ? [statistics!.concordance] : []);
    expectClose(others, expected.others, 'thresholds, variances or concordance', tolerance);
    const ratios = report.terms!.map(({ statistic }) => statistic);
    if (expected.ratios.length) expectClose(ratios, expected.ratios, 'likelihood ratios', tolerance);
    if (expected.df.length)
      expectClose(
        coefficients.map(({ df }) => df),
        expected.df,
        'degrees of freedom',
        tolerance,
      );
  },
);

test('a mixed model is the same in any units', async () => {
  const data = groupedTable(new Random(1));
  const [near, far] = await Promise.all(
    ['round(1e6 * x) / 1e6', 'far'].map((code) =>
      fitData(data, { formula: `score ~ I(${code}) + (I(${code}) | site)` }),
    ),
  );
  expectClose(
    far.coefficients.map(({ statistic }) => statistic),
    near.coefficients.map(({ statistic }) => statistic),
    '',
    1e-5,
  );
});
