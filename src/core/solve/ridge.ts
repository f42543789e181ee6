import { once } from '../base/memoize';
import { addProducts, mirror, rowsOf } from '../linalg/dense/products';
import { addGram, addOuterProduct, emptyGram, type Gram } from '../linalg/gram';
import { dot, product, sparseDot, sum, transpose } from '../linalg/vector';
import { toCoefficients, type Coordinates } from './coordinates';

/** The term Σ λⱼθⱼ² of the objective, as a function of working weights. */
export interface Ridge {
  value(working: Float64Array): number;
  /** Half its gradient. */
  pull(working: Float64Array): Float64Array;
  /** A Gram matrix plus half its Hessian. */
  addTo(gram: Gram): Gram;
}

/** Gives the ridge term at any α. */
export function ridgeTerms(coordinates: Coordinates, scales: Float64Array): (alpha: number) => Ridge {
  const squares = scales.map((scale) => scale ** 2);
  const curvature = once(() => ridgeCurvature(coordinates, squares));
  return (alpha) => ({
    value(working) {
      const coefficients = toCoefficients(coordinates, working);
      return alpha * dot(coefficients, coefficients, squares);
    },
    pull(working) {
      const pulls = product(toCoefficients(coordinates, working), squares);
      return Float64Array.from(coordinates.recipes, (recipe) => alpha * sparseDot(recipe, pulls));
    },
    addTo: (gram) => addGram(gram, curvature(), alpha),
  });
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
