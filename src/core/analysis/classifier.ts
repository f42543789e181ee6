import type { Checkpoint } from '../base/checkpoint';
import { type Refusal, refuse } from '../base/refusal';
import type { Link } from '../family/links';
import { classify, type Contest, contestsOf, isClassifier, traceRoc } from '../inference/classification';
import { countBelow, mean, range, sum } from '../linalg/vector';
import type { ClassCurve, Classification, ClassifierCurves, Confusion } from '../report/classifier';
import { heldOutRows } from '../solve/cross-validation';
import { canCrossValidate } from '../solve/folds';
import type { Regression } from '../solve/regression';
import type { FittedModel } from './fit';

/** Up to this many rows times columns, ten more fits take no time that anyone notices. */
const quickCells = 200_000;

export function isQuickToHoldOut({ design }: Regression): boolean {
  return design.rowSet.rowCount * design.columns.length <= quickCells && design.columns.length <= 150;
}

/** A classifier's figures by ten-fold cross-validation, or why it has none. */
export function heldOutFigures({ regression }: FittedModel, checkpoint: Checkpoint): Classification | Refusal {
  return whyNotHeldOut(regression) ?? classify(heldOutRows(regression, checkpoint));
}

/** On held-out rows if those are wanted and there are any, and else on the training rows. */
export function classifierCurves(
  { regression, solution }: FittedModel,
  wantsHeldOut: boolean,
  checkpoint: Checkpoint,
): ClassifierCurves | Refusal {
  const refusal = wantsHeldOut || !isClassifier(regression.response) ? whyNotHeldOut(regression) : undefined;
  if (refusal && !isClassifier(regression.response)) return refusal;
  const isHeldOut = wantsHeldOut && !refusal;
  const { response } = regression;
  const guesses = isHeldOut
    ? heldOutRows(regression, checkpoint)
    : { response, predictor: solution.rows().predictor, deviance: solution.deviance };
  const { link } = response.likelihood;
  const names = response.layers ?? response.classes?.slice(1) ?? [];
  const contests = contestsOf(guesses);
  return {
    isHeldOut,
    whyNotHeldOut: refusal?.error.message,
    figures: classify(guesses),
    curves: contests.map((contest, at) => curveOfClass(names[at], contest, link)),
    confusions: response.layers ? undefined : confusionsOf(contests[0], link),
  };
}

function whyNotHeldOut(regression: Regression): Refusal | undefined {
  if (!isClassifier(regression.response))
    return refuse(
      'not-a-classifier',
      'Held-out log loss, AUC and accuracy are for a target of classes. To cross-validate other models, compare them.',
    );
  if (canCrossValidate(regression)) return undefined;
  if (regression.design.absorption)
    return refuse('not-absorbable', 'A model with absorbed factors has no held-out figures.');
  return refuse(
    'too-few-rows',
    `There are too few ${regression.design.model.foldsBy === null ? 'rows' : 'clusters'} to hold some out.`,
  );
}

function curveOfClass(name: string, contest: Contest, link: Link): ClassCurve {
  const share = mean(contest.y, contest.weights);
  const points: ClassCurve['points'] = [];
  let travelled = -1;
  traceRoc(contest, (falseRate, trueRate, threshold) => {
    if (falseRate + trueRate - travelled < 0.004 && falseRate + trueRate < 2 - 1e-12) return;
    travelled = falseRate + trueRate;
    const precision = (share * trueRate) / (share * trueRate + (1 - share) * falseRate);
    points.push({ probability: link.mean(threshold), falseRate, trueRate, precision });
  });
  return { name, share, points, calibration: calibrationOf(contest, link) };
}

/** Rows with the same probability share a bin. */
function calibrationOf({ y, weights, scores }: Contest, link: Link): ClassCurve['calibration'] {
  const sorted = scores.toSorted();
  const edges = range(9).map((tenth) => sorted[Math.floor(((tenth + 1) * (sorted.length - 1)) / 10)] + 1e-11);
  const bins = range(10).map(() => ({ predicted: 0, observed: 0, count: 0 }));
  scores.forEach((score, row) => {
    const [bin, weight] = [bins[countBelow(edges, score)], weights?.[row] ?? 1];
    bin.predicted += weight * link.mean(score);
    bin.observed += weight * y[row];
    bin.count += weight;
  });
  return bins
    .filter(({ count }) => count > 0)
    .map(({ predicted, observed, count }) => ({ predicted: predicted / count, observed: observed / count, count }));
}

function confusionsOf({ y, weights, scores }: Contest, link: Link): Confusion[] {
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
