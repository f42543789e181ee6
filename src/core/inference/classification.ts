import { gather, indicesWhere } from '../linalg/codes';
import type { Classification } from '../report/fit';
import type { Response } from '../solve/response';

/** `scores` are log odds. */
export function classify({ y, weights }: Pick<Response, 'y' | 'weights'>, scores: Float64Array): Classification {
  const confusion = { truePositive: 0, falsePositive: 0, falseNegative: 0, trueNegative: 0 };
  for (let row = 0; row < y.length; row++) {
    const weight = weights ? weights[row] : 1;
    if (y[row] === 1 && scores[row] >= 0) confusion.truePositive += weight;
    else if (y[row] === 1) confusion.falseNegative += weight;
    else if (scores[row] >= 0) confusion.falsePositive += weight;
    else confusion.trueNegative += weight;
  }
  let [auc, lastFalse, lastTrue] = [0, 0, 0];
  traceRoc({ y, weights }, scores, (falseRate, trueRate) => {
    auc += ((falseRate - lastFalse) * (trueRate + lastTrue)) / 2;
    [lastFalse, lastTrue] = [falseRate, trueRate];
  });
  return { auc, confusion };
}

/** Visits the ROC curve's corners, from the highest threshold down. Scores that differ by rounding alone are tied. */
export function traceRoc(
  { y, weights }: Pick<Response, 'y' | 'weights'>,
  scores: Float64Array,
  visit: (falseRate: number, trueRate: number, threshold: number) => void,
): void {
  const [negatives, positives] = [0, 1].map((label) => {
    if (!weights) {
      const sorted = gather(
        scores,
        indicesWhere(y.length, (row) => y[row] === label),
      ).sort();
      return { sorted, weights: undefined, total: sorted.length };
    }
    const rows = [...y.keys()].filter((row) => y[row] === label).sort((a, b) => scores[a] - scores[b]);
    const own = rows.map((row) => weights[row]);
    return {
      sorted: Float64Array.from(rows, (row) => scores[row]),
      weights: own,
      total: own.reduce((a, b) => a + b, 0),
    };
  });
  let [i, j, falseCount, trueCount] = [negatives.sorted.length - 1, positives.sorted.length - 1, 0, 0];
  while (i >= 0 || j >= 0) {
    const threshold =
      Math.max(i >= 0 ? negatives.sorted[i] : -Infinity, j >= 0 ? positives.sorted[j] : -Infinity) - 1e-11;
    for (; i >= 0 && !(negatives.sorted[i] < threshold); i--) falseCount += negatives.weights?.[i] ?? 1;
    for (; j >= 0 && !(positives.sorted[j] < threshold); j--) trueCount += positives.weights?.[j] ?? 1;
    visit(falseCount / negatives.total, trueCount / positives.total, threshold);
  }
}
