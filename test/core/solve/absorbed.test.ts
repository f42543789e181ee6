import { describe, expect, test } from 'vitest';
import { findEffects } from '../../../src/core/analysis/effects/effects';
import type { FittedModel } from '../../../src/core/analysis/fit';
import { neverCancel } from '../../../src/core/base/checkpoint';
import { range } from '../../../src/core/linalg/vector';
import type { Model } from '../../../src/core/model/model';
import { applyPatch } from '../../../src/core/model/patch';
import type { Bounds } from '../../../src/core/report/prediction';
import { accepted, type Choices, type Data, dataSetOf } from '../oracle/data';
import { normal, poissonCount } from '../oracle/outcomes';
import { forSeeds, Random, times } from '../oracle/random';
import { estimatesOf, expectClose, fitData, namesOf, noticeCodes, pickRows, refused, tryFit } from '../oracle/run';

/** Workers over the years, some of whom move to a firm nearby. Few movers leave groups that no one connects. */
function panelTable(random: Random, workers = 40, firms = 9, moves = random.pick([0.08, 0.5])): Data {
  const rows = times(workers, (worker) => {
    let firm = worker % firms;
    const born = 1950 + random.integer(0, 40);
    const ability = normal(random);
    return times(random.integer(worker % 9 ? 3 : 1, 7), (year) => {
      if (random.chance(moves)) firm = (firm + random.integer(1, 2)) % firms;
      const [x, z] = [normal(random) + ability, normal(random)].map((value) => Number(value.toFixed(3)));
      const signal = 0.3 * x - 0.2 * z + ability / 3 + firm / firms;
      const y = Number((signal + normal(random)).toFixed(4));
      return {
        y,
        x,
        z,
        worker,
        born,
        year: 2010 + year,
        firm: `f${firm}`,
        size: 7 * firm,
        g: random.pick(['a', 'b', 'c']),
        w: random.integer(1, 3),
        count: 1 + poissonCount(random, Math.exp(signal)),
        event: Number(y > 0.5),
      };
    });
  }).flat();
  return Object.fromEntries(Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name as 'y'])]));
}

const data = panelTable(new Random(1), 40, 9, 0.5);

/** Robust errors count a singleton among indicators, and not when it is absorbed. */
function withoutSingletons(table: Data, factors: string[]): Data {
  const keys = factors.map((term) =>
    table.y.map((_, row) =>
      term
        .split(':')
        .map((name) => table[name][row])
        .join(),
    ),
  );
  const rows = range(table.y.length).filter((row) =>
    keys.every((own) => own.indexOf(own[row]) < own.lastIndexOf(own[row])),
  );
  return rows.length < table.y.length ? withoutSingletons(pickRows(table, rows), factors) : table;
}

async function bothWays(whole: Data, left: string, factors: string[], choices: Choices = {}) {
  const table = choices.se === 'hc1' ? withoutSingletons(whole, factors) : whole;
  const indicators = factors.map((term) =>
    term
      .split(':')
      .map((name) => `C(${name})`)
      .join(':'),
  );
  return [
    await fitData(table, { ...choices, formula: `${left} | ${factors.join(' + ')}` }),
    await fitData(table, { ...choices, formula: `${left} + ${indicators.join(' + ')}` }),
  ];
}

function figuresOf({ report }: FittedModel, names: string[]) {
  const { deviance, nullDeviance, dfResidual, rSquared, aic } = report.statistics!;
  const own = names.map((name) => report.coefficients!.find((each) => each.name === name)!);
  return [
    ...own.flatMap(({ estimate, stdError, pValue }) => [estimate, stdError, pValue]),
    deviance,
    nullDeviance,
    dfResidual,
    rSquared,
    aic,
  ];
}

test('absorbed factors give what their indicators give', () =>
  forSeeds(25, async (random) => {
    const table = panelTable(random);
    const [target, family] = random.pick([
      ['y', 'gaussian'],
      ['count', 'poisson'],
      ['count', 'quasi-poisson'],
      ['count', 'gamma'],
    ]);
    const factors = random.pick([
      ['worker'],
      ['worker', 'firm'],
      ['firm', 'year', 'worker'],
      ['worker', 'g:year', 'firm'],
    ]);
    const weights = random.pick([{}, { weights: 'w' }, { frequency: 'w' }]);
    const left = `${target} ~ ${random.pick(['x + z', 'x * z + offset(z / 3)', 'poly(x, 2) + C(w)'])}`;
    const [absorbed, plain] = await bothWays(table, left, factors, {
      family,
      se: random.pick(['classical', 'hc1']),
      ...weights,
    });
    expectClose(
      figuresOf(absorbed, namesOf(absorbed)),
      figuresOf(plain, namesOf(absorbed)),
      `${left} | ${factors}`,
      1e-6,
    );
  }));

