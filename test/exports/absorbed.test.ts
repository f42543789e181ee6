import { type Case, checkExports } from './check';
import { checkQueries } from './check-queries';
import { familyFile } from './family-models';
import { pick, quote, write } from './files';

type Choices = Case['model'];

const onlyR = /Only the export to R can absorb factors. Export to R, or put them before the bar/;
const refusals = { statsmodels: onlyR, sklearn: onlyR, sql: onlyR };

/** Workers 0 to 9 move among firms 0 to 2, and the others among firms 3 to 5. Worker 4 has no events. */
const panel = write(
  [
    'y',
    'x',
    'z',
    'total',
    'a',
    'won',
    'w',
    'n',
    'hours',
    'count',
    'failed',
    'worker',
    'the firm',
    'born',
    'city',
    'odd',
  ],
  ({ y, x, z, total, a, won, w, n, hours, count, firm, rooms }, index) => {
    const worker = index % 20;
    const own = [
      worker === 4 ? 0 : count,
      rooms,
      worker,
      `f${(firm % 3) + (worker < 10 ? 0 : 3)}`,
      1950 + ((7 * worker) % 31),
    ];
    const city = quote(pick(['Zürich', 'a | b', '', 'say "hi"', '..x'], rooms));
    return [y, x, z, total, a, won, w, n, hours, ...own, city, pick(['.[stop()]', 'plain', 'other'], firm)];
  },
);

function on(formula: string, choices: Choices = {}, more: Partial<Case> = {}): Case {
  const model = { formula, ...choices };
  return { title: JSON.stringify(model), file: panel, model, refusals, ...more };
}

const both = '| worker + `the firm`';
const twoWays = { se: 'cluster:worker', secondCluster: 'the firm' };

const absorbed = [
  on('y ~ x + a | worker', {}, { says: { r: 'y ~ x + a | worker' } }),
  on(`y ~ x + z ${both}`, {}, { says: { r: 'absorbed columns that are not independent' } }),
  on(`log(y) ~ ns(x, 2) + a * z + offset(hours / 9) ${both}`, { weights: 'w', se: 'hc1' }),
  on(`y ~ poly(x, 2) + a ${both}`, { coding: 'sum', frequency: 'n', se: 'cluster:worker' }),
  on(`y ~ x + z ${both}`, twoWays),
  on('y ~ x + z + a | worker', { se: 'cr3:worker' }),
  on('count ~ x + z | worker', { family: 'poisson', se: 'cr3:worker', weights: 'w' }),
  on('y ~ x + a | round(9 * z) + worker', { se: 'hc1' }, { says: { r: 'alone in its level' } }),
  on('y ~ x + a | round(9 * z) + worker', { se: 'cluster:worker' }),
  on(`y ~ x + born ${both}`, { se: 'cluster:city' }),
  on(`y ~ x + z + total + born + a ${both}`, { coding: 'one-hot' }),
  on('y ~ x + I(z > 3 | x < 0) | a:won + cut(hours, 3) + (n > 1)'),
  on('y ~ x + city | worker', { where: 'z > 0' }),
  on('y ~ x | city + a', { missing: 'level' }),
  on(`count ~ x + a + offset(log(hours)) ${both}`, { family: 'poisson' }),
  on(`count ~ x + z ${both}`, { family: 'quasi-poisson', weights: 'w' }),
  on(`count ~ x + z ${both}`, { family: 'poisson', ...twoWays }),
  on(`y ~ x + z ${both}`, { family: 'gamma', se: 'hc1' }),
  on('won ~ x + z | `the firm` + a', { link: 'probit' }),
  on('cbind(count, failed) ~ x + z | worker', { se: 'cluster:worker' }),
  on('y ~ x + C(odd):z + odd | worker', { coding: 'sum' }, { refusals: { ...refusals, r: /for code/ } }),
  on(
    'y ~ born | worker',
    {},
    {
      refusals: {
        r: /leaves fixest none/,
        statsmodels: /can absorb/,
        sklearn: /can absorb/,
        sql: /can absorb/,
      },
    },
  ),
];

const clustered = ['y', 'won', 'cbind(yes, no)', 'kind'].map((target) =>
  on(
    `${target} ~ x + z + total + b`,
    { se: 'cluster:firm', secondCluster: 'count', weights: target === 'y' ? 'w' : undefined },
    { file: familyFile, refusals: {} },
  ),
);

const firstRows = on('y ~ x + a', { read: { rows: 70 }, excluded: [{ line: 9 }] }, { file: familyFile, refusals: {} });

checkExports([...absorbed, ...clustered, firstRows]);
checkQueries(absorbed.slice(0, 1));
