import type { Report } from '../../src/core/report/report';
import { parquet, workbook } from '../engine/stored-files';
import { type Case, checkExports } from './check';
import { checkQueries } from './check-queries';
import { type Row, rows, write } from './files';

// Time, gaps, held-out rows, the kinds of model that only R has, and files that are no text.
type Choices = Case['model'];

const grades = ['Low', 'Medium', 'High'];
const day = (index: number) => new Date(Date.UTC(2021, 0, 4 + index)).toISOString().slice(0, 10);
const columns = [
  'y',
  'x',
  'z',
  'a',
  'won',
  'count',
  'n',
  'share',
  'firm',
  'grade',
  'months',
  'start',
  'gappy',
  'holes',
  'day',
  'shop',
  'period',
  'treated',
];
const cellsOf = ({ y, x, z, a, won, count, n, share, firm, rooms }: Row, index: number) => [
  Number((y + 2 * Math.sin(firm * firm) + x * Math.cos(3 * firm) + Math.cos(index % 6)).toFixed(3)),
  x,
  z,
  a,
  won,
  count + (firm % 3),
  n,
  share,
  firm,
  grades[Number(y > 9) + Number(y > 11.5)],
  rooms + Math.round(y),
  n,
  index % 7 ? z : '',
  index % 9 ? a : '',
  day(index),
  `s${index % 6}`,
  Math.floor(index / 6) + Number(index > 60),
  index % 2,
];
const plain = write(columns, cellsOf);
const titled = `Spring figures\n\n${plain}`;

const onlyR = (reason: RegExp) => ({ statsmodels: reason, sklearn: reason, sql: reason });

function on(formula: string, choices: Choices = {}, more: Partial<Case> = {}): Case {
  const model = { formula, ...choices };
  return {
    title: JSON.stringify(model) + (more.file ? ` in ${more.extension ?? 'a titled file'}` : ''),
    file: plain,
    model,
    ...more,
  };
}

const special = (formula: string, choices: Choices = {}, more: Partial<Case> = {}) =>
  on(formula, choices, { refusals: onlyR(/Only the export to R/), ...more });
const ordinal: typeof special = (formula, choices, more) => special(formula, { family: 'ordinal', ...choices }, more);
const lagged = (formula: string, choices: Choices) =>
  on(formula, choices, { refusals: onlyR(/has no (lag|lead|diff)|Only the export to R/), isTiedToRows: true });
const alongTime = (formula: string, choices: Choices) =>
  on(formula, choices, { refusals: { statsmodels: /no Newey-West errors/ } });
const panel = { time: 'period', unit: 'shop' };

const filled = [
  on('y ~ gappy + holes + x', { missing: 'fill' }),
  on('won ~ log(gappy + 9) * a', { missing: 'fill', testWhere: 'n > 2' }),
  on('y ~ gappy + a', { missing: 'fill', penalty: { kind: 'ridge', alpha: 2, standardize: true } }),
  on('y ~ pmin(x, quantile(x, 0.9)) + a', { testWhere: 'firm %% 3 == 0' }),
];

const sheetRows = rows
  .map(cellsOf)
  .map((cells) =>
    cells.map((cell, at) =>
      columns[at] === 'day' ? { serial: Date.parse(String(cell)) / 86_400_000 + 25_569 } : cell === '' ? null : cell,
    ),
  );
const stored = {
  xlsx: workbook({
    Notes: [['Made up']],
    Figures: [['Spring figures'], [], ...[columns, ...sheetRows].map((cells) => [null, ...cells])],
  }),
  parquet: parquet(
    Object.fromEntries(
      columns.map((name, at) => [
        name,
        rows.map(cellsOf).map(({ [at]: cell }) => (name === 'day' ? new Date(cell) : cell === '' ? null : cell)),
      ]),
    ),
    50,
  ),
};

