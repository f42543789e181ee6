import { inverse, Matrix } from 'ml-matrix';
import { describe, expect, test } from 'vitest';
import { isRefusal } from '../../../src/core/base/refusal';
import type { Report } from '../../../src/core/report/report';
import { accepted, type Choices } from '../oracle/data';
import { columnFromName, crossProducts, denseFit, inner } from '../oracle/dense';
import { madeUp } from '../oracle/made-up';
import { forSeeds, times } from '../oracle/random';
import { expectClose, fitData, namesOf, noticeCodes, paths, pickRows, refused, tryFit } from '../oracle/run';
import { codings, randomFormula, randomTable } from '../oracle/tables';

function numbersOf({ coefficients = [], terms = [], statistics }: Report): (number | null)[] {
  return [...coefficients, ...terms, statistics ?? {}, statistics?.confusion ?? {}]
    .flatMap((part) => Object.values(part))
    .filter((value) => value === null || typeof value === 'number');
}

describe.each(paths)('$path', ({ eliminateAbove }) => {
  test('robust errors and their F test equal the dense sandwich, on deficient designs too', () =>
    forSeeds(40, async (random) => {
      const data = randomTable(random, 60);
      const se = random.pick(['hc1', 'hc3', 'cluster:firm'] as const);
      const weights = random.chance(0.4) ? (data.w as number[]) : undefined;
      const choices: Choices = {
        formula: `y ~ ${randomFormula(random, 2).right}`,
        coding: random.pick(codings),
        weights: weights && 'w',
      };
      const label = JSON.stringify({ ...choices, se });
      const plain = await fitData(data, choices);
      const columns = namesOf(plain).map((name) => columnFromName(data, name));
      const oracle = denseFit(columns, data.y as number[], weights);
      const pulls = oracle.inverse.mmul(new Matrix(columns));
      const leverage = times(
        60,
        (row) =>
          (weights?.[row] ?? 1) *
          inner(
            pulls.getColumn(row),
            columns.map((column) => column[row]),
          ),
      );
      const fitted = await tryFit(data, { ...choices, se }, eliminateAbove);
      if (se === 'hc3' && Math.max(...leverage) > 1 - 1e-9) return expect(refused(fitted).code).toBe('leverage-one');

      const groups =
        se === 'cluster:firm'
          ? [...new Set(data.firm)].map((firm) => data.firm.map((each) => Number(each === firm)))
          : Matrix.eye(60).to2DArray();
      const scores = oracle.residuals.map(
        (residual, row) => (residual * (weights?.[row] ?? 1)) / (se === 'hc3' ? 1 - leverage[row] : 1),
      );
      const correction = { hc1: 60 / (60 - oracle.rank), hc3: 1, 'cluster:firm': ((7 / 6) * 59) / (60 - oracle.rank) }[
        se
      ];
      const covariance = crossProducts(
        pulls.to2DArray().map((pull) => groups.map((group) => inner(pull, scores, group))),
      ).mul(correction);
      const { coefficients = [], statistics } = accepted(fitted).report;
      // A coefficient that rests on exactly fitted rows has a sandwich variance of 0, which is no error to test with.
      const errors = coefficients.map(({ estimable }, at) =>
        estimable && covariance.get(at, at) > 1e-14 * oracle.inverse.get(at, at)
          ? Math.sqrt(covariance.get(at, at))
          : null,
      );
      expectClose(
        coefficients.map(({ stdError }) => stdError),
        errors,
        label,
        1e-6,
        0,
      );

      if (se !== 'hc3' || oracle.rank < columns.length || coefficients[0].name !== 'Intercept' || columns.length < 2)
        return;
      const slopes = Matrix.columnVector(oracle.coefficients.slice(1));
      const precision = inverse(covariance.subMatrix(1, slopes.rows, 1, slopes.rows));
      expectClose(
        [statistics?.fStatistic],
        [slopes.transpose().mmul(precision).mmul(slopes).get(0, 0) / slopes.rows],
        label,
        1e-6,
      );
    }));

  test('frequency weights equal repeated rows', () =>
    forSeeds(40, async (random) => {
      const data = randomTable(random, 50);
      data.f[10] = 0;
      const [target, family] = random.pick([
        ['y', 'gaussian'],
        ['yes', 'binomial'],
        ['count', 'poisson'],
      ] as const);
      const choices: Choices = {
        formula: `${target} ~ ${randomFormula(random, family === 'gaussian' ? 2 : 1).right}`,
        family,
        weights: random.chance(0.3) ? 'w' : undefined,
        se: random.pick(['classical', 'hc1', 'hc3', 'cluster:firm'] as const),
        penalty: {
          kind: random.pick(['none', 'none', 'none', 'ridge', 'elastic-net'] as const),
          alpha: 0.1,
          standardize: random.chance(0.5),
        },
      };
      const rows = data.f.flatMap((count, row) => times(Number(count), () => row));
      const repeated = await tryFit(pickRows(data, rows), choices, eliminateAbove);
      const weighted = await tryFit(data, { ...choices, frequency: 'f' }, eliminateAbove);
      if (isRefusal(repeated)) expect(refused(weighted).code).toBe(repeated.error.code);
      else if (noticeCodes(repeated.report).includes('separation'))
        expect(noticeCodes(accepted(weighted).report)).toContain('separation');
      else expectClose(numbersOf(accepted(weighted).report), numbersOf(repeated.report), JSON.stringify(choices), 1e-6);
    }));
});

test.each<[Choices, string, string]>([
  [{ formula: 'y ~ x + lone', se: 'hc3' }, 'leverage-one', 'line 5'],
  [{ formula: 'y ~ x', se: 'cluster:same' }, 'single-cluster', 'same has one value'],
  [{ formula: 'y ~ z', weights: 'x' }, 'bad-weights', 'cannot be negative'],
  [{ formula: 'y ~ z', frequency: 'a' }, 'bad-weights', 'a is a category'],
  [{ formula: 'y ~ x', family: 'poisson' }, 'unsuitable-target', 'whole counts'],
  [{ formula: 'count ~ x', family: 'binomial' }, 'unsuitable-target', 'two classes'],
  [{ formula: 'a ~ x', family: 'gaussian' }, 'unsuitable-target', '3 levels'],
])('%j is refused as %s', async (choices, code, said) => {
  const data = {
    ...madeUp,
    lone: madeUp.y.map((_, row) => (row === 3 ? 'one' : 'many')),
    same: madeUp.y.map(() => 'all'),
  };
  const error = refused(await tryFit(data, choices));
  expect(error.code).toBe(code);
  expect(error.message).toContain(said);
});
