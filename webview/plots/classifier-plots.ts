import { dot, line, ruleY, type PlotOptions } from '@observablehq/plot';
import { formatNumber, plural } from '../../src/core/base/wording';
import type { ClassCurve, ClassifierCurves } from '../../src/core/report/classifier';
import { gridAxis } from './axes';
import { colours, seriesColour } from './chart';

const diagonal = (most = 1): ReturnType<typeof line> =>
  line(
    [
      [0, 0],
      [most, most],
    ],
    { stroke: colours.faint, strokeDasharray: '3 3' },
  );
const share = (label: string, most = 1): PlotOptions['x'] => ({ ...gridAxis(label), domain: [0, most] });

function describe(name: string, { probability, trueRate, falseRate, precision }: ClassCurve['points'][number]): string {
  const figures = Object.entries({
    'from probability': probability,
    recall: trueRate,
    precision,
    'false positive rate': falseRate,
  });
  return [name, ...figures.map(([label, value]) => `${label} ${formatNumber(value, 3)}`)].join('\n');
}

function pointsOf({ curves }: ClassifierCurves, start: ClassCurve['points'] = []): object[] {
  return curves.flatMap(({ name, points }, index) =>
    [...start, ...points].map((point) => ({
      ...point,
      name,
      colour: seriesColour(index),
      title: describe(name, point),
    })),
  );
}

const curveStyle = { z: 'name', stroke: 'colour', strokeWidth: 2, title: 'title', tip: true };

export function rocCurve(judged: ClassifierCurves): PlotOptions {
  const origin = { probability: 1, falseRate: 0, trueRate: 0, precision: NaN };
  return {
    x: share('false positive rate'),
    y: share('true positive rate'),
    color: { type: 'identity' },
    marks: [diagonal(), line(pointsOf(judged, [origin]), { ...curveStyle, x: 'falseRate', y: 'trueRate' })],
  };
}

export function precisionCurve(judged: ClassifierCurves): PlotOptions {
  return {
    x: share('recall'),
    y: share('precision'),
    color: { type: 'identity' },
    marks: [
      ruleY(judged.curves, { y: 'share', stroke: (_, index: number) => seriesColour(index), strokeDasharray: '3 3' }),
      line(pointsOf(judged), { ...curveStyle, x: 'trueRate', y: 'precision' }),
    ],
  };
}

export function calibrationCurve({ curves }: ClassifierCurves): PlotOptions {
  const bins = curves.flatMap(({ name, calibration }, index) =>
    calibration.map((bin) => ({
      ...bin,
      name,
      colour: seriesColour(index),
      title: `${name}, ${plural(bin.count, 'row')}\npredicted ${formatNumber(bin.predicted, 3)}\nobserved ${formatNumber(bin.observed, 3)}`,
    })),
  );
  const place = { x: 'predicted', y: 'observed' };
  const most = Math.min(1, 1.1 * Math.max(...bins.flatMap(({ predicted, observed }) => [predicted, observed])));
  return {
    x: share('predicted probability', most),
    y: share('observed share', most),
    color: { type: 'identity' },
    marks: [
      diagonal(most),
      line(bins, { ...place, z: 'name', stroke: 'colour' }),
      dot(bins, { ...place, r: 3, fill: 'colour', title: 'title', tip: true }),
    ],
  };
}
