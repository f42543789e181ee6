import { once } from '../base/memoize';
import type { Columns } from '../design/columns/columns';
import { addProducts, mirror, rowsOf } from '../linalg/dense/products';
import { addGram, addOuterProduct, emptyGram, type Gram } from '../linalg/gram';
import { columnValues } from '../linalg/multiply';
import { dot, mean, minus, product, sparseDot, sum, transpose } from '../linalg/vector';
import type { Penalty } from '../model/options';
import { type Coordinates, toCoefficients } from './coordinates';

/** The population standard deviation of each numeric design column, and NaN for the others. */
export function standardDeviations({ rowSet, columns }: Columns, weights: Float64Array | undefined): Float64Array {
  return Float64Array.from(columns, ({ block, cells }) => {
    if (!block.values) return NaN;
    const values = columnValues({ block, cells }, rowSet.rowCount);
    const centred = minus(values, mean(values, weights));
    return Math.sqrt(dot(centred, centred, weights) / (weights ? sum(weights) : values.length));
  });
}

/** What each coefficient is multiplied by before it is penalised: 0 for a free intercept, its column's SD when standardising, else 1. */
export function penaltyScales(design: Columns, penalty: Penalty, weights: Float64Array | undefined): Float64Array {
  const deviations = penalty.standardize ? standardDeviations(design, weights) : undefined;
  return Float64Array.from(design.columns, ({ piece }, column) =>
    piece.term < 0 && !penalty.intercept ? 0 : deviations?.[column] || 1,
  );
}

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
