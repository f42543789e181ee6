import { inverse, Matrix } from 'ml-matrix';
import { describe, expect, test } from 'vitest';
import { compareEncodings } from '../../../src/core/analysis/encodings';
import { neverCancel } from '../../../src/core/base/checkpoint';
import type { Encodings } from '../../../src/core/report/encodings';
import { accepted, type Choices } from '../oracle/data';
import { columnFromName, crossProducts, inner, predict } from '../oracle/dense';
import { madeUp } from '../oracle/made-up';
import { fitData, noticeCodes } from '../oracle/run';

async function compare(choices: Choices): Promise<Encodings> {
  return accepted(compareEncodings(await fitData(madeUp, choices), neverCancel));
}

test.each(['y ~ a * b + x', 'yes ~ a + b'])(
  'without a penalty, %s predicts the same under every encoding',
  async (formula) => {
    const { verdict, maxPredictionShift } = await compare({ formula });
    expect(verdict).toContain('the same under all 7 encodings');
    expect(maxPredictionShift).toBeLessThan(1e-9);
  },
);

test('under ridge, the largest shift is that among dense fits with each level dropped', async () => {
  const fits = ['', 'a[p]', 'a[q]', 'a[r]'].map((dropped) => {
    const columns = ['Intercept', 'a[p]', 'a[q]', 'a[r]', 'x']
      .filter((name) => name !== dropped)
      .map((name) => columnFromName(madeUp, name));
    const penalised = crossProducts(columns).add(Matrix.diag(columns.map((_, at) => (at ? 5 : 0))));
    const cross = Matrix.columnVector(columns.map((column) => inner(column, madeUp.y as number[])));
    return predict(columns, inverse(penalised).mmul(cross).to1DArray());
  });
  const shifts = fits.flatMap((a) => fits.flatMap((b) => a.map((value, row) => value - b[row])));
  const { verdict, maxPredictionShift } = await compare({ formula: 'y ~ a + x', penalty: { kind: 'ridge', alpha: 5 } });
  expect(maxPredictionShift).toBeCloseTo(Math.max(...shifts), 10);
  expect(verdict).toContain('keep all levels');
});

test.each([
  // The intercept can sit anywhere between the middle two of an even number of levels, but only at the middle one of three.
  ['b', ['not-unique']],
  ['a', []],
])('lasso on every level of %s has notices %j', async (factor, codes) => {
  const { report } = await fitData(madeUp, { formula: `y ~ ${factor}`, penalty: { kind: 'lasso', alpha: 0.001 } });
  expect(noticeCodes(report)).toEqual(codes);
});

describe('the variants', () => {
  const data = { g: [...'aabbccab'], h: [...'uvuvuvvu'], y: [1, 3, 4, 7, 9, 8, 2, 5] };
  const variantsOf = async (choices: Choices) =>
    accepted(compareEncodings(await fitData(data, choices), neverCancel)).variants;

  test.each<[Choices, string[]]>([
    [{ formula: 'y ~ g', coding: 'one-hot', omit: ['g[b]'] }, ['Drop g[b]']],
    [{ formula: 'y ~ g', omit: ['g[T.b]'] }, []],
  ])('mark as current the one with the columns of %j', async (choices, titles) => {
    expect((await variantsOf(choices)).flatMap(({ title, isCurrent }) => (isCurrent ? title : []))).toEqual(titles);
  });

  test('drop no level of the factor that stands in for the intercept', async () => {
    expect((await variantsOf({ formula: 'y ~ g + h - 1' })).map(({ title }) => title)).toEqual([
      'All levels',
      'Drop h[u]',
      'Drop h[v]',
    ]);
  });

  test('keep a cross-validated α when they are adopted', async () => {
    const choices: Choices = { formula: 'y ~ g', penalty: { kind: 'ridge', alpha: 'cv' } };
    const { best } = (await fitData(data, choices)).report.fit!.crossValidation!;
    expect((await variantsOf(choices)).map(({ patch }) => patch.penalty)).toEqual(Array(4).fill({ alpha: best }));
  });
});
