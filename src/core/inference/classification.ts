import { gather, indicesWhere } from '../linalg/codes';
import { finiteOrNull, largest, mean, product, sum } from '../linalg/vector';
import type { Classification } from '../report/classifier';
import { type Outcome, pooled, type Scored, weightOf } from './scored';

/** Predictors that differ by less are tied: they are one value, rounded in two ways. */
export const tiedWithin = 1e-11;

/** `usual` is the class that a guess without a model would name; by default the commonest in these rows. */
export function classify(scored: Scored, threshold = 0.5, usual?: number): Classification {
  const { outcomes, weights, deviance, missed = 0 } = scored;
  const table = outcomes.length > 1 ? classTable(scored) : twoClassTable(scored, threshold);
  const totals = table.map(sum);
  const total = sum(totals) + missed;
  const areas = outcomes.map((outcome) => areaUnderRoc(outcome, weights)).filter(Number.isFinite);
  const [[trueNegative, falsePositive], [falseNegative, truePositive]] = table;
  const confusion = { truePositive, falsePositive, falseNegative, trueNegative };
  return {
    auc: areas.length ? sum(areas) / areas.length : undefined,
    logLoss: missed ? null : finiteOrNull(deviance / (2 * total)),
    accuracy: sum(table.map((counts, actual) => counts[actual])) / total,
    baselineAccuracy: (usual === undefined ? largest(totals) : totals[usual]) / total,
    ...(outcomes.length > 1 ? { classTable: table } : { confusion }),
  };
}

export function commonestClass({ outcomes, weights }: Scored): number {
  const shares = outcomes.map(({ observed }) => mean(observed, weights));
  return shares.length > 1 ? shares.indexOf(largest(shares)) : Number(shares[0] > 0.5);
}

function twoClassTable(
  { outcomes: [{ observed: y, predictor: scores }], weights, link }: Scored,
  threshold: number,
): number[][] {
  const even = link.predictor(threshold);
  const counts = new Float64Array(4);
  for (let row = 0; row < y.length; row++) counts[2 * y[row] + +(scores[row] >= even)] += weights ? weights[row] : 1;
  return [[...counts.subarray(0, 2)], [...counts.subarray(2)]];
}

function classTable({ outcomes, weights }: Scored): number[][] {
  const table = outcomes.map(() => outcomes.map(() => 0));
  for (let row = 0; row < outcomes[0].observed.length; row++) {
    let actual = 0;
    let likeliest = 0;
    outcomes.forEach(({ observed, predictor }, index) => {
      if (observed[row] === 1) actual = index;
      if (predictor[row] > outcomes[likeliest].predictor[row]) likeliest = index;
    });
    table[actual][likeliest] += weights ? weights[row] : 1;
  }
  return table;
}

function areaUnderRoc(outcome: Outcome, weights: Float64Array | undefined): number {
  let area = 0;
  let lastFalse = 0;
  let lastTrue = 0;
  traceRoc(outcome, weights, (falseRate, trueRate) => {
    area += ((falseRate - lastFalse) * (trueRate + lastTrue)) / 2;
    lastFalse = falseRate;
    lastTrue = trueRate;
  });
  return area;
}

/** Visits the ROC curve's corners, from the highest threshold down. Scores that differ by rounding alone are tied. */
export function traceRoc(
  { observed: y, predictor: scores }: Outcome,
  weights: Float64Array | undefined,
  visit: (falseRate: number, trueRate: number, threshold: number) => void,
): void {
  const [negatives, positives] = [0, 1].map((label) => {
    const rows = indicesWhere(y.length, (row) => y[row] === label);
    if (!weights) return { sorted: gather(scores, rows).sort(), weights, total: rows.length };
    const own = gather(
      weights,
      rows.sort((a, b) => scores[a] - scores[b]),
    );
    return { sorted: gather(scores, rows), weights: own, total: sum(own) };
  });
  let i = negatives.sorted.length - 1;
  let j = positives.sorted.length - 1;
  let falseCount = 0;
  let trueCount = 0;
  while (i >= 0 || j >= 0) {
    const threshold =
      Math.max(i >= 0 ? negatives.sorted[i] : -Infinity, j >= 0 ? positives.sorted[j] : -Infinity) - tiedWithin;
    for (; i >= 0 && !(negatives.sorted[i] < threshold); i--) falseCount += negatives.weights?.[i] ?? 1;
    for (; j >= 0 && !(positives.sorted[j] < threshold); j--) trueCount += positives.weights?.[j] ?? 1;
    visit(falseCount / negatives.total, trueCount / positives.total, threshold);
  }
}

/**
 * The figures of held-out folds. Each fold has its own intercept, which would spoil a pooled ranking: a constant model
 * would score far under one half. So the AUC counts only pairs of rows within a fold (Forman and Scholz 2010).
 */
export function classifyFolds(folds: Scored[], threshold?: number): Classification {
  const areas = folds[0].outcomes
    .map((_, at) => {
      const parts = folds.map((fold) => {
        const positives = sum(product(fold.outcomes[at].observed, fold.weights));
        const pairs = positives * (weightOf(fold) - positives);
        return { pairs, area: pairs > 0 ? areaUnderRoc(fold.outcomes[at], fold.weights) || 0 : 0 };
      });
      return sum(parts.map(({ pairs, area }) => pairs * area)) / sum(parts.map(({ pairs }) => pairs));
    })
    .filter(Number.isFinite);
  return { ...classify(pooled(folds), threshold), auc: areas.length ? sum(areas) / areas.length : undefined };
}
