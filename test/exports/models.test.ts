import { checkExports, type Case } from './check';
import { checkQueries } from './check-queries';
import { clean, write } from './files';

type Choices = Case['model'];

const targets: Record<string, string> = { gaussian: 'y', binomial: 'won', poisson: 'count' };
const families = ['gaussian', 'binomial', 'poisson'] as const;
const kinds = ['none', 'ridge', 'lasso', 'elastic-net'] as const;
const codings = ['treatment', 'one-hot', 'sum'] as const;

/** The table of docs/export.md. */
function refusalsOf({ family, penalty, formula = '' }: Choices): Case['refusals'] {
  const kind = penalty?.kind ?? 'none';
  const hasCorners = kind === 'lasso' || (kind === 'elastic-net' && penalty?.l1Ratio !== 0);
  const wayOut = /Export to|No other target/;
  const when = (isRefused: boolean | undefined): RegExp | undefined => (isRefused ? wayOut : undefined);
  return {
    statsmodels: when(hasCorners || (kind !== 'none' && family !== 'gaussian')),
    sklearn: when((family === 'poisson' && hasCorners) || (family === 'binomial' && formula.includes('offset'))),
  };
}

function onClean(family: string, terms: string, choices: Choices = {}, more: Partial<Case> = {}): Case {
  const model = { formula: `${targets[family]} ~ ${terms}`, family, ...choices };
  // R remarks on fractional weights in a logistic fit, and both languages on a logarithm of zero or less.
  const warns = /non-integer #successes|encountered in log|NaNs produced/;
  return { title: JSON.stringify(model), file: clean, model, refusals: refusalsOf(model), warns, ...more };
}

function everywhere(message: RegExp): Partial<Case> {
  return { refusals: { statsmodels: message, sklearn: message, r: message } };
}

const jackknifed = families.map((family) =>
  onClean(family, 'x + z + a', { se: 'cr3:firm', weights: 'n' }, { refusals: { statsmodels: /no jackknife errors/ } }),
);

const penalized = families.flatMap((family) =>
  kinds.flatMap((kind) => {
    const penalty = { kind, alpha: kind === 'ridge' ? 3 : 0.02, l1Ratio: 0.3 };
    const options = [
      onClean(family, 'x + z + a + offset(log(hours))', { penalty, weights: 'w', frequency: 'n' }),
      onClean(family, '0 + x + a', { penalty }),
    ];
    const penaltyOptions = [
      onClean(family, 'x + size + a + a:z', { penalty: { ...penalty, standardize: true }, weights: 'w' }),
      onClean(family, 'x + z + a', { penalty: { ...penalty, intercept: true } }),
      onClean(family, 'x + z + b', { penalty: { kind, alpha: 'cv' } }),
    ];
    const coded = codings.map((coding) => onClean(family, 'x + z + a * b', { penalty, coding }));
    return [...coded, ...options, ...(kind === 'none' ? [] : penaltyOptions)];
  }),
);

const errors = families.flatMap((family) =>
  (['hc1', 'hc3', 'cluster:firm', 'cluster:b'] as const).flatMap((se) => [
    onClean(family, 'x + a', { se }),
    onClean(family, 'x + z + total + hours + a', { se, weights: 'w', frequency: 'n' }),
  ]),
);

const cases: Case[] = [
  ...jackknifed,
  ...penalized,
  ...errors,
  ...families.flatMap((family) => [
    onClean(family, 'x + a', { penalty: { kind: 'elastic-net', alpha: 0.1, l1Ratio: 0 }, weights: 'w' }),
    onClean(family, 'x + a', { frequency: 'share' }, { lacksErrors: true }),
    onClean(family, 'size + I(size ** 2) + a + region'),
    onClean(family, '1'),
    // Ties among the levels of a factor, which move the intercept too.
    ...['x + b', 'x + region', 'z + b + region'].map((terms) =>
      onClean(family, terms, { penalty: { kind: 'lasso', alpha: 0.004 } }),
    ),
    onClean(family, 'x + I(0 * z)'),
    onClean(family, 'x + I(x) + b + region + C(pmin(n, 1))', { penalty: { kind: 'lasso', alpha: 0.002 } }),
  ]),
  ...codings.flatMap((coding) =>
    ['a:b', 'a + a:b', 'a:x', '0 + a + b', 'x:a:z + b:C(n)', '0 + x + a + region'].map((terms) =>
      onClean('gaussian', terms, { coding, columns: [{ name: 'a', reference: 'q' }] }),
    ),
  ),
  onClean('gaussian', 'x + a * b', { coding: 'one-hot', omit: ['a[q]', 'a[p]:b[v]', 'Intercept'] }),
  onClean('gaussian', 'log(z) + sqrt(abs(x)) + I(-x ** 2 / (1 + hours) - 2 ** -I(x + 1)) + pmax(x, z, 2) + log(n)'),
  onClean('gaussian', 'C(pmin(rooms, 6)) + C(log(n)) + exp(x) + log1p(w) + log2(hours) + np.log10(size)'),
  onClean('gaussian', 'x', { formula: 'log(y) ~ x + offset(z) + offset(hours / 2)' }),
  onClean('gaussian', 'x', { formula: 'won ~ x + C(a)' }),
  onClean('gaussian', 'x + a', { solver: 'gradient-descent' }),
  onClean('gaussian', 'x + a', { solver: 'normal-equation', penalty: { kind: 'ridge', alpha: 0 }, coding: 'sum' }),
  onClean('gaussian', 'x + size + a', { penalty: { kind: 'ridge' } }),
  onClean('gaussian', 'x + size + a', { penalty: { kind: 'lasso', alpha: 0.05 } }),
  onClean('gaussian', 'x + z', { penalty: { kind: 'lasso', alpha: 100 } }),
  onClean('binomial', 'x + a', { positive: 'no' }),
  onClean('binomial', 'x', { formula: 'pmin(count, 1) ~ x + a' }),
  onClean('binomial', 'x + size + a', { penalty: { kind: 'ridge' } }),
  onClean(
    'binomial',
    'x + size',
    { penalty: { kind: 'lasso', alpha: 0.02 } },
    { refusals: { statsmodels: /Export to R or PySpark, or/, sklearn: /Export to R or PySpark, or standardise/ } },
  ),
  onClean(
    'gaussian',
    'x',
    { penalty: { kind: 'lasso', alpha: 0.02 } },
    { refusals: { statsmodels: /Export to scikit-learn, R or PySpark, or/ } },
  ),
  onClean('binomial', 'x', { formula: 'region ~ a' }, everywhere(/separation.*ridge/)),
  {
    title: 'a design too wide to hold',
    file: `y,id\n${Array.from({ length: 10_004 }, (_, row) => `${row % 7},k${row >> 1}\n`).join('')}`,
    model: { formula: 'y ~ id' },
    ...everywhere(/5,002 columns.*Pool rare levels/),
  },
  {
    title: 'more columns than rows',
    file: write(['y', 'x', 'id'], ({ y, x }, index) => [y, x, `k${index}`]),
    model: { formula: 'y ~ x + id' },
  },
];

checkExports(cases);
checkQueries(cases);
