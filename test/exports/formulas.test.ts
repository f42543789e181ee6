// Every operator and transform, and the choice of rows.
import { checkExports, type Case } from './check';
import { checkQueries } from './check-queries';
import { pick, quote, write } from './files';

const two = (value: number): string => String(value).padStart(2, '0');
const file = write(
  ['y', 'x', 'z', 'size', 'rooms', 'n', 'w', 'count', 'a', 'b', 'won', 'gap', 'holes', 'flag', 'day', 'time', 'code'],
  ({ y, x, z, size, rooms, n, w, count, a, b, won, firm }, index) => [
    ...[y, x, z, size, rooms, n, w, count, a, b, won],
    index % 9 ? firm : '',
    index % 7 ? pick(['p', 'q', "it's"], firm) : '',
    index % 11 ? pick(['True', 'False'], firm) : '',
    index % 17 ? `${2019 + (index % 3)}-${two(rooms)}-${two(1 + 2 * firm)}` : '',
    `2021-03-${two(rooms)} ${two(6 * (firm % 4))}:${two(15 * (n % 4))}`,
    pick(['01', '02', '10'], firm),
  ],
);

function on(formula: string, choices: Case['model'] = {}, more: Partial<Case> = {}): Case {
  const warns = /encountered in|NaNs produced|beyond boundary knots/;
  return { title: `${formula} ${JSON.stringify(choices)}`, file, model: { formula, ...choices }, warns, ...more };
}

const ridge = { kind: 'ridge' as const, alpha: 2 };

const arithmetic = [
  on('y ~ log(size, 10) + log(rooms, base=3) + log(z + 2, 2) + sin(2 * pi * rooms / 12) + cos(x) + asin(w / 3)'),
  on('y ~ round(z) + round(x, 2) + round(size, -4) + floor(x) + ceiling(w) + sign(x) + power(rooms, -1)'),
  on('y ~ I(rooms %% 3) + I(-x %% 2) + I(2 * rooms %/% 4) + I(size %/% n) + I(x - (z - w)) + I(x / (w + 1) / 2)'),
  on('y ~ I(abs(size) ** 4 / 1e20) + I(pmax(size, rooms) * size / 1e10) + I((-x) ** 2) + I(2 ** -n)'),
  on(
    'y ~ scale(x) + center(z) + standardize(size) + I(scale(w) ** 2) + scale(n, center=FALSE, scale=2)',
    {},
    { says: { r: 'y ~ scale(x) +' } },
  ),
  on('y ~ I(x - mean(x)) + I(z > median(z)) + I(w / sd(w)) + offset(mean(n))', { where: 'rooms > 2' }),
  on('y ~ log(x - mean(x) + 1) + gap'),
  on('y ~ sqrt(x - mean(x) + 0.1)', { where: 'x < 0.5' }),
];

const conditions = [
  on("y ~ I(x > 0) + (gap <= 5) + I(a == 'q') + I('u' != b) + I(x * (z >= 3))"),
  on("y ~ I(gap > 5 & x > 0) + I(gap > 8 | holes == 'p') + I(!(z < 3)) + I(not flag)"),
  on(
    "y ~ I(holes %in% c('p', \"it's\")) + I(gap in [1, 2, 3]) + I(rooms not in [2, 5]) + is.na(gap) + is.na(holes) + is.na(day)",
  ),
  on("y ~ I(a == holes) + I(code == '01') + I(code > 5) + I(flag == 'True') + I(C(n) == '3') + I(n & x > 0)"),
  on('y ~ I(flag * x) + as.numeric(flag) + C(z > 3) * x + I((x > 0) + (w > 1)) + is.na(C(log(n)))'),
  on('y ~ a + b:I(x > 0)', { coding: 'sum' }),
  on("y ~ ifelse(gap > 5, x, 0) + np.where(a == 'p', 'first', b) + ifelse(TRUE, z, 1)"),
  on('y ~ a + ifelse(x > 0, a, holes) + ifelse(z > 1, w, NA)'),
  on("y ~ ifelse(x > 1, NA, ifelse(z > 3, 'high', 'low')) + ifelse(w > 1, C(n), 'none')", { missing: 'level' }),
];

const curves = [
  on(
    'log(y) ~ ns(size, 3) + a',
    {},
    {
      says: { r: 'lm(log(y) ~ ns(size, 3) + a, data = data', statsmodels: 'smf.ols(', sklearn: 'OneHotEncoder(' },
      goesOn: { r: { code: 'anova(fit)$Df[1:2]', gives: () => [3, 2] } },
    },
  ),
  on('y ~ poly(x, 3) + bs(z, df=5) + ns(gap, 1) + poly(rooms, 2, raw=TRUE)', { where: 'abs(x) < 1.5' }),
  on('y ~ poly(x, 7) + ns(z, 7) + bs(w, degree=1, knots=c(1, 2)) + ns(n, 2, Boundary.knots=c(1, 3))'),
  on('y ~ 0 + ns(x, 4, intercept=TRUE) + bs(z, 2, degree=2)'),
  on('y ~ 0 + bs(x, 5, intercept=TRUE) + ns(pmax(z, 3), 4)'),
  on('y ~ ns(x, 3) + poly(z, 2) + scale(w)', { frequency: 'n' }),
  on('y ~ ns(x, 2) * a + poly(z, 2):b + ns(day, 2)'),
  on('y ~ ns(x, 3) + poly(z, 2) + I(poly(w, 2))', { omit: ['ns(x, 3)[2]'] }),
  on('y ~ ns(x, 2) + ns(I(x), 2) + z + poly(z, 2)'),
  on('y ~ ns(x, 3) + poly(scale(z), 2) + a', { penalty: { ...ridge, standardize: true } }),
  on('won ~ ns(x, 2) + poly(z, 2)'),
];

