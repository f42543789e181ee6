import { formatNumber, plural } from '../../base/wording';
import { tiedWithin, traceRoc } from '../../inference/classification';
import type { Outcome, Scored } from '../../inference/scored';
import { countBelow, mean, range } from '../../linalg/vector';
import type { Figure, Series } from '../../report/plots';

/** For the positive class, or for each of several against the rest. `rows` says which rows these are. */
export function classifierFigures(scored: Scored, names: string[], rows: string): Figure[] {
  const curves = scored.outcomes.map((outcome) => curveOfClass(outcome, scored));
  const isSeveral = curves.length > 1;
  const seriesOf = (mark: Series['mark'], pointsOf: (at: number) => Series['points']): Series[] =>
    curves.map((_, colour) => ({
      name: isSeveral ? names[colour] : undefined,
      colour,
      mark,
      points: pointsOf(colour),
    }));
  return [
    {
      title: `ROC curve (${rows})`,
      x: { label: 'false positive rate' },
      y: { label: 'true positive rate' },
      rules: { isDiagonal: true },
      series: seriesOf('line', (at) => [
        { x: 0, y: 0 },
        ...curves[at].map(({ falseRate, trueRate, label }) => ({ x: falseRate, y: trueRate, label })),
      ]),
    },
    {
      title: `Precision against recall (${rows})`,
      x: { label: 'recall' },
      y: { label: 'precision' },
      rules: { y: 0 },
      series: seriesOf('line', (at) =>
        curves[at].map(({ trueRate, precision, label }) => ({ x: trueRate, y: precision, label })),
      ),
    },
    {
      title: `Calibration (${rows})`,
      note: 'Each dot is a tenth of the rows. On the diagonal, the probabilities can be taken at their word.',
      x: { label: 'predicted probability' },
      y: { label: 'observed share' },
      rules: { isDiagonal: true },
      series: seriesOf('dots', (at) => calibrationOf(scored.outcomes[at], scored)),
    },
  ];
}

interface Corner {
  falseRate: number;
  trueRate: number;
  precision: number;
  label: string;
}

function curveOfClass(outcome: Outcome, scored: Scored): Corner[] {
  const { weights, link } = scored;
  const share = mean(outcome.observed, weights);
  const points: Corner[] = [];
  let travelled = -1;
  traceRoc(outcome, weights, (falseRate, trueRate, threshold) => {
    if (falseRate + trueRate - travelled < 0.004 && falseRate + trueRate < 2 - tiedWithin) return;
    travelled = falseRate + trueRate;
    const precision = (share * trueRate) / (share * trueRate + (1 - share) * falseRate);
    points.push({ label: `from probability ${formatNumber(link.mean(threshold), 2)}`, falseRate, trueRate, precision });
  });
  return points;
}

/** Rows with the same probability share a bin. */
function calibrationOf({ observed: y, predictor: scores }: Outcome, { weights, link }: Scored): Series['points'] {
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
    .map(({ predicted, observed, count }) => ({
      x: predicted / count,
      y: observed / count,
      label: plural(count, 'row'),
    }));
}
