// What can be said of new rows from the rank decision and the covariance alone. `means` is NaN in rows without one.
import type { Checkpoint } from '../base/checkpoint';
import { rowReader, type BlockColumn } from '../linalg/block-matrix';
import type { Sparse } from '../linalg/vector';
import type { Basis, Rank } from '../rank/rank';
import type { WorkingCovariance } from './errors/covariance';
import { inWorkingBasis, relationCheck, workingColumns } from './estimable';

/** The rows that break a relation that held in training. */
export function undeterminedRows(
  rank: Rank,
  columns: BlockColumn[],
  means: Float64Array,
  checkpoint: Checkpoint,
): number[] {
  if (rank.dependent.length === 0) return [];
  const read = rowReader(columns);
  const breaksRelation = relationCheck(rank);
  const rows: number[] = [];
  forEachKnown(means, checkpoint, (row) => breaksRelation(read(row)) && rows.push(row));
  return rows;
}

/** The variance of each row's linear predictor. */
export function variancesOf(
  basis: Basis,
  columns: BlockColumn[],
  means: Float64Array,
  covariance: WorkingCovariance,
  checkpoint: Checkpoint,
): Float64Array {
  const working = workingColumns(basis, columns, means.length);
  const read = rowReader(working ?? columns);
  const toWorking = working ? (row: Sparse): Sparse => row : inWorkingBasis(basis);
  const variances = new Float64Array(means.length);
  forEachKnown(means, checkpoint, (row) => (variances[row] = covariance.variance(toWorking(read(row)))));
  return variances;
}

function forEachKnown(means: Float64Array, checkpoint: Checkpoint, visit: (row: number) => unknown): void {
  for (let row = 0; row < means.length; row++) {
    if (row % 1024 === 0) checkpoint('Predicting', row / means.length);
    if (!Number.isNaN(means[row])) visit(row);
  }
}