const categories = [
  on("y ~ cut(x, 3) + qcut(z, 4) + cut(rooms, c(0, 3, 6, Inf), labels=c('end', 'middle', 'end'))"),
  on('y ~ cut(rooms, c(2, 5, 9), include.lowest=TRUE) + cut(n, c(0, 2, 4), right=FALSE, include.lowest=TRUE)'),
  on('y ~ cut(gap, c(0, 4, 8, 50, 60), right=FALSE) * x', { missing: 'level' }),
  on("y ~ cut(day, c('2019-01-01', '2020-06-01', '2022-01-01')) + relevel(cut(x, c(-9, 0, 9)), ref='(0,9]')"),
  on("y ~ relevel(a, ref='q') * C(b, Sum) + C(n, Treatment(2)) + x"),
  on("y ~ C(a, Treatment('r')) + b + C(qcut(x, 3), Treatment)", { coding: 'sum' }),
  on(
    "y ~ factor(a, levels=c('r', 'p')) + factor(n, levels=c(3, 1, 2), labels=c('c', 'ab', 'ab')) + factor(b, levels=c('v', 'u'))",
  ),
  on("y ~ C(a, Sum) + relevel(b, ref='v') + x", { penalty: ridge }),
  on('y ~ a / x + b %in% a'),
];

const dates = [
  on('y ~ year(day) + month(day) + weekday(day) + hour(time)'),
  on('y ~ quarter(day) * x + C(year(day)) + as.numeric(month(day)) + as.Date(time)', { missing: 'level' }),
  on(
    "y ~ I(day >= '2020-06-01') + I(month(day) %in% 6:8) + I(weekday(day) == 'Sun') + I(hour(time) > 6) + I(day - as.Date('2020-01-01'))",
  ),
  on(
    "y ~ I(time > '2021-03-05 06:10') + I(quarter(day) %in% c('Q1', 'Q4')) + relevel(weekday(time), ref='Wed') + ifelse(x > 0, quarter(day), 'none')",
  ),
];

const collisions = write(
  ['y', 'ns', 'cut', 'compare', 'np', 'pi', 'data', 'values', 'month', 'days', 'C'],
  ({ y, x, z, w, n, a, b, hours, rooms, size, share }) => [
    y,
    x,
    z,
    w,
    n,
    a,
    b,
    hours,
    `2021-${two(rooms)}-01`,
    size,
    share,
  ],
);

const names = [
  {
    ...on(
      "y ~ ns(ns, 2) + cut(cut, 3) + I(compare > 1) + log(np + 1) + I(pi == 'p') + data + bs(values, 3) + quarter(month) + I(days * np.pi) + poly(C, 2)",
      { where: 'np != 2' },
    ),
    file: collisions,
  },
  {
    ...on('`the y` ~ ns(`é x`, 2) + I(`a"b` == \'Zürich\') + ifelse(`é x` > 0, `a"b`, \'"); stop("run\')', {
      where: "`a\"b` != '$x'",
    }),
    file: write(['the y', 'é x', quote('a"b')], ({ y, x, firm }) => [y, x, pick(['Zürich', '$x', '{b}', '%s'], firm)]),
  },
];

const targets = [
  on('100 / y ~ x'),
  on('scale(y) ~ x + a'),
  on("a != 'p' ~ x + z"),
  on('gap > 5 ~ x', { family: 'binomial' }),
  on('y > 10 ~ z', { family: 'gaussian' }),
  on("ifelse(y > 10, 'high', 'low') ~ z"),
  on('cut(y, 2) ~ z'),
];

const rows = [
  on(
    'y ~ x + a',
    { where: "a != 'p' & (z > 2 | gap == 3)" },
    { says: { r: 'subset(data, a != "p" & (z > 2 | gap == 3))', statsmodels: '(data["a"] != "p") & (' } },
  ),
  on('y ~ x', { where: "holes != 'p' and not gap > 9" }),
  on('y ~ x', { where: 'flag' }),
  on('y ~ x + b', { where: "day >= '2020-01-01' & z > mean(z) | code %in% c('01')" }),
  on('y ~ x + gap', { excluded: [{ line: 2 }, { line: 5 }, { line: 121 }] }),
  on('count ~ ns(x, 2) + a', {
    family: 'poisson',
    where: 'rooms != 3',
    excluded: [{ line: 9 }],
    weights: 'w',
    se: 'hc1',
  }),
  {
    ...on('y ~ x + a', { excluded: [{ line: 9 }], where: 'z > 1' }),
    title: 'a line left out below blank and ragged ones',
    file: file.replace(/\n(.*\n.*\n)/, '\n\n$1a,b\n'),
  },
];

const onStep = (x: number): string => write(['y', 'x'], ({ y, rooms }, index) => [y, index ? rooms : x]);

const guards = [
  ...['floor(x)', 'cut(x, c(0, 4, 20), right=FALSE)', 'I(2 * x >= 8)'].map((term) =>
    on(`y ~ ${term}`, {}, { file: onStep(4), changedTo: onStep(3.9999999999) }),
  ),
  on(
    'y ~ x',
    { excluded: [{ line: 3 }], where: 'x < 50' },
    { file: onStep(4), changedTo: onStep(4).replace('\n', '\n1,99\n') },
  ),
];

const cases: Case[] = [
  ...arithmetic,
  ...conditions,
  ...curves,
  ...categories,
  ...dates,
  ...names,
  ...targets,
  ...rows,
  ...guards,
];

checkExports(cases);
checkQueries(cases.filter(({ changedTo, title }) => !changedTo && !title.includes('ragged')));
