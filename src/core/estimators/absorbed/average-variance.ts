import type { Checkpoint } from '../../base/checkpoint';
import { influenceOf } from '../../inference/errors/meat';
import { inWorkingBasis } from '../../inference/estimable';
import { transposeMultiply } from '../../linalg/multiply';
import { addScaled, addSparse, joinSparse, largest, toSparse, type Sparse } from '../../linalg/vector';
import type { Solved } from '../regression/regression';

/**
 * The variance of an estimand that the absorbed levels take part in. They follow the coefficients, which changes its
 * gradient, and they have noise of their own, whose influence is their fit to its derivative by the rows.
 */
export function absorbedVariance(
  { design, rank, solution: { information }, covariance }: Solved,
  gradient: Sparse,
  byRow: Float64Array,
  checkpoint: Checkpoint,
): number {
  if (!information || !design.projection || !covariance?.ofRows) return NaN;
  const { weights } = information.products;
  const beyondOwn = joinSparse(gradient, toSparse(transposeMultiply(design.columns, byRow)), -1);
  const working = joinSparse(
    inWorkingBasis(rank)(beyondOwn),
    toSparse(transposeMultiply(rank.matrix.columns, byRow, rank.cholesky.kept)),
  );
  if (
    Number.isNaN(covariance.variance(inWorkingBasis(rank)(beyondOwn))) &&
    largest(addSparse(new Float64Array(design.columns.length), beyondOwn)) > 0
  )
    return NaN;
  const target = weights ? byRow.map((value, row) => value && value / weights[row]) : byRow;
  const influence = addScaled(influenceOf(rank.matrix, information.cholesky, working), target);
  return covariance.ofRows(addScaled(influence, design.projection.residualOf(target, checkpoint), -1));
}