test('a long chain of firms, which needs the sampled factor, gives the same', async () => {
  const [absorbed, plain] = await bothWays(panelTable(new Random(2), 1500, 300, 0.15), 'y ~ x + z', [
    'worker',
    'firm',
    'year',
  ]);
  expectClose(figuresOf(absorbed, ['x', 'z']), figuresOf(plain, ['x', 'z']), '', 1e-9);
  expect(absorbed.report.design?.absorbed?.isExact).toBe(true);
});

test('within R² is what the columns add to the factors alone', async () => {
  const whole = await fitData(data, { formula: 'y ~ x | worker + firm' });
  const bare = await fitData(data, { formula: 'y ~ C(worker) + firm' });
  expectClose(
    [whole.report.statistics?.withinRSquared],
    [1 - whole.fit.onRows().deviance / bare.fit.onRows().deviance],
  );
});

test.each([
  [
    'poisson',
    { ...data, event: data.event.map((event, row) => (Number(data.worker[row]) < 4 ? 0 : Number(event) + (row % 2))) },
  ],
  ['binomial', data],
])('%s leaves out the levels that it would fit exactly, and says so', async (family, table) => {
  const [absorbed, plain] = await bothWays(table, 'event ~ x + z', ['worker', 'firm'], { family });
  expectClose(figuresOf(absorbed, ['x', 'z']).slice(0, 7), figuresOf(plain, ['x', 'z']).slice(0, 7), '', 1e-6);
  expect(absorbed.report.notices.find(({ code }) => code === 'rows-dropped')?.message).toMatch(
    /event (is only 0|never varies) within the row's worker/,
  );
  expect(noticeCodes(absorbed.report).includes('small-groups')).toBe(family === 'binomial');
});

test('a column that separates the counts is found', async () => {
  const rare = data.count.map((_, row) => Number(row % 17 === 5));
  const table = { ...data, rare, count: data.count.map((count, row) => (rare[row] ? 0 : count)) };
  const [absorbed, plain] = await bothWays(table, 'count ~ x + rare', ['worker', 'firm'], { family: 'poisson' });
  expect(absorbed.report.coefficients!.map(({ unbounded }) => !!unbounded)).toEqual([false, true]);
  expectClose(figuresOf(absorbed, ['x']).slice(0, 3), figuresOf(plain, ['x']).slice(0, 3), '', 1e-6);
});

describe('dependencies', () => {
  const table = {
    ...data,
    age: data.year.map((year, row) => Number(year) - Number(data.born[row])),
    both: data.x.map((x, row) => Number(x) + Number(data.z[row])),
    shifted: data.x.map((x, row) => Number(x) + Number(data.size[row])),
  };
  test.each([
    ['x + born', 'nested', 'born is constant within each worker'],
    ['x + age', 'combination', 'worker and year together determine age'],
    ['x + shifted', 'combination', 'a combination of x and shifted is constant within each firm'],
    ['x + z + both', 'combination', 'both = x + z'],
    ['x + I(born > 1970) + log(size + 1e9)', 'nested', 'I(born > 1970) is constant within each worker'],
  ])('%s is explained and fixed', async (terms, cause, title) => {
    const model: Model = { version: 1, formula: `y ~ ${terms} | worker + firm + year` };
    const before = await fitData(table, model);
    expect(before.report.dependencies[0]).toMatchObject({ cause, title });
    const after = await fitData(table, accepted((await dataSetOf(table)).fixAll(model, neverCancel)));
    expect(after.report.dependencies).toEqual([]);
    expectClose([after.fit.onRows().deviance], [before.fit.onRows().deviance]);
  });

  test('every level kept is the dummy trap', async () => {
    const { report } = await fitData(data, { formula: 'y ~ x + g | worker', coding: 'one-hot' });
    expect(report.dependencies).toMatchObject([{ cause: 'dummy-trap', columns: [1, 2, 3] }]);
  });

  test('a column that varies only a little within the levels is none', async () => {
    const slow = data.born.map((born, row) => Number(born) + 1e-4 * Number(data.z[row]));
    const tiny = await fitData({ ...data, slow }, { formula: 'y ~ x + slow | worker + firm' });
    const plain = await fitData(data, { formula: 'y ~ x + z | worker + firm' });
    expectClose([estimatesOf(tiny)[1] * 1e-4], [estimatesOf(plain)[1]], '', 1e-6, 0);
  });
});

