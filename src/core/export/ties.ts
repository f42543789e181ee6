import { multiplyInto } from '../linalg/multiply';
import { dot, range } from '../linalg/vector';
import { lassoShare, penaltyScales } from '../fit/penalty';
import { totalWeight } from '../fit/response';
import { penaltyOf } from '../model/model';
import { decideRank } from '../rank/rank';
import type { Fitted } from '../report/analyze';

/**
 * The columns whose coefficients can differ between two solutions of a lasso. Every solution has the same residuals
 * and uses only columns whose slope is at the threshold, so two of them differ by a null vector of those columns.
 */
export function findTies({ design, rank, problem: { target, alpha }, fit }: Fitted): number[] {
  const { columns, frame, model } = design;
  const penalty = penaltyOf(model);
  if (!fit.interchangeable?.length || lassoShare(penalty) < 1) return [];
  const scales = penaltyScales(design, penalty, target.weights);
  const threshold = alpha * totalWeight(target);
  const usable = range(columns.length).filter((column) => {
    if (rank.estimable[column]) return false;
    const values = multiplyInto(new Float64Array(frame.rowCount), [columns[column]], Float64Array.of(1));
    return Math.abs(dot(values, fit.residuals, target.weights)) >= (1 - 1e-4) * threshold * scales[column];
  });
  if (usable.length === 0) return [];
  const { estimable } = decideRank({ ...design, columns: usable.map((column) => columns[column]) }, () => undefined);
  return usable.filter((_, at) => !estimable[at]);
}
