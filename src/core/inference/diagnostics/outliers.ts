import { rowReader } from '../../linalg/block-matrix';
import { fTail } from '../../linalg/distributions';
import { largest, sparseDot, sum } from '../../linalg/vector';
import { type Equations, residualDf } from '../errors/equations';
import { leverageMargin } from '../errors/robust';
import type { Fit } from '../fit';
import { squaredResiduals } from './spread';

const mostOutliers = 5;
const mostNumbers = 20;
/** DFBETAS of 1 is the usual flag. Among many coefficients some pass that by chance, so twice as much is asked. */
const leastMove = 2;
const falseAlarms = 0.005;

export interface InfluentialRow {
  row: number;
  /** The coefficient that it moves most, and by how much. */
  column: number;
  move: number;
}

/**
 * The few outlying rows that each move a coefficient far: DFBETAS (Belsley, Kuh and Welsch 1980), by one Newton step
 * outside least squares. The residual SD is taken without all of them, as in Rosner's test, so that none masks another.
 */
export function influentialRows({ columns, rank }: Fit, equations: Equations): InfluentialRow[] {
  const { basis, information, informationWeights, dispersion, design } = equations;
  const read = rowReader(basis.matrix.columns);
  const rows = suspects(equations);
  const squares = squaredResiduals(equations, rows);
  const ranked = Array.from(rows, (row, at) => {
    const free = 1 - (informationWeights?.[row] ?? 1) * information.inverseForm(read(row));
    return { row, free, deleted: free > leverageMargin ? squares[at] / free : 0 };
  }).sort((a, b) => b.deleted - a.deleted);
  const df = residualDf(equations);
  const pearson = dispersion ? dispersion() * df : sum(squaredResiduals(equations));
  // A family's own variance is a floor only: overdispersion or survey weights must not make every row an outlier.
  const varianceWithout = (count: number): number =>
    Math.max(dispersion ? 0 : 1, (pearson - sum(ranked.slice(0, count).map(({ deleted }) => deleted))) / (df - count));
  const count =
    1 +
    ranked.slice(0, Math.min(mostOutliers, df / 4)).findLastIndex(({ deleted }, at) => {
      const variance = varianceWithout(at + 1);
      return variance > 0 && design.rowSet.rowCount * fTail(deleted / variance, 1, df - at - 1) < falseAlarms;
    });
  const coefficientRows = basis.coefficientRows();
  return ranked.slice(0, count).flatMap(({ row, free }) => {
    const shift = information.solveSparse(read(row), equations.scores()[row] / free);
    const moves = coefficientRows.map((own) => sparseDot(own, shift));
    const sizes = moves.map((move, column) =>
      columns[column].piece.term >= 0 && rank.estimable[column]
        ? Math.abs(move) / Math.sqrt(varianceWithout(count) * information.inverseForm(coefficientRows[column]))
        : 0,
    );
    const column = sizes.indexOf(largest(sizes));
    return sizes[column] > leastMove ? { row, column, move: moves[column] } : [];
  });
}

/** The rows with the largest residuals, and those at the far end of a number, which pull the fit to themselves. */
function suspects({ design, scores, informationWeights }: Equations): Uint32Array {
  const all = scores();
  const largestRows: { row: number; size: number }[] = [];
  for (let row = 0, least = 0; row < all.length; row++) {
    const size = (all[row] * all[row]) / (informationWeights ? informationWeights[row] : 1);
    if (!(size > least)) continue;
    largestRows.push({ row, size });
    largestRows.sort((a, b) => b.size - a.size).splice(2 * mostOutliers);
    least = largestRows.at(2 * mostOutliers - 1)?.size ?? 0;
  }
  const numbers = design.roles.predictors.filter((variable) => variable.kind === 'number').slice(0, mostNumbers);
  const ends = numbers.map(({ values, extent: { low, high, total } }) =>
    values.indexOf(high + low > (2 * total) / values.length ? high : low),
  );
  return Uint32Array.from(new Set([...largestRows.map(({ row }) => row), ...ends]));
}