test('two ways of clusters are Va + Vb − Vab', async () => {
  const pair = data.worker.map((worker, row) => `${worker} ${data.year[row]}`);
  const varianceBy = async (se: string, secondCluster?: string) => {
    const {
      report,
      fit: { covariance },
    } = await fitData({ ...data, pair }, { formula: 'y ~ x + z', se: `cluster:${se}`, secondCluster });
    return (report.coefficients![1].stdError! ** 2 * (covariance!.clusters! - 1)) / covariance!.clusters!;
  };
  expectClose(
    [await varianceBy('worker', 'year')],
    [(await varianceBy('worker')) + (await varianceBy('year')) - (await varianceBy('pair'))],
    '',
    1e-9,
    0,
  );
});

test('one treated cluster has no clustered error', async () => {
  const treated = data.worker.map((worker, row) => Number(worker === 5 && Number(data.year[row]) > 2011));
  const { report } = await fitData(
    { ...data, treated },
    { formula: 'y ~ x + treated | worker + year', se: 'cluster:worker' },
  );
  expect(report.coefficients!.map(({ stdError }) => stdError === null)).toEqual([false, true]);
});

test('a new row is predicted if its levels were seen and are connected', () =>
  forSeeds(6, async (random) => {
    const table = panelTable(random, 40, 9, 0.05);
    const fresh = { ...table, firm: random.shuffle(table.firm).with(0, 'new'), born: table.born.with(1, 1900) };
    const fits = await bothWays(table, `${random.pick(['y', 'count'])} ~ x + born`, ['worker', 'firm'], {
      family: 'gaussian',
    });
    const [absorbed, plain] = await Promise.all(
      fits.map(async (fitted) => accepted((await dataSetOf(fresh)).predict(fitted, 'missing')).predictions as Bounds),
    );
    expect(plain.slice(0, 2)).toEqual([null, null]);
    expectClose(absorbed, plain);
  }));

test.each([
  ['y', { weights: 'w' }],
  ['y', { se: 'hc1' }],
  ['count', { family: 'poisson' }],
  ['count', { family: 'poisson', se: 'hc1' }],
])('the effects on %s under %j are those of the indicators', async (target, choices) => {
  const figures = (await bothWays(data, `${target} ~ g * x + I(x^2)`, ['worker', 'firm'], choices)).map((fitted) =>
    ['g', 'x'].flatMap((of) => {
      const [{ means = [], contrasts = [], slope }] = accepted(findEffects(fitted, { of }, neverCancel)).effects;
      return [...means, ...contrasts, ...(slope ? [slope] : [])].flatMap(({ estimate, stdError }) => [
        estimate,
        stdError,
      ]);
    }),
  );
  expect(figures[1]).not.toContain(null);
  expectClose(figures[0], figures[1], '', 1e-6, 0.01);
});

test('a column that the levels determine has no effect', async () => {
  const fitted = await fitData(data, { formula: 'y ~ x + born | worker' });
  expect(accepted(findEffects(fitted, {}, neverCancel)).effects.map(({ slope }) => slope?.estimate === null)).toEqual([
    false,
    true,
  ]);
});

test.each([
  [{ formula: 'y ~ x | worker', penalty: { kind: 'ridge' } }, 'not-absorbable'],
  [{ formula: 'count ~ x | worker', family: 'negative-binomial' }, 'not-absorbable'],
  [{ formula: 'y ~ x | worker', se: 'hc3' }, 'no-leverage'],
] as [Choices, string][])('%j is refused, with a fix that works', async (choices, code) => {
  const error = refused(await tryFit(data, choices));
  expect(error.code).toBe(code);
  expect(
    (await fitData(data, applyPatch({ version: 1, ...choices }, error.fixes![0].patch))).fit.unfinished,
  ).toBeUndefined();
});

describe('two factors of 5,000 levels', () => {
  const random = new Random(4);
  const large = {
    user: times(20_000, (row) => `u${row % 5000}`),
    item: times(20_000, (row) => `i${row < 5000 ? row : random.integer(0, 4999)}`),
    x: times(20_000, () => random.integer(0, 99)),
    y: times(20_000, () => random.next().toFixed(3)),
  };

  test('are too wide as indicators, and the fix absorbs them', async () => {
    const { code, fixes = [] } = refused(await tryFit(large, { formula: 'y ~ x + user + item' }));
    expect([code, fixes[0].patch.formula]).toEqual(['too-wide', 'y ~ x | user + item']);
  });

  test('are absorbed in the first model', async () => {
    expect(accepted((await dataSetOf(large)).firstModel({ version: 1 }, neverCancel)).model.formula).toBe(
      'y ~ x | user + item',
    );
  });

  test('beside a period in the last column, have the number before it as their first target', async () => {
    const data = await dataSetOf({ ...large, Year: times(20_000, (row) => 2020 + Math.floor(row / 5000)) });
    expect(accepted(data.firstModel({ version: 1 }, neverCancel)).model.formula).toBe('y ~ x + Year | user + item');
  });
});
