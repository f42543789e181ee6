import { describe, expect, test } from 'vitest';
import { sum } from '../../../src/core/linalg/vector';
import { forSeeds, times } from '../oracle/random';
import { estimatesOf, expectClose, fitData, noticeCodes } from '../oracle/run';

const logistic = (predictor) => 1 / (1 + Math.exp(-predictor));

function draw(random, count) {
  const x = times(count, () => Math.round(4000 * random.next() - 2000) / 1000);
  // The first rows keep the classes overlapping.
  const y = x.map((value, row) => (row < 4 ? row % 2 : Number(random.chance(logistic(2 * value)))));
  return { x: [-1, -1, 1, 1, ...x.slice(4)], y };
}

const withRow = ({ x, y }, far, outcome) => ({ x: [...x, far], y: [...y, outcome] });

describe('one value of x far out', () => {
  test.each([
    ['no penalty', undefined],
    ['ridge', { kind: 'ridge' }],
    ['lasso', { kind: 'lasso', alpha: 0.01 }],
  ])('on its own side changes no logistic fit, with %s', (_, penalty) =>
    forSeeds(15, async (random) => {
      const data = draw(random, random.integer(40, 300));
      const side = random.pick([-1, 1]);
      const choices = { formula: 'y ~ x', penalty };
      // With the row at 1000 it is certain already, and still counts in the lasso's n.
      const near = await fitData(withRow(data, side * 1000, Number(side > 0)), choices);
      const power = random.integer(5, penalty?.kind === 'lasso' ? 15 : 40);
      const far = await fitData(withRow(data, side * 10 ** power, Number(side > 0)), choices);
      expect(noticeCodes(far.report), `1e${power}`).toEqual([]);
      expectClose(estimatesOf(far), estimatesOf(near), `1e${power}`, 1e-6);
      const errorsOf = ({ report }) => report.coefficients.map(({ stdError }) => stdError);
      expectClose(errorsOf(far), errorsOf(near), `1e${power}`, 1e-6);
    }),
  );

  test('on the wrong side holds the slope where the score is zero', () =>
    forSeeds(15, async (random) => {
      const data = withRow(draw(random, random.integer(40, 300)), 10 ** random.integer(5, 13), 0);
      const fitted = await fitData(data, { formula: 'y ~ x' });
      expect(noticeCodes(fitted.report).filter((code) => code !== 'influential-row')).toEqual([]);
      const [intercept, slope] = estimatesOf(fitted);
      const residuals = data.y.map((y, row) => y - logistic(intercept + slope * data.x[row]));
      expectClose([sum(residuals), sum(residuals.map((residual, row) => residual * data.x[row]))], [0, 0], '', 1e-5);
    }));

  test('beside a separated level leaves the slope of the other rows', () =>
    forSeeds(15, async (random) => {
      const data = draw(random, random.integer(40, 300));
      const [, expected] = estimatesOf(await fitData(data, { formula: 'y ~ x' }));
      const { report } = await fitData(
        {
          x: [...data.x, 10 ** random.integer(5, 14), 0.5, -0.5],
          y: [...data.y, 1, 0, 0],
          g: [...data.x.map(() => 'a'), 'a', 'b', 'b'],
        },
        { formula: 'y ~ x + g' },
      );
      expect(report.notices.find(({ code }) => code === 'separation')).toMatchObject({ sources: ['g'], count: 2 });
      expectClose([report.coefficients[1].estimate], [expected], '', 1e-6);
      expect(report.coefficients[1].stdError).toBeGreaterThan(0);
    }));
});

test('Poisson finds the mean of each level, however far apart the rates lie', () =>
  forSeeds(20, async (random) => {
    const rates = random.shuffle([1, 10 ** random.integer(3, 6), 10 ** random.integer(7, 12)]);
    const counts = rates.map((rate) => times(8, (row) => Math.round(rate * (0.6 + row / 8 + random.next()))));
    const data = { y: counts.flat(), g: counts.flatMap((each, level) => each.map(() => 'abc'[level])) };
    const fitted = await fitData(data, { formula: 'y ~ g', family: 'poisson' });
    const logs = counts.map((each) => Math.log(sum(each) / 8));
    expect(noticeCodes(fitted.report)).not.toContain('not-converged');
    expectClose(estimatesOf(fitted), [logs[0], logs[1] - logs[0], logs[2] - logs[0]], rates.join());
  }));
