import { isRefusal, type Refusal } from '../../base/refusal';
import type { Intervals, PredictedRows } from '../../inference/fit';
import { variancesOf } from '../../inference/predict';
import { layerCount } from '../../linalg/block-matrix';
import { criticalValue } from '../../linalg/distributions';
import { addScaled } from '../../linalg/vector';
import type { Table } from '../../table/table';
import { applyPredictor } from '../new-rows';
import type { Solved } from './regression';
import { isLeastSquares, splitLayers } from './response';
import { pearsonDispersion } from './statistics';

export function predictRows(solved: Solved, table: Table): PredictedRows | Refusal {
  const { design, response, solution, single, covariance, separation, checkpoint } = solved;
  const rows = applyPredictor(solved, solution.coefficients, table, single.rank);
  if (isRefusal(rows)) return rows;
  const { predictor, columns } = rows;
  const count = layerCount(design.columns);
  const means = isLeastSquares(response.likelihood) ? predictor : response.likelihood.means(predictor);
  // Under separation a predictor may have no finite value, and then no interval.
  const hasIntervals = covariance && count === 1 && !separation?.unbounded.includes(1);
  return {
    ...rows,
    means: splitLayers(means, count),
    predictors: splitLayers(count > 1 ? means.map(Math.log) : predictor, count),
    intervals: hasIntervals
      ? () =>
          intervalsOf(
            solved,
            covariance.df,
            predictor,
            variancesOf(single.rank, columns, means, covariance, checkpoint),
          )
      : undefined,
  };
}

/** They are made on the scale of the predictor, so that they stay within the mean's range. */
function intervalsOf(solved: Solved, df: number, predictor: Float64Array, variances: Float64Array): Intervals {
  const { likelihood } = solved.response;
  const { link, family } = likelihood;
  const critical = criticalValue(df);
  const bound = (sign: number, noise: number): Float64Array => {
    const ends = new Float64Array(predictor.length);
    for (let row = 0; row < ends.length; row++) ends[row] = sign * critical * Math.sqrt(variances[row] + noise);
    if (isLeastSquares(likelihood)) return addScaled(ends, predictor);
    return ends.map((reach, row) => {
      const end = link.mean(predictor[row] + (link.slope(predictor[row]) < 0 ? -reach : reach));
      // The inverse link jumps at zero, where the interval has no end.
      return sign * (end - link.mean(predictor[row])) < 0
        ? NaN
        : Math.max(family.range[0], Math.min(end, family.range[1]));
    });
  };
  const ofMean = { meanLow: bound(-1, 0), meanHigh: bound(1, 0) };
  if (!isLeastSquares(likelihood) || solved.design.roles.weights) return ofMean;
  const noise = pearsonDispersion(solved);
  return { ...ofMean, low: bound(-1, noise), high: bound(1, noise) };
}
