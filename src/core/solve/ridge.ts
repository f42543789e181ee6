import { once } from '../base/memoize';
import { addProducts, mirror, rowsOf } from '../linalg/dense/products';
import { addGram, addOuterProduct, emptyGram, type Gram } from '../linalg/gram';
import { dot, product, sparseDot, sum, transpose } from '../linalg/vector';
import { type Coordinates, toCoefficients } from './coordinates';
import type { Loss, Point } from './loss';

/** Adds the term α Σ (scale · θ)² to a loss. */
export type AddRidge = <Result extends Point>(loss: Loss<Result>, alpha: number) => Loss<Result>;

export function ridgeIn(coordinates: Coordinates, scales: Float64Array): AddRidge {
  const squares = product(scales, scales);
  const curvature = once(() => ridgeCurvature(coordinates, squares));
  const penalize = <Result extends Point>(point: Result, working: Float64Array, alpha: number): Result => {
    const coefficients = toCoefficients(coordinates, working);
    const pulls = product(coefficients, squares);
    const { deviance, motion } = point;
    return {
      ...point,
      deviance: deviance + alpha * dot(coefficients, pulls),
      unpenalized: deviance,
      score: once(() => point.score().map((slope, at) => slope - alpha * sparseDot(coordinates.recipes[at], pulls))),
      curvature: () => addGram(point.curvature(), curvature(), alpha),
      // Under a penalty nothing escapes.
      motion: motion && ((step: Float64Array) => ({ size: motion(step).size })),
    };
  };
  return (loss, alpha) =>
    alpha > 0 ? { ...loss, at: (working, deviance) => penalize(loss.at(working, deviance), working, alpha) } : loss;
}

function ridgeCurvature({ recipes, matrix: { run } }: Coordinates, squares: Float64Array): Gram {
  const width = recipes.length;
  const gram = emptyGram(width, run);
  const rows = transpose(recipes);
  if (run.count > 0 || sum(rows.map(({ indices }) => indices.length ** 2)) < width ** 3 / 50) {
    rows.forEach((row, column) => addOuterProduct(gram, row, squares[column]));
    return gram;
  }
  const scaled = new Float64Array(width * width);
  recipes.forEach(({ indices, values }, row) =>
    indices.forEach((column, at) => (scaled[row * width + column] += values[at] * Math.sqrt(squares[column]))),
  );
  const both = rowsOf(scaled, width, width);
  addProducts({ values: gram.dense, width }, both, both, width, { isLower: true });
  mirror(gram.dense, width);
  return gram;
}
