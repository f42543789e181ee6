import type { NumberVariable } from '../../design/variable';
import type { NewRows } from '../../inference/predict';
import { finiteOrNull } from '../../inference/statistics';
import { criticalValue } from '../../linalg/distributions';
import { addScaled, largest, mean } from '../../linalg/vector';
import type { Bounds, Prediction } from '../../report/prediction';
import { fittedValues } from '../../solve/solution';
import type { FittedModel } from '../fit';

/** What is reported of new rows. `means` is null for those that get no prediction. */
export function valuesOf(
  fitted: FittedModel,
  rows: NewRows,
  means: Bounds,
): Pick<Prediction, 'predictions' | 'probabilities' | 'intervals' | 'originalPredictions' | 'originalMeans'> {
  const { layers } = fitted.regression.response;
  if (!layers)
    return { predictions: means, intervals: intervalsOf(fitted, rows, means), ...inOriginalUnits(fitted, means) };
  const chances = means.map((known, row) =>
    known === null ? null : layers.map((_, index) => rows.values[index * means.length + row]),
  );
  return {
    predictions: chances.map((own) => own && layers[own.indexOf(largest(own))]),
    probabilities: chances.map((own) => own && Object.fromEntries(layers.map((name, index) => [name, own[index]]))),
  };
}

/** Undoing a logarithm gives a median. Duan's smearing factor, the mean of the residuals undone, makes it a mean. */
function inOriginalUnits(
  { design, regression, solution }: FittedModel,
  means: Bounds,
): Pick<Prediction, 'originalPredictions' | 'originalMeans'> {
  const { logged } = design.model;
  if (!logged) return {};
  const { base, shift } = logged;
  const residuals = addScaled(
    (design.roles.target as NumberVariable).values.slice(),
    fittedValues(regression, solution),
    -1,
  );
  const smearing = mean(
    residuals.map((residual) => base ** residual),
    design.roles.frequency?.values,
  );
  const undo = (factor: number): Bounds =>
    means.map((value) => (value === null ? null : finiteOrNull(factor * base ** value - shift)));
  return { originalPredictions: undo(1), originalMeans: undo(smearing) };
}

/** They are made on the scale of the predictor, so that they stay within the mean's range. */
function intervalsOf(
  { covariance, regression, design, report }: FittedModel,
  { variances, predictor }: NewRows,
  means: Bounds,
): Prediction['intervals'] {
  // Under separation a predictor may have no finite value, and then no interval.
  if (!covariance || !variances || report.coefficients?.some(({ unbounded }) => unbounded)) return undefined;
  const { link, family, isLeastSquares } = regression.response.likelihood;
  const critical = criticalValue(covariance.df);
  const ends = new Float64Array(means.length);
  const bound = (sign: number, noise: number): Bounds => {
    for (let row = 0; row < ends.length; row++)
      ends[row] = means[row] === null ? NaN : sign * critical * Math.sqrt(variances[row] + noise);
    if (isLeastSquares) return boundsOf(addScaled(ends, predictor));
    return boundsOf(
      ends.map((reach, row) => {
        const end = link.mean(predictor[row] + (link.slope(predictor[row]) < 0 ? -reach : reach));
        // The inverse link jumps at zero, where the interval has no end.
        return sign * (end - (means[row] ?? NaN)) < 0 ? NaN : Math.max(family.range[0], Math.min(end, family.range[1]));
      }),
    );
  };
  const noise = (report.statistics?.residualSd ?? NaN) ** 2;
  return {
    meanLow: bound(-1, 0),
    meanHigh: bound(1, 0),
    ...(isLeastSquares && !design.roles.weights ? { low: bound(-1, noise), high: bound(1, noise) } : {}),
  };
}

export function boundsOf(values: Float64Array): Bounds {
  // A list that starts with a fraction is laid out for doubles at once, and not a second time when one is stored.
  const bounds: Bounds = [0.5];
  bounds.length = values.length;
  for (let row = 0; row < values.length; row++) {
    if (Number.isFinite(values[row])) bounds[row] = values[row];
    else bounds[row] = null;
  }
  return bounds;
}
