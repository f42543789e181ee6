import { describe, expect, test } from 'vitest';
import type { Choices, Data } from '../oracle/data';
import { Random, times } from '../oracle/random';
import { checkData, fitData, noticeCodes, pickRows, scanData } from '../oracle/run';

const random = new Random(7);
const draw = (most: number): number[] => times(40, () => random.integer(0, most));
const casual = draw(90);
const registered = draw(900);
const celsius = draw(35);
const data: Data = {
  y: draw(99),
  casual,
  registered,
  cnt: casual.map((count, row) => count + registered[row]),
  celsius,
  fahrenheit: celsius.map((degrees) => (32 + 1.8 * degrees).toFixed(1)),
  country: times(40, (row) => ['Chile', 'Peru', 'Japan', 'Laos'][row % 4]),
  continent: times(40, (row) => (row % 4 < 2 ? 'Americas' : 'Asia')),
  species: times(40, (row) => (row % 3 ? 'Adelie' : 'Gentoo')),
  island: times(40, (row) => (row % 3 === 1 ? 'Dream' : 'Biscoe')),
  year: times(40, () => 2020),
  day: times(40, (row) => row),
  date: times(40, (row) => new Date(Date.UTC(1970, 0, 11 + row)).toISOString().slice(0, 10)),
};

function select(names: string, gaps: Record<string, (row: number) => boolean> = {}): Data {
  return Object.fromEntries(
    names.split(' ').map((name) => [name, data[name].map((cell, row) => (gaps[name]?.(row) ? '' : cell))]),
  );
}

test.each<[string, Choices, string, string, string]>([
  ['casual + year', {}, 'constant', 'year is always 2020', 'Remove year'],
  ['species * island', {}, 'empty-cell', 'species:island: no Gentoo on Dream', 'Omit the empty cells'],
  ['country', { coding: 'one-hot' }, 'dummy-trap', 'country: 4 indicators sum to Intercept', 'Drop one level'],
  ['celsius + fahrenheit', {}, 'equivalent', 'fahrenheit = 32 + 1.8 × celsius', 'Remove fahrenheit'],
  ['continent + country', {}, 'nested', 'country determines continent', 'Remove continent'],
  ['cnt + casual + registered', {}, 'combination', 'cnt = casual + registered', 'Remove cnt'],
])('y ~ %s with %j is %s: %s', async (right, choices, cause, title, fix) => {
  const { dependencies } = (await checkData(data, { formula: `y ~ ${right}`, ...choices })).report;
  expect(dependencies.map((found) => [found.cause, found.title, found.fixes[0].title])).toEqual([[cause, title, fix]]);
});

test('a relation that only a lack of rows causes says so', async () => {
  const { report } = await checkData(pickRows(data, [0, 1, 2]), { formula: 'y ~ casual + registered + celsius + day' });
  expect(report.dependencies).toMatchObject([{ cause: 'too-few-rows', nullity: 2, title: '5 columns for 3 rows' }]);
});

test('under a penalty the dummy trap is information, and the advice is to keep all levels', async () => {
  const [trap] = (await checkData(data, { formula: 'y ~ country', penalty: { kind: 'ridge' } })).report.dependencies;
  expect(trap.severity).toBe('information');
  expect(trap.message).toContain('keep all levels');
});

describe('the scan', () => {
  const titlesOf = async (table: Data): Promise<string[]> =>
    (await scanData(table)).dependencies.map(({ title }) => title);

  test('finds a total whose parts have different gaps, beside a column that is nearly empty', async () => {
    const gaps = {
      casual: (row: number) => row % 5 === 0,
      registered: (row: number) => row % 5 === 1,
      cnt: (row: number) => row % 5 === 2,
      y: (row: number) => row > 2,
    };
    expect(await titlesOf(select('y casual registered cnt', gaps))).toEqual(['cnt = casual + registered']);
  });

  test('invents no relation that holds only where another column is present', async () => {
    const table = select('y casual registered cnt', { y: (row) => row === 0 });
    table.cnt[0] = 1;
    expect(await titlesOf(table)).toEqual([]);
  });

  test('asks for five more rows than a relation has free weights', async () => {
    const withRows = (count: number): Data => select('y casual registered cnt', { cnt: (row) => row >= count });
    expect(await titlesOf(withRows(7))).toEqual([]);
    expect(await titlesOf(withRows(8))).toEqual(['cnt = casual + registered']);
  });

  test('says how a date counts', async () => {
    const [{ message }] = (await scanData(select('day date'))).dependencies;
    expect(message).toContain('date = 10 + day in all 40 rows, with dates as days since 1970-01-01');
  });
});

describe('exact against near', () => {
  const net = times(40, () => random.integer(1000, 99_999) / 1000);
  const tax = times(40, () => random.integer(100, 9999) / 1000);
  const gross = net.map((value, row) => (value + tax[row]).toFixed(2));

  test('a total rounded to cents is a notice with its equation, in a model and in a scan with gaps', async () => {
    const { report } = await checkData({ y: data.y, net, tax, gross }, { formula: 'y ~ .' });
    for (const { dependencies, notices } of [report, await scanData({ net, tax, gross: gross.with(3, '') })]) {
      expect(dependencies).toEqual([]);
      expect(notices.find(({ code }) => code === 'near-dependency')?.message).toContain('gross ≈ net + tax');
    }
  });

  test('a timestamp with a small spread is not constant', async () => {
    const time = data.day.map((step) => 1_700_000_000_000 + Number(step));
    const { report } = await fitData(
      { time, y: data.day.map((step, row) => 3 * Number(step) + [1, -1, -1, 1][row % 4]) },
      { formula: 'y ~ time' },
    );
    expect(report.dependencies).toEqual([]);
    expect(report.coefficients?.[1].estimate).toBeCloseTo(3, 12);
  });

  test('a leaking target names the columns that reproduce it, and gets no p-values', async () => {
    const { report } = await fitData(data, { formula: 'cnt ~ celsius + casual + country + registered' });
    expect(report.notices).toMatchObject([{ code: 'perfect-fit', sources: ['casual', 'registered'] }]);
    expect(report.coefficients?.every(({ pValue }) => pValue === null)).toBe(true);
  });

  test('a target far from zero is no perfect fit', async () => {
    const { report } = await fitData(
      { casual, y: data.y.map((value) => 1e12 + Number(value)) },
      { formula: 'y ~ casual' },
    );
    expect(noticeCodes(report)).toEqual([]);
  });
});
