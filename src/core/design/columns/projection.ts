import type { Checkpoint } from '../../base/checkpoint';
import { listOf } from '../../base/wording';
import type { BlockColumn } from '../../linalg/block-matrix';
import type { Grouping } from '../../linalg/codes';

/**
 * Factors that are partialled out of every column, which by Frisch, Waugh and Lovell leaves the coefficients as they
 * would be beside the factors' indicators.
 */
export interface Projection {
  factors: (Grouping & { label: string })[];
  /** What is left of a vector is right to this share of its spread. */
  tolerance: number;
  /** What is left of some values, in a new array. */
  residualOf(values: Float64Array, checkpoint: Checkpoint): Float64Array;
  columnOf(column: BlockColumn, checkpoint: Checkpoint): ProjectedColumn;
}

export interface ProjectedColumn {
  column: BlockColumn;
  /** Before the projection: its length about its mean, and about zero. */
  length: number;
  wholeLength: number;
}

/** The words that confine a statement about projected columns to the levels of the factors. Empty without any. */
export function withinLevels(projection?: Projection): string {
  const labels = projection?.factors.map(({ label }) => label);
  return labels ? `, within ${listOf(labels, 3)}` : '';
}
