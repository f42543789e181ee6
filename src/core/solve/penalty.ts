import type { Columns } from '../design/columns';
import { addOuterProduct, copyGram, type Gram } from '../linalg/gram';
import { multiplyInto } from '../linalg/multiply';
import { dot, mean, minus, product, sparseDot, sum, transpose } from '../linalg/vector';
import type { Penalty } from '../model/options';
import { toCoefficients, type Coordinates } from './coordinates';

/** The population standard deviation of each numeric design column, and NaN for the others. */
export function standardDeviations({ rowSet, columns }: Columns, weights: Float64Array | undefined): Float64Array {
  return Float64Array.from(columns, (column) => {
    if (!column.block.values) return NaN;
    const values = multiplyInto(new Float64Array(rowSet.rowCount), [column], Float64Array.of(1));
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

export function ridgeTerm(coordinates: Coordinates, alpha: number, scales: Float64Array): Ridge {
  const strengths = scales.map((scale) => alpha * scale ** 2);
  return {
    value(working) {
      const coefficients = toCoefficients(coordinates, working);
      return dot(coefficients, coefficients, strengths);
    },
    pull(working) {
      const pulls = product(toCoefficients(coordinates, working), strengths);
      return Float64Array.from(coordinates.recipes, (recipe) => sparseDot(recipe, pulls));
    },
    addTo(gram) {
      const total = copyGram(gram);
      transpose(coordinates.recipes).forEach((row, column) => addOuterProduct(total, row, strengths[column]));
      return total;
    },
  };
}
