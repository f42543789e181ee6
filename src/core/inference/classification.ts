import { inLayer } from '../linalg/block-matrix';
import { gather, indicesWhere } from '../linalg/codes';
import { largest, mean, range, sum } from '../linalg/vector';
import type { Classification } from '../report/classifier';
import type { Response } from '../solve/response';
import { finiteOrNull } from './statistics';

/** Rows whose class is known, with what a model makes of them. */
export interface Guesses {
  response: Pick<Response, 'y' | 'weights' | 'layers' | 'likelihood'>;
  /** With a layer for each class, log probabilities. */
  predictor: Float64Array;
  deviance: number;
}

/** One class against the others. A higher score is a higher probability. */
export interface Contest {
  y: Float64Array;
  weights?: Float64Array;
  scores: Float64Array;
}

export function isClassifier({ classes, layers, likelihood }: Response): boolean {
  return !!layers || (!!classes && !!likelihood.family.target.takesTrials);
}

export function contestsOf({ response: { y, weights, layers }, predictor }: Guesses): Contest[] {
  return range(layers?.length ?? 1).map((index) => {
    const own = (values: Float64Array): Float64Array => inLayer(values, { index, count: layers?.length ?? 1 });
    return { y: own(y), weights: weights && own(weights), scores: own(predictor) };
  });
}

/** `usual` is the class that a guess without a model would name; by default the commonest in these rows. */
export function classify(guesses: Guesses, usual?: number): Classification {
  const contests = contestsOf(guesses);
  const { layers, likelihood } = guesses.response;
  const table = layers ? classTable(contests) : twoClassTable(contests[0], likelihood.link.predictor(0.5));
  const totals = table.map(sum);
  const total = sum(totals);
  const areas = contests.map(areaUnderRoc).filter(Number.isFinite);
  const [[trueNegative, falsePositive], [falseNegative, truePositive]] = table;
  return {
    auc: areas.length ? sum(areas) / areas.length : undefined,
    logLoss: finiteOrNull(guesses.deviance / (2 * total)),
    accuracy: sum(table.map((counts, actual) => counts[actual])) / total,
    baselineAccuracy: (usual === undefined ? largest(totals) : totals[usual]) / total,
    ...(layers ? { classTable: table } : { confusion: { truePositive, falsePositive, falseNegative, trueNegative } }),
  };
}

export function commonestClass({ y, weights, layers }: Response): number {
  const shares = range(layers?.length ?? 1).map((index) => {
    const layer = { index, count: layers?.length ?? 1 };
    return mean(inLayer(y, layer), weights && inLayer(weights, layer));
  });
  return layers ? shares.indexOf(largest(shares)) : Number(shares[0] > 0.5);
}

function twoClassTable({ y, weights, scores }: Contest, even: number): number[][] {
  const counts = new Float64Array(4);
  for (let row = 0; row < y.length; row++) counts[2 * y[row] + +(scores[row] >= even)] += weights ? weights[row] : 1;
  return [[...counts.subarray(0, 2)], [...counts.subarray(2)]];
}

function classTable(contests: Contest[]): number[][] {
  const table = contests.map(() => contests.map(() => 0));
  const [{ y: first, weights }] = contests;
  for (let row = 0; row < first.length; row++) {
    let [actual, likeliest] = [0, 0];
    contests.forEach(({ y, scores }, index) => {
      if (y[row] === 1) actual = index;
      if (scores[row] > contests[likeliest].scores[row]) likeliest = index;
    });
    table[actual][likeliest] += weights ? weights[row] : 1;
  }
  return table;
}

function areaUnderRoc(contest: Contest): number {
  let [area, lastFalse, lastTrue] = [0, 0, 0];
  traceRoc(contest, (falseRate, trueRate) => {
    area += ((falseRate - lastFalse) * (trueRate + lastTrue)) / 2;
    [lastFalse, lastTrue] = [falseRate, trueRate];
  });
  return area;
}

/** Visits the ROC curve's corners, from the highest threshold down. Scores that differ by rounding alone are tied. */
export function traceRoc(
  { y, weights, scores }: Contest,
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
