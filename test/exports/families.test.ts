import { type Case, checkExports } from './check';
import { checkQueries } from './check-queries';
import { familyFile, familyModels } from './family-models';

type Choices = Case['model'];

/** The table of docs/export.md. */
function refusalsOf({ family = '', link, penalty, formula = '', weights }: Choices): Case['refusals'] {
  const hasCorners = penalty?.kind === 'lasso' || penalty?.kind === 'elastic-net';
  const isLogistic = /^(quasi-)?binomial|multinomial/.test(family);
  const when = (isRefused: boolean): RegExp | undefined => (isRefused ? /Export to.* R\b/ : undefined);
  return {
    statsmodels: when(!!penalty || (family === 'multinomial' && !!weights)),
    sklearn: when(!!link || family === 'negative-binomial' || (isLogistic ? formula.includes('offset') : hasCorners)),
  };
}

function on(formula: string, choices: Choices, more: Partial<Case> = {}): Case {
  const model = { formula, ...choices };
  const warns = /non-integer (#successes|counts)|does not respect the domain/;
  return { title: JSON.stringify(model), file: familyFile, model, refusals: refusalsOf(model), warns, ...more };
}

const eachFamily = familyModels.flatMap(({ target, ...own }) => {
  const isPerClass = own.family === 'multinomial';
  const offset = isPerClass ? '' : ' + offset(hours / 1000)';
  return [
    on(`${target} ~ x + size + a`, own),
    on(`${target} ~ x + b${offset}`, { ...own, weights: 'w', frequency: 'n', se: 'cluster:firm' }),
    on(`${target} ~ x + z + total + b`, { ...own, se: isPerClass ? 'hc1' : 'hc3' }),
    on(`${target} ~ x + size + a`, { ...own, weights: 'w', penalty: { kind: 'ridge', alpha: 3, standardize: true } }),
    on(`${target} ~ x + z + a${offset}`, { ...own, penalty: { kind: 'elastic-net', alpha: 0.02, l1Ratio: 0.6 } }),
    on(`${target} ~ x + b`, { ...own, frequency: 'n', penalty: { kind: 'lasso', alpha: 0.01 } }),
  ];
});

const multinomial = { family: 'multinomial' };
const poissonLike = { says: { r: 'theta is infinite' }, refusals: {} };

const cases: Case[] = [
  ...eachFamily,
  on('rate ~ x + a', { family: 'binomial', weights: 'trials' }),
  on('rate ~ x + a', { family: 'binomial', se: 'hc1' }),
  on('amount ~ x + a', { family: 'poisson', se: 'hc1' }),
  on('cbind(yes, trials - yes) ~ x + a', { family: 'quasi-binomial', weights: 'hours' }),
  on('amount ~ x + a + offset(log(hours))', { family: 'gamma', penalty: { kind: 'ridge', intercept: true } }),
  on('round(y) ~ x + a', { family: 'negative-binomial' }, poissonLike),
  on(
    'spread ~ x + a',
    { family: 'negative-binomial' },
    { goesOn: { r: { code: 'fit$theta', gives: ({ statistics }) => [statistics?.theta ?? NaN] } } },
  ),
  on('kind ~ x + a', { positive: 'dog' }),
  on('grade ~ x + a', { family: 'binomial', positive: '1' }),
  on('grade ~ ns(x, 2) + b', { ...multinomial, se: 'cluster:firm', frequency: 'n' }),
  on('kind ~ x * b + region + a', { ...multinomial, columns: [{ name: 'kind', reference: 'owl' }] }),
  on('kind ~ 0 + x + b', { ...multinomial, coding: 'sum', weights: 'w', se: 'hc1' }),
  on('cut(y, 3) ~ z', multinomial),
  on('kind ~ 1', multinomial),
  on('grade ~ x + z + b', { ...multinomial, penalty: { kind: 'lasso', alpha: 0.005 } }),
  on('kind ~ x + a', { ...multinomial, penalty: { kind: 'ridge', alpha: 2, intercept: true } }),
  on('won ~ x + a', multinomial, { refusals: { sklearn: /two classes/ } }),
  on(
    'won ~ x + a',
    { ...multinomial, penalty: { kind: 'ridge' } },
    { refusals: { sklearn: /two classes/, statsmodels: /Export to R/ } },
  ),
];

checkExports(cases);
checkQueries(cases);
