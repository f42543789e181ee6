import type { Checkpoint } from '../../base/checkpoint';
import { isRefusal, type Refusal } from '../../base/refusal';
import { applyDesign, type AppliedDesign } from '../../design/apply';
import type { Intervals, PredictedRows } from '../../inference/fit';
import { undeterminedRows, variancesOf } from '../../inference/predict';
import { byLayer, inLayer, layerCount } from '../../linalg/block-matrix';
import { criticalValue } from '../../linalg/distributions';
import { multiplyInto } from '../../linalg/multiply';
import { addScaled, range, repeat } from '../../linalg/vector';
import type { Table } from '../../table/table';
import type { Solved } from './regression';
import { isLeastSquares } from './response';
import { pearsonDispersion } from './statistics';

/** What some rows' predictors have beside their columns, and the rows for which the data do not determine that. */
export type OwnEffects = (applied: AppliedDesign) => { effects: Float64Array; undetermined: Uint32Array };

export function predictRows(
  solved: Solved,
  table: Table,
  checkpoint: Checkpoint,
  ownEffects?: OwnEffects,
): PredictedRows | Refusal {
  const { design, response, solution, single } = solved;
  const applied = applyDesign(design, table);
  if (isRefusal(applied)) return applied;
  const count = layerCount(design.columns);
  const own = ownEffects?.(applied);
  if (own) addScaled(applied.offset, own.effects);
  const predictor = multiplyInto(
    count > 1 ? repeat(applied.offset, count) : applied.offset,
    applied.columns,
    solution.coefficients,
  );
  for (const row of applied.missing.keys()) predictor[row] = NaN;
  const means = isLeastSquares(response.likelihood) ? predictor : response.likelihood.means(predictor);
  const byOutcome = (values: Float64Array): Float64Array[] =>
    range(count).map((index) => inLayer(values, { index, count }));
  const { columns } = byLayer(applied.columns)[0];
  const undetermined = own?.undetermined ?? undeterminedRows(single.rank, columns, byOutcome(means)[0], checkpoint);
  const { covariance, separation } = solved;
  // Under separation a predictor may have no finite value, and then no interval.
  const hasIntervals = covariance && count === 1 && !own && !separation?.unbounded.includes(1);
  return {
    ...applied,
    means: byOutcome(means),
    predictors: byOutcome(count > 1 ? means.map(Math.log) : predictor),
    undetermined: new Set(undetermined),
    whyUndetermined: 'indicators sum to 1',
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
  const noise = pearsonDispersion(solved, solved.solution);
  return { ...ofMean, low: bound(-1, noise), high: bound(1, noise) };
}
