import { describe, expect, test } from 'vitest';
import { coefficientMeaning } from '../../../src/core/findings/meaning';
import { Random, times } from '../oracle/random';
import { expectClose, fitData, noticeCodes, paths, refused, tryFit } from '../oracle/run';

const random = new Random(3);
const firm = times(120, (row) => `f${row % 30}`);
const x = times(120, () => random.integer(0, 99));
const y = x.map((value, row) => value / 10 + (row % 30) / 7 + random.next());
const noticeOf = ({ notices }, wanted) => notices.find(({ code }) => code === wanted);
const withErrors = ({ coefficients }) =>
  coefficients.filter(({ stdError }) => stdError !== null).map(({ name }) => name);

describe.each(paths)('clustered errors, $path,', ({ eliminateAbove }) => {
  const fit = async (formula, more = {}) =>
    (await fitData({ y, x, firm, ...more }, { formula, se: 'cluster:firm' }, eliminateAbove)).report;

  test('are withheld for the clusters themselves, and kept for the slope', async () => {
    const report = await fit('y ~ x + firm');
    expect(withErrors(report)).toEqual(['x']);
    expect(report.terms.map(({ pValue }) => pValue === null)).toEqual([false, true]);
    expect(noticeOf(report, 'errors-withheld')).toMatchObject({ count: 30, sources: ['firm'] });
  });

  test.each([
    ['of a level in one cluster', ['b', 'c', 'a'], ['Intercept', 'g[T.c]']],
    ['against a reference in one cluster', ['a', 'b', 'c'], []],
  ])('are withheld for the estimate %s', async (_, [lone, ...others], expected) => {
    const g = firm.map((name, row) => (name === 'f0' ? lone : others[row % 2]));
    expect(withErrors(await fit('y ~ g', { g }))).toEqual(expected);
  });

  test.each([0, 1])('are withheld for a number that is %d in one cluster alone', async (value) => {
    const treated = firm.map((name) => (name === 'f0' ? value : 1 - value));
    expect(withErrors(await fit('y ~ x + treated', { treated }))).toEqual(value ? ['Intercept', 'x'] : ['x']);
  });
});

test.each([
  [19, true],
  [20, false],
])('%d clusters are few: %s', async (count, isFew) => {
  const { report } = await fitData(
    { y, x, c: x.map((_, row) => `c${row % count}`) },
    { formula: 'y ~ x', se: 'cluster:c' },
  );
  expect(noticeCodes(report).includes('few-clusters')).toBe(isFew);
});

describe('overdispersion', () => {
  const choices = { formula: 'n ~ 1', family: 'poisson' };
  test("is Pearson's χ² over its degrees of freedom, and robust errors end the notice", async () => {
    const data = { n: times(20, (row) => (row % 2 ? 2 : 18)) };
    const { report } = await fitData(data, choices);
    expect(report.statistics.dispersion).toBeCloseTo((20 * 64) / 10 / 19, 9);
    const { patch } = noticeOf(report, 'overdispersion').fixes.at(-1);
    expect(noticeCodes((await fitData(data, { ...choices, ...patch })).report)).toEqual([]);
  });

  test('is not said of a ratio that chance explains', async () => {
    const { report } = await fitData({ n: [6, 14, 7, 13] }, choices);
    expect([report.statistics.dispersion > 1.5, noticeCodes(report)]).toEqual([true, []]);
  });
});

describe('separation', () => {
  const other = times(120, () => random.integer(0, 99));
  const noise = times(120, () => random.pick(['p', 'q', 'r']));
  test.each([
    [['leak'], x.map((value) => Number(value > 49.5)), x.map((value) => (value > 49.5 ? 'yes' : 'no'))],
    [['other', 'x'], x.map((value, row) => Number(value > other[row] + 0.5)), noise.toReversed()],
  ])('blames %j alone', async (sources, won, leak) => {
    const data = { won, x: sources.includes('x') ? x : y.toReversed(), other, noise, leak };
    const { report } = await fitData(data, { formula: 'won ~ .' });
    expect(noticeOf(report, 'separation').sources.toSorted()).toEqual(sources);
  });
});

test.each([
  ['yes', 'no'],
  [1, 0],
])('the class %s lost to gaps is blamed on the gappy column', async (lost, left) => {
  const data = { won: [lost, left, left, lost, left], age: [1, 2, 3, 4, ''], called: ['', 5, 7, '', 9] };
  const { message, fixes } = refused(await tryFit(data, { formula: 'won ~ age + called' }));
  expect([message, fixes[0].title]).toEqual([expect.stringContaining('called is missing in 2'), 'Remove called']);
});

test('an odds ratio has its own interval', async () => {
  const { report } = await fitData({ yes: [...'0110111'], group: [...'aaabbbb'] }, { formula: 'yes ~ group' });
  const margin = Math.exp(1.959963984540054 * Math.sqrt(1 + 1 / 2 + 1 + 1 / 3));
  const { ratioLow, ratioHigh } = report.coefficients[1];
  expectClose([ratioLow, ratioHigh], [1.5 / margin, 1.5 * margin]);
});

test('the coefficient of x beside its square is not given as an effect', async () => {
  const { design, fit, report } = await fitData({ y, x }, { formula: 'y ~ x + I(x^2)' });
  expect(coefficientMeaning(design, fit, report.coefficients, 1)).toMatch(/cannot be read alone.*I\(x/);
});
