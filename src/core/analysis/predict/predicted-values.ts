import type { PredictedRows } from '../../inference/fit';
import { addScaled, finiteOrNull, largest, mean } from '../../linalg/vector';
import type { Bounds, Prediction } from '../../report/prediction';
import type { FittedModel } from '../fit';

type PredictedValues = Omit<Prediction, 'lines' | 'isLeastSquares' | 'notes' | 'testError' | 'notices'>;

/** What is reported of new rows. `means` is null for those that get no prediction. */
export function valuesOf(fitted: FittedModel, rows: PredictedRows, means: Bounds): PredictedValues {
  const { classes } = fitted.fit;
  const { threshold } = fitted.design.model.stored;
  const pair = fitted.firstReport.fit?.classes;
  const predictedClasses =
    pair && threshold !== undefined
      ? means.map((chance) => (chance === null ? null : pair[Number(chance >= threshold)]))
      : undefined;
  if (!classes)
    return {
      predictions: means,
      predictedClasses,
      medians: rows.medians && boundsOf(rows.medians()).map((median, row) => (means[row] === null ? null : median)),
      intervals: intervalsOf(rows, means),
      ...inOriginalUnits(fitted, means),
    };
  const chances = means.map((known, row) => (known === null ? null : rows.means.map((own) => own[row])));
  return {
    predictions: chances.map((own) => own && classes[own.indexOf(largest(own))]),
    probabilities: chances.map((own) => own && Object.fromEntries(classes.map((name, index) => [name, own[index]]))),
  };
}

/** Undoing a logarithm gives a median. Duan's smearing factor, the mean of the residuals undone, makes it a mean. */
function inOriginalUnits({ design, fit }: FittedModel, means: Bounds): Partial<PredictedValues> {
  const { logged } = design.model;
  if (!logged) return {};
  const { base, shift } = logged;
  const [{ observed, predictor }] = fit.onRows().outcomes;
  const undone = addScaled(observed.slice(), predictor, -1).map((residual) => base ** residual);
  const smearing = mean(undone, design.roles.frequency?.values);
  const undo = (factor: number): Bounds =>
    means.map((value) => (value === null ? null : finiteOrNull(factor * base ** value - shift)));
  return { originalPredictions: undo(1), originalMeans: undo(smearing) };
}

function intervalsOf(rows: PredictedRows, means: Bounds): Prediction['intervals'] {
  const ends = rows.intervals?.();
  if (!ends) return undefined;
  for (let row = 0; row < means.length; row++)
    if (means[row] === null) for (const each of Object.values(ends)) each[row] = NaN;
  const [low, high] = [ends.low, ends.high].map((each) => each && boundsOf(each));
  return { meanLow: boundsOf(ends.meanLow), meanHigh: boundsOf(ends.meanHigh), low, high };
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
