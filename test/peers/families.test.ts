import { expect, test } from 'vitest';
import { outcomeTable } from '../core/oracle/outcomes';
import { Random, times } from '../core/oracle/random';
import { expectClose, fitData } from '../core/oracle/run';
import { askR } from './r';

interface Answer {
  estimates: number[];
  errors: number[];
  deviance: number;
  logLikelihood: number | null;
  theta: number | null;
  ratio: number;
}

const kinds = [
  ['binomial', 'event', ['logit', 'probit', 'cloglog']],
  ['binomial', 'cbind(wins, trials - wins)', ['logit', 'probit', 'cloglog', 'log']],
  ['quasi-binomial', 'cbind(wins, trials - wins)', ['logit', 'probit']],
  ['quasi-binomial', 'I(wins / trials)', ['logit', 'log']],
  ['poisson', 'count', ['log', 'identity']],
  ['quasi-poisson', 'amount', ['log', 'identity']],
  ['negative-binomial', 'count', ['log', 'identity']],
  ['gamma', 'amount', ['log', 'inverse', 'identity']],
  ['gaussian', 'amount', ['log', 'inverse']],
  ['multinomial', 'kind', ['logit']],
] as const;

const runs = 4 * Number(process.env.PROPERTY_RUNS ?? 1);
const jobs = kinds.flatMap(([family, target, links], kind) =>
  links.flatMap((link, at) =>
    times(runs, (run) => {
      const random = new Random(1e6 * kind + 1e4 * at + run);
      const isMultinomial = family === 'multinomial';
      const offset = link === 'log' && !target.includes('wins') && random.chance(0.5) ? ' + offset(log(exposure))' : '';
      return {
        family,
        link,
        data: outcomeTable(random),
        formula: `${target} ~ g + ${random.pick(['x', 'x + z', 'x * h', 'z + I(x^2)'])}${offset}`,
        isWeighted: random.chance(0.4),
        se: ['classical', 'hc1', 'cluster:site', isMultinomial || run % 8 === 3 ? 'classical' : 'hc3'][run % 4],
      };
    }),
  ),
);
const answers = askR<Answer>('families.R', jobs);

test.each(jobs.map((job, at) => ({ ...job, expected: answers[at] })))(
  '$family, $link link, $se errors: $formula is what R gives',
  async ({ data, formula, family, link, se, isWeighted, expected }) => {
    const { report } = await fitData(data, { formula, family, link, se, weights: isWeighted ? 'w' : undefined });
    const { coefficients = [], statistics, terms = [] } = report;
    // multinom stops where BFGS does, a few digits short of the others.
    const tolerance = family === 'multinomial' ? 1e-4 : 1e-6;
    expect(report.fit?.converged).toBe(true);
    expectClose(
      coefficients.map(({ estimate }, at) => estimate / expected.errors[at]),
      expected.estimates.map((estimate, at) => estimate / expected.errors[at]),
      'estimates',
      tolerance,
    );
    expectClose(
      coefficients.map(({ stdError }, at) => stdError! / expected.errors[at]),
      expected.errors.map(() => 1),
      'errors',
      tolerance,
    );
    expectClose([statistics!.deviance / expected.deviance], [1], 'deviance', tolerance);
    expectClose(
      [statistics?.logLikelihood ?? 0, statistics?.theta ?? 0],
      [expected.logLikelihood ?? 0, expected.theta ?? 0],
      'likelihood and θ',
      tolerance,
    );
    if (se === 'classical') expectClose([terms[0].statistic!], [expected.ratio], 'the test of g', 1e-5);
  },
);
