import { checkSpark, type SparkCase } from './check-spark';
import { familyFile } from './family-models';
import { pick, quote, write } from './files';

type Choices = SparkCase['model'];

function on(formula: string, choices: Choices = {}, more: Partial<SparkCase> = {}): SparkCase {
  return { title: `${formula} ${JSON.stringify(choices)}`, file: familyFile, model: { formula, ...choices }, ...more };
}

const poisson = { family: 'poisson' };
const gamma = { family: 'gamma' };
const ridge = { kind: 'ridge' as const, alpha: 3 };
const net = { kind: 'elastic-net' as const, alpha: 0.03, l1Ratio: 0.4 };

const fits = [
  on('log(y) ~ x + size + a * b + offset(z / 9)', { weights: 'w', frequency: 'n' }),
  on('y ~ x + z + total + a + region', { coding: 'one-hot' }),
  on('y ~ x + size + a', { penalty: { ...ridge, standardize: true }, weights: 'w' }),
  on('y ~ 0 + x + z + a', { penalty: net }),
  on('y ~ x + z + b', { penalty: { kind: 'lasso', alpha: 0.02 } }),
  on('won ~ x + size + a', { coding: 'sum' }),
  on('won ~ x + z + a', { penalty: ridge, frequency: 'n' }),
  on('kind ~ x + size + b', { positive: 'dog', penalty: { ...net, standardize: true } }),
  on('cbind(yes, no) ~ x + a', { link: 'probit' }),
  on('count ~ x + a + offset(log(hours))', poisson),
  on('count ~ x + a + offset(log(hours))', { ...poisson, penalty: ridge, weights: 'w' }),
  on('amount ~ x + a', { ...gamma, penalty: ridge }),
  on('amount ~ x + a', { ...gamma, link: 'inverse' }),
];

const refusals = [
  on('kind ~ x', {}, { refusal: /not multinomial regression. Export to statsmodels, scikit-learn or R/ }),
  on('spread ~ x', { family: 'negative-binomial' }, { refusal: /not negative binomial/ }),
  on('count ~ x + z', { ...poisson, penalty: net }, { refusal: /no lasso or elastic net/ }),
  on('y ~ x', { penalty: { ...ridge, intercept: true } }, { refusal: /cannot penalise the intercept/ }),
  on('won ~ x + offset(z)', { penalty: ridge }, { refusal: /no offset/ }),
  on('y ~ x', { link: 'log' }, { refusal: /the log link/ }),
  on('y ~ x | firm', {}, { refusal: /Only the export to R can absorb/ }),
  on('y ~ 1', {}, { refusal: /needs a column/ }),
];

const two = (value: number): string => String(value).padStart(2, '0');
const hostile = ["it's", 'back\\slash\\', '${spark.app.name}', 'say "hi"', 'two\nlines', 'Zürich'];
const cells = write(
  [
    'y',
    'x',
    'z',
    'n',
    'a.b',
    'label',
    'price',
    'day',
    'time',
    'box',
    'g_p',
    'g_q',
    'g_r',
    'genres',
    'gap',
    quote('the `name`'),
  ],
  ({ y, x, z, n, a, b, size, rooms, firm, w }, index) => [
    ...[y, x, z, n, a, b],
    quote(`$${size.toLocaleString('en-US')}`),
    `${two(1 + 2 * firm)}.${two(rooms)}.${2019 + (index % 3)}`,
    `2021-03-${two(rooms)}T${two(6 * (firm % 4))}:15:00Z`,
    w > 1 ? 'Ticked' : '',
    ...[0, 1, 2].map((level) => Number(index % 3 === level)),
    pick(['Action|Comedy', 'Drama', 'Comedy | Drama', 'Action'], rooms),
    index % 9 ? firm : pick(['NA', '', '-999'], index / 9),
    quote(pick(hostile, size)),
  ],
);

const formulas = [
  on('y ~ ns(x, 3) + poly(z, 2) + bs(price, 4) + cut(gap, c(-1, 5, 20)) + round(z) + I(x %% 0.7) + pmax(log(n), 0.5)', {
    missing: 'level',
    columns: [{ name: 'gap', alsoNa: ['-999'] }],
  }),
  on("y ~ year(day) + quarter(day) + weekday(day) + hour(time) + ifelse(gap > 5 | x > 0, `a.b`, 'none') + C(n)", {
    where: "label == 'u' | z / n > 1",
  }),
  on('y ~ box + g + genres + `a.b` + Q("the `name`")', {
    read: { groups: [{ name: 'g', columns: ['g_p', 'g_q', 'g_r'] }] },
    columns: [
      { name: 'genres', type: 'tags' },
      { name: 'a.b', merge: [{ into: 'pq', levels: ['p', 'q'] }] },
    ],
  }),
].map((each) => ({ ...each, file: cells }));

const header = ['y', 'x', 'z', 'twice', 'a'];
const plain = write(header, ({ y, x, z, a }) => [y, x, z, 2 * x, a]);
const european = write(
  ['y', 'x', 'a'],
  ({ y, x }, index) => [
    ...[y, x].map((value) => String(value).replace('.', ',')),
    pick(['Zürich', '"a;b"', '5" €'], index),
  ],
  ';',
  '\r\n',
);
const more = (row: string): string[] => [plain, `${header.join()}\n${row}\n`];

const files = [
  on('y ~ x + a', { read: { skip: 2 }, excluded: [{ line: 9 }] }, { file: `A title\n\n${plain}1,2\n1,2,3,4,p,6\n` }),
  on(
    'y ~ x + a',
    { read: { encoding: 'windows-1252' } },
    { file: Buffer.from(european.replaceAll('€', '\x80'), 'latin1') },
  ),
  on('y ~ z + a', {}, { file: Buffer.from(`\ufeff${plain}`, 'utf16le') }),
  on(
    'y ~ x + z + a',
    { penalty: { ...ridge, standardize: true } },
    { file: plain, parts: [plain, write(header, ({ y, x, w, a }) => [y + w, 3 * x, w, 0, a])] },
  ),
  on(
    'y ~ x + a',
    {},
    { file: plain, parts: more('1,2,3,4,s'), stops: /a has the level 's', which Fullrank did not see/ },
  ),
  on('y ~ x + a', { read: { rows: 40 } }, { file: plain, parts: [plain] }),
  on('y ~ x + twice', {}, { file: plain, parts: more('1,2,3,5,p'), stops: /tell apart columns/ }),
  on(
    'y ~ x',
    {},
    { file: plain, parts: [plain, plain.replace('y,x', 'x,y')], stops: /header does not conform|FAILED_READ_FILE/ },
  ),
];

checkSpark([...fits, ...refusals, ...formulas, ...files]);