const withIds = (first: bigint) =>
  parquet({
    ...Object.fromEntries((['y', 'x', 'n'] as const).map((name) => [name, rows.map((row) => row[name])])),
    id: rows.map(({ firm }) => first + BigInt(firm)),
  });

// New rows with times, where training had only dates. A trend rises by its slope times the days between them.
const moments = `"2021-01-04", "2021-01-04 18:00", "2021-01-05T06:00:00", "2021-01-05 12:00:00.0"`;
const gives = ({ coefficients = [] }: Report) => [0.75, 0.5, 0.25].map((days) => days * coefficients[1].estimate);
const inPython = { code: `pd.Series(fit.predict(pd.DataFrame({"day": [${moments}]}))).diff()[1:]`, gives };
const atTimesOfDay: Case['goesOn'] = {
  r: { code: `diff(predict(fit, data.frame(day = c(${moments}))))`, gives },
  statsmodels: inPython,
  sklearn: inPython,
};

checkExports([
  ...filled,
  alongTime('y ~ x + a', { time: 'day' }),
  alongTime('count ~ x + z', { time: 'day', se: 'newey-west:4', family: 'poisson' }),
  alongTime('y ~ x + a', { ...panel, se: 'newey-west:2' }),
  lagged('y ~ lag(x, 1:2) + diff(z) + lead(x) + lag(a)', { time: 'day', where: 'n > 0' }),
  lagged('diff(y) ~ lag(x) + z', panel),
  lagged('y ~ lag(x, 2) + z | shop', panel),
  on('y ~ i(n, treated, ref=2) + x | shop', {}, { refusals: onlyR(/Only the export to R/) }),
  on('y ~ i(a, ref="q") + x', {}, { refusals: onlyR(/has no i/) }),
  ordinal('grade ~ x + a'),
  ordinal('grade ~ ns(z, 2) + x', { link: 'probit', weights: 'n' }, { file: titled }),
  ordinal('n ~ x + a', { link: 'cloglog', se: 'cluster:firm' }),
  ordinal('grade ~ x + z', { frequency: 'n', se: 'hc1' }),
  special('Surv(months, won) ~ x + a'),
  special('Surv(months, count > 2) ~ x + z + strata(a)', { weights: 'share', se: 'classical' }),
  special('Surv(start, months, won) ~ x * treated', { se: 'cluster:firm' }, { isTiedToRows: true }),
  special('Surv(months, won) ~ x + a', { se: 'hc1' }, { file: titled }),
  special('y ~ x + a + (1 | firm)'),
  special('y ~ x + (x | firm) + (1 | shop)', { weights: 'share' }, { file: titled }),
  special('y ~ z + (x || firm) + (1 | shop:a)'),
  special('count ~ x + (1 | firm)', { family: 'poisson' }),
  special('count ~ I(1e6 * z) + I(x / 1e6) + a + offset(share) + (1 | firm)', { family: 'poisson' }, { file: titled }),
  special('won ~ I(2020 + n) + (1 | firm)'),
  special('count ~ 0 + day + poly(x, 2) + (1 | firm)', { family: 'poisson' }),
  special('y ~ I(1e9 + z) + x + (I(1e6 * x + 5e6) | firm)'),
  special('y ~ x + (1 | firm) + (0 + I(x / 1e6) | firm)'),
  ...Object.entries(stored).map(([extension, file]) =>
    on('y ~ gappy + holes + month(day) + firm', {}, { file, extension }),
  ),
  special('y ~ x + (1 | id)', {}, { file: withIds(10n ** 15n), extension: 'parquet', isTiedToRows: true }),
  on('y ~ x', { se: 'cluster:id', secondCluster: 'n' }, { file: withIds(10n ** 15n), extension: 'parquet' }),
  on('y ~ x', { se: 'cluster:id' }, { file: withIds(2n ** 60n), extension: 'parquet', refusals: { r: /as CSV/ } }),
  ...[plain, titled].map((file) => on('y ~ day', {}, { file, goesOn: atTimesOfDay })),
]);
checkQueries(filled);
