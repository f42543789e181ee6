// y = 1 + 2x + 3 in b, exactly but for ±0.5 that cancels. Half of a and three quarters of b have won.
import { expect, test } from 'vitest';
import { coefficientMeaning, effectToSee } from '../../../src/core/findings/meaning';
import type { Choices } from '../oracle/data';
import { fitData, namesOf } from '../oracle/run';

const data = {
  g: ['a', 'a', 'a', 'a', 'b', 'b', 'b', 'b'],
  x: [0, 0, 1, 1, 0, 0, 1, 1],
  y: [0.5, 1.5, 2.5, 3.5, 3.5, 4.5, 5.5, 6.5],
  won: ['no', 'yes', 'no', 'yes', 'no', 'yes', 'yes', 'yes'],
  n: [1, 1, 1, 1, 2, 2, 2, 2],
  marks: ['p', 'q', 'p|q', 'p', 'q', 'p|q', 'p', 'q'],
};

test.each<[Choices, string, string]>([
  [{ formula: 'y ~ g + x' }, 'Intercept', 'The intercept: y is 1 where g is a and x is 0.'],
  [{ formula: 'y ~ g + x' }, 'g[T.b]', 'b is 3 above a, other columns held equal.'],
  [{ formula: 'log(n ** 2) ~ log10(n)' }, 'log10(n)', '10% more n goes with 21% more in n ** 2.'],
  [{ formula: 'y ~ x' }, 'x', 'One more unit of x goes with 2 more in y.'],
  [{ formula: 'y ~ g * x' }, 'x', 'One more unit of x goes with 2 more in y where g is a, other columns held equal.'],
  [{ formula: 'y ~ g', coding: 'sum' }, 'g[S.a]', "a is 1.5 below the average of g's levels."],
  [{ formula: 'y ~ g - 1' }, 'g[b]', "b's own intercept: y is 5 there."],
  [{ formula: 'won ~ g' }, 'g[T.b]', 'b is 1.1 above a in the log odds of won = yes (odds × 3).'],
  [{ formula: 'n ~ g', family: 'poisson' }, 'g[T.b]', 'b is 0.693 above a in the log of the expected n (rate × 2).'],
  [{ formula: 'y ~ g', coding: 'one-hot' }, 'g[a]', 'The data do not determine g[a]'],
  [{ formula: 'n ~ g', family: 'binomial' }, 'g[T.b]', 'g[T.b] has no finite estimate'],
])('%j: %s', async (choices, name, sentence) => {
  const fitted = await fitData(data, choices);
  expect(
    coefficientMeaning(fitted.design, fitted.fit, fitted.report.coefficients ?? [], namesOf(fitted).indexOf(name)),
  ).toContain(sentence);
});

const columns: Choices['columns'] = [{ name: 'marks', type: 'tags' }];

test.each<[Choices, string, string | undefined]>([
  [{ formula: 'y ~ g + x' }, 'x', undefined],
  [{ formula: 'y ~ g * x' }, 'x', 'x'],
  [{ formula: 'won ~ g' }, 'g[T.b]', 'g'],
  [{ formula: 'y ~ marks', columns }, 'marks[p]', undefined],
  [{ formula: 'n ~ marks', columns, family: 'poisson' }, 'marks[p]', undefined],
  [{ formula: 'y ~ marks:x', columns }, 'marks[p]:x', 'x'],
])('%j: %s points to the effect of %s', async (choices, name, source) => {
  const fitted = await fitData(data, choices);
  expect(namesOf(fitted)).toContain(name);
  expect(effectToSee(fitted.design, fitted.fit, fitted.report.coefficients ?? [], namesOf(fitted).indexOf(name))).toBe(
    source,
  );
});
