import type { Columns } from '../design/columns/columns';
import { isFlag } from '../design/variable';
import { columnValues } from '../linalg/multiply';
import { dot, mean, minus, sum } from '../linalg/vector';
import type { Penalty } from '../model/options';

/** The population standard deviation of each numeric design column, and NaN for the others. */
function standardDeviations({ rowSet, columns }: Columns, weights: Float64Array | undefined): Float64Array {
  return Float64Array.from(columns, ({ block, cells, piece }) => {
    if (piece.term < 0 || !(block.values ?? piece.factors.every(isFlag))) return NaN;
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
