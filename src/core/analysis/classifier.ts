import { isRefusal, type Refusal, refuse } from '../base/refusal';
import { classify, classifyFolds, tiedWithin, traceRoc } from '../inference/classification';
import { type Outcome, pooled, type Scored } from '../inference/scored';
import { countBelow, mean, range, sum } from '../linalg/vector';
import type { ClassCurve, Classification, ClassifierCurves, Confusion } from '../report/classifier';
import type { FittedModel } from './fit';
import { heldOutFolds } from './held-out';

const notAClassifier = refuse(
  'not-a-classifier',
  'Held-out log loss, AUC and accuracy are for a target of classes. To cross-validate other models, compare them.',
);

/** A classifier's figures by ten-fold cross-validation, or why it has none. */
export function heldOutFigures(fitted: FittedModel): Classification | Refusal {
  const folds = fitted.fit.isClassifier ? heldOutFolds(fitted) : notAClassifier;
  return isRefusal(folds) ? folds : classifyFolds(folds);
}

/** On held-out rows if those are wanted and there are any, and else on the training rows. */
export function classifierCurves(fitted: FittedModel, wantsHeldOut: boolean): ClassifierCurves | Refusal {
  const { fit, firstReport } = fitted;
  if (!fit.isClassifier) return notAClassifier;
  const folds = wantsHeldOut ? heldOutFolds(fitted) : undefined;
  const isHeldOut = Array.isArray(folds);
  const scored = isHeldOut ? pooled(folds) : fit.onRows();
  const names = fit.classes ?? firstReport.fit?.classes?.slice(1) ?? [];
  return {
    isHeldOut,
    whyNotHeldOut: isRefusal(folds) ? folds.error.message : undefined,
    figures: isHeldOut ? classifyFolds(folds) : classify(scored),
    curves: scored.outcomes.map((outcome, at) => curveOfClass(names[at], outcome, scored)),
    confusions: scored.outcomes.length > 1 ? undefined : confusionsOf(scored.outcomes[0], scored),
  };
}

function curveOfClass(name: string, outcome: Outcome, scored: Scored): ClassCurve {
  const { weights, link } = scored;
  const share = mean(outcome.observed, weights);
  const points: ClassCurve['points'] = [];
  let travelled = -1;
  traceRoc(outcome, weights, (falseRate, trueRate, threshold) => {
    if (falseRate + trueRate - travelled < 0.004 && falseRate + trueRate < 2 - tiedWithin) return;
    travelled = falseRate + trueRate;
    const precision = (share * trueRate) / (share * trueRate + (1 - share) * falseRate);
    points.push({ probability: link.mean(threshold), falseRate, trueRate, precision });
  });
  return { name, share, points, calibration: calibrationOf(outcome, scored) };
}

/** Rows with the same probability share a bin. */
function calibrationOf(
  { observed: y, predictor: scores }: Outcome,
  { weights, link }: Scored,
): ClassCurve['calibration'] {
  const sorted = scores.toSorted();
  const edges = range(9).map((tenth) => sorted[Math.floor(((tenth + 1) * (sorted.length - 1)) / 10)] + tiedWithin);
  const bins = range(10).map(() => ({ predicted: 0, observed: 0, count: 0 }));
  scores.forEach((score, row) => {
    const bin = bins[countBelow(edges, score)];
    const weight = weights?.[row] ?? 1;
    bin.predicted += weight * link.mean(score);
    bin.observed += weight * y[row];
    bin.count += weight;
  });
  return bins
    .filter(({ count }) => count > 0)
    .map(({ predicted, observed, count }) => ({ predicted: predicted / count, observed: observed / count, count }));
}

function confusionsOf({ observed: y, predictor: scores }: Outcome, { weights, link }: Scored): Confusion[] {
  const thresholds = range(101).map((step) => link.predictor(step / 100));
  // By class, and by how many thresholds a row reaches.
  const counts = [0, 1].map(() => new Float64Array(102));
  scores.forEach((score, row) => {
    const passed = countBelow(thresholds, score);
    counts[y[row]][passed + Number(thresholds[passed] === score)] += weights?.[row] ?? 1;
  });
  return thresholds.map((_, step) => {
    const [[trueNegative, falsePositive], [falseNegative, truePositive]] = counts.map((own) => [
      sum(own.subarray(0, step + 1)),
      sum(own.subarray(step + 1)),
    ]);
    return { truePositive, falsePositive, falseNegative, trueNegative };
  });
}
