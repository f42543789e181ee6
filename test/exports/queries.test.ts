// SQL on rows that training did not have. The other files run it on the rows of their own cases.
import { checkQueries, type QueryCase } from './check-queries';
import { pick, quote, write } from './files';

const header = ['y', 'x', 'z', 'total', 'a', 'b', 'region', 'n', 'genres', 'won', 'kind', 'day'];
const file = write(header, ({ y, x, z, total, a, b, region, n, won, rooms, firm }) => [
  ...[y, x, z, total, a, b, region, n],
  pick(['Action|Comedy', 'Drama', 'Comedy', 'Drama|Action'], rooms),
  won,
  pick(['owl', 'cat', "it's"], firm),
  `2020-0${1 + (rooms % 3)}-1${n}`,
]);

/** Beyond the range of training, with gaps, new levels and broken relations. */
const fresh = write(header, ({ y, x, z, total, a, b, region, n, won, rooms }, index) => [
  y,
  index % 13 ? 4 * x : pick(['NA', '', 'oops', '10-20', '1.2.3', '2020-01-01', '5e', '--5'], index),
  z,
  index % 3 ? 4 * x + z : total,
  index % 7 ? a : pick(['s', '', 'NA', 'P'], index),
  b,
  index % 5 ? region : 'north',
  index % 11 ? n : 9,
  pick(['Comedy | Drama', 'Western|Drama', 'Drama|Drama', '', 'Act', 'Action'], rooms),
  won,
  'owl',
  pick(['2020-02-29', '1969-12-31', '2100-03-01', '2000-01-15', '2024-07-04', 'unknown'], index),
]);

function on(formula: string, choices: QueryCase['model'] = {}, more: Partial<QueryCase> = {}): QueryCase {
  return {
    title: `${formula} ${JSON.stringify([choices, more.options])}`,
    file,
    on: fresh,
    model: { formula, ...choices },
    ...more,
  };
}

const tags = [{ name: 'genres', type: 'tags' as const }];
const hostile = ["'); DROP TABLE data; --", 'two\nlines', 'back\\', '"', '/*'];
const names = ['y', 'x" FROM data; --\nx', "it's ?"];

checkQueries([
  ...(['missing', 'zeros'] as const).flatMap((unseen) => [
    on('y ~ x * a + C(n)', {}, { options: { unseen } }),
    on('y ~ x + a * b', { coding: 'sum' }, { options: { unseen } }),
    on('y ~ x + a + b', { coding: 'one-hot' }, { options: { unseen } }),
    on('won ~ x + a + region', { penalty: { kind: 'lasso', alpha: 0.05 } }, { options: { unseen } }),
    on('y ~ a + month(day) + genres', { missing: 'level', columns: tags }, { options: { unseen } }),
    on('kind ~ x + a + genres', { columns: tags }, { options: { unseen } }),
  ]),
  on('y ~ x + a', {}, { options: { unseen: 'error' }, stops: /lacked this level of a: |overflow/ }),
  on('y ~ x + b', {}, { options: { unseen: 'error' } }),
  on('y ~ x + z + total + a + region'),
  on('y ~ ns(x, 4) + bs(z, 5) + day + weekday(day)'),
  on('y ~ bs(x, 5) + poly(z, 6) + log(x + 4) + sqrt(x + 3) + I(z / (n - 9))'),
  on("y ~ factor(a, levels=c('r', 'q', 'p')) + is.na(x) + cut(z, c(1, 3, 9)) + I(z %% 0.1) + ifelse(n > 0, log(n), 0)"),
  on('won ~ I(8 * x) + b', { link: 'probit' }),
  on('won ~ I(900 * x) + exp(-200 * abs(z)) + log2(abs(x) + 1) + I(z %% (n + 0.1))'),
  {
    title: 'a category held as DECIMAL, and 0 and 1 as BOOLEAN',
    file: write(['y', 'size', 'flag', 'arm'], ({ y, n, won, rooms }) => [y, n / 2, won, rooms % 2]),
    model: {
      formula: 'y ~ size + flag + arm',
      columns: [
        { name: 'size', type: 'category' },
        { name: 'arm', type: 'category' },
      ],
    },
    types: { size: 'DECIMAL(6, 2)', flag: 'BOOLEAN', arm: 'BOOLEAN' },
  },
  {
    title: 'times in UTC, in a database that has another zone',
    file: write(['y', 'at'], ({ y }, index) => [
      y,
      `${pick(['2020-12-31', '2021-01-01', '2020-02-29', '2021-03-01'], index)}T${pick(['23', '01', '12'], index)}:30:00Z`,
    ]),
    model: { formula: 'y ~ at + year(at) + month(at) + weekday(at) + hour(at)', penalty: { kind: 'ridge' } },
  },
  {
    ...on('y ~ day + month(day) + weekday(day) + I(day >= "2020-02-12")', { penalty: { kind: 'ridge' } }),
    title: 'a time of day where training had only dates, and a leap day that is none',
    on: write(['day'], (_, index) => [
      pick(
        ['2020-01-31 23:30', '2020-02-11T06:15:30Z', '2020-03-02 25:00', '2021-02-29', '2100-02-29', '2000-02-29'],
        index,
      ),
    ]),
  },
  {
    title: 'times with a space before their offset',
    file: write(['y', 'at'], ({ y }, index) => [y, `2024-01-1${index % 9} 2${index % 4}:00:00 -0500`]),
    model: { formula: 'y ~ at + hour(at)' },
  },
  on('y ~ x + z', { omit: ['x'] }, { options: { table: 'my "rows"' } }),
  {
    title: 'hostile names and levels',
    file: write(names.map(quote), ({ y, x }, index) => [y, x, quote(pick(hostile, index))]),
    model: { formula: `y ~ \`${names[1]}\` * \`${names[2]}\`` },
  },
  {
    title: 'names that differ only in case',
    file: write(['y', 'x', 'X'], ({ y, x, z }) => [y, x, z]),
    model: { formula: 'y ~ X' },
    refusals: { sql: /cannot tell X from x/ },
  },
]);
