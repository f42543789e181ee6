import { describe, expect, test } from 'vitest';
import type { Choices } from '../oracle/data';
import { columnFromName, predict } from '../oracle/dense';
import { forSeeds, Random, times } from '../oracle/random';
import { estimatesOf, expectClose, fitData, foldsOf, namesOf, paths, pickRows } from '../oracle/run';
import { randomFormula, randomTable } from '../oracle/tables';

const families = [
  { family: 'gaussian', target: 'y', deviance: (y: number, at: number) => (y - at) ** 2 },
  { family: 'binomial', target: 'yes', deviance: (y: number, at: number) => 2 * Math.log1p(Math.exp(y ? -at : at)) },
  {
    family: 'poisson',
    target: 'count',
    deviance: (y: number, at: number) => 2 * ((y && y * (Math.log(y) - at)) - y + Math.exp(at)),
  },
] as const;

test('folds are of equal size', async () => {
  const folds = foldsOf(await fitData(randomTable(new Random(1), 105), { formula: 'y ~ x' }));
  expect(times(10, (fold) => folds.filter((each) => each === fold).length)).toEqual([
    11, 11, 11, 11, 11, 10, 10, 10, 10, 10,
  ]);
});

describe.each(paths)('cross-validation, $path', ({ eliminateAbove }) => {
  test.each(families)('equals a fit from scratch on each training fold: $family', ({ family, target, deviance }) =>
    forSeeds(5, async (random) => {
      const data = randomTable(random, 50);
      // A level with one row is absent from one training fold.
      data.a[0] = 'rare';
      const kind = random.pick(['ridge', 'elastic-net', 'lasso'] as const);
      const penalty = { kind, standardize: random.chance(0.5), intercept: random.chance(0.2) };
      // Lasso on dependent columns has many solutions, which differ on held-out rows.
      const right = kind === 'lasso' ? 'x + z + u' : `a + ${randomFormula(random, 2).right}`;
      const choices: Choices = {
        formula: `${target} ~ ${right}`,
        family,
        weights: random.chance(0.4) ? 'w' : undefined,
      };
      const label = JSON.stringify({ ...choices, penalty });
      const whole = await fitData(data, { ...choices, penalty: { ...penalty, alpha: 'cv' } }, eliminateAbove);
      const { report } = whole;
      const { curve = [], best } = report.fit?.crossValidation ?? {};
      expect(curve.find(({ alpha }) => alpha === best)?.error).toBe(Math.min(...curve.map(({ error }) => error)));
      expect(report.model.penalty?.alpha).toBe(best);

      const { alpha, error } = random.pick(curve);
      const folds = foldsOf(whole);
      let total = 0;
      let totalWeight = 0;
      for (let fold = 0; fold < 10; fold++) {
        const training = pickRows(
          data,
          [...folds.keys()].filter((row) => folds[row] !== fold),
        );
        const fitted = await fitData(training, { ...choices, penalty: { ...penalty, alpha } });
        predict(
          namesOf(fitted).map((name) => columnFromName(data, name)),
          estimatesOf(fitted),
        ).forEach((predictor, row) => {
          const weight = folds[row] !== fold ? 0 : choices.weights ? Number(data.w[row]) : 1;
          total += weight * deviance(Number(data[target][row]), predictor);
          totalWeight += weight;
        });
      }
      expectClose([error], [total / totalWeight], `${label} at ${alpha}`, 1e-6, 0);
    }),
  );
});
