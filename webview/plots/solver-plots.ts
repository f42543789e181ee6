import { areaY, dot, line, ruleX, ruleY, type PlotOptions } from '@observablehq/plot';
import { formatNumber } from '../../src/core/base/wording';
import type { Encodings } from '../../src/core/report/encodings';
import type { FitReport } from '../../src/core/report/fit';
import { nameAxis, tick } from './axes';
import { colours, palette } from './chart';

type Search = NonNullable<FitReport['crossValidation']>;

export function lossCurve({ curve }: NonNullable<FitReport['descent']>): PlotOptions {
  const title = ({ iteration, loss }: (typeof curve)[number]): string => `step ${iteration}: ${formatNumber(loss, 6)}`;
  return {
    x: {
      type: 'symlog',
      label: 'step',
      ticks: [0, 1, 10, 100, 1000, 10_000].filter((step) => step <= (curve.at(-1)?.iteration ?? 0)),
      tickFormat: tick,
    },
    y: { label: 'loss', grid: true, tickFormat: tick },
    marks: [line(curve, { x: 'iteration', y: 'loss', stroke: colours.mark, title, tip: true })],
  };
}

/** Ticks at up to six powers of ten, written as α is typed. */
function alphaAxis({ curve }: Search): PlotOptions['x'] {
  const high = Math.floor(Math.log10(curve[0].alpha));
  const low = Math.ceil(Math.log10(curve[curve.length - 1].alpha));
  const step = Math.ceil((high - low + 1) / 6);
  const ticks = Array.from({ length: Math.floor((high - low) / step) + 1 }, (_, at) => Number(`1e${low + at * step}`));
  return {
    type: 'log',
    label: 'α',
    ticks,
    tickFormat: (alpha: number) => (alpha >= 1e6 ? alpha.toExponential().replace('+', '') : formatNumber(alpha)),
  };
}

const chosenAlphas = ({ best, oneStandardError }: Search): PlotOptions['marks'] => [
  ruleX([best], { stroke: colours.model }),
  ruleX([oneStandardError], { stroke: colours.model, strokeDasharray: '3 3' }),
];

export function errorCurve(search: Search): PlotOptions {
  const points = search.curve.map(({ alpha, error, stdError }) => ({
    alpha,
    error,
    low: error - stdError,
    high: error + stdError,
    title: `α = ${alpha}\nerror ${formatNumber(error)} ± ${formatNumber(stdError, 2)}`,
  }));
  return {
    x: alphaAxis(search),
    y: { label: 'held-out error', grid: true, tickFormat: tick },
    marks: [
      areaY(points, { x: 'alpha', y1: 'low', y2: 'high', fill: colours.mark, fillOpacity: 0.15 }),
      line(points, { x: 'alpha', y: 'error', stroke: colours.mark, title: 'title', tip: true }),
      chosenAlphas(search),
    ],
  };
}

export function coefficientPath(search: Search): PlotOptions {
  const points = search.path.flatMap(({ name, estimates }) =>
    estimates.map((estimate, at) => ({
      name,
      estimate,
      alpha: search.curve[at].alpha,
      title: `${name}\n${formatNumber(estimate)} at α = ${search.curve[at].alpha}`,
    })),
  );
  return {
    x: alphaAxis(search),
    y: { label: 'estimate', grid: true, tickFormat: tick },
    color: { type: 'categorical', range: palette },
    marks: [
      line(points, { x: 'alpha', y: 'estimate', stroke: 'name', title: 'title', tip: true }),
      chosenAlphas(search),
    ],
  };
}

export const mostDotRows = 24;

export function encodingDots({ names, variants, pooling, hasIntercept }: Encodings, width: number): PlotOptions {
  const rows = names.map((name, column) => {
    const points = [...variants, pooling ?? []].flat().flatMap(({ title, estimates }, variant) => {
      const estimate = estimates[column];
      return estimate === null
        ? []
        : { name, estimate, variant, title: `${title}\n${name} = ${formatNumber(estimate)}` };
    });
    const values = points.map(({ estimate }) => estimate);
    return { name, points, low: Math.min(...values), high: Math.max(...values) };
  });
  // An intercept far from the other coefficients would squeeze them all into one spot.
  const reach = Math.max(...rows.slice(1).flatMap(({ low, high }) => [-low, high]));
  const moved = rows
    .filter(({ low, high }, column) => column > 0 || !hasIntercept || Math.max(-low, high) < 3 * reach)
    .sort((a, b) => b.high - b.low - (a.high - a.low));
  const shown = rows.filter((row) => moved.indexOf(row) >= 0 && moved.indexOf(row) < mostDotRows);
  const points = shown.flatMap((row) => row.points);
  return {
    ...nameAxis(
      shown.map(({ name }) => name),
      width,
    ),
    height: 48 + 20 * shown.length,
    x: { label: 'estimate', grid: true, tickFormat: tick, inset: 8 },
    marks: [
      ruleX([0], { stroke: colours.faint }),
      ruleY(shown, { y: 'name', x1: 'low', x2: 'high', stroke: colours.mark, strokeOpacity: 0.4 }),
      dot(
        points.filter(({ variant }) => variant === 0),
        { x: 'estimate', y: 'name', r: 5, stroke: colours.model },
      ),
      dot(
        points.filter(({ variant }) => variant === variants.length),
        { x: 'estimate', y: 'name', r: 5, symbol: 'diamond', stroke: colours.mark },
      ),
      dot(points, {
        x: 'estimate',
        y: 'name',
        r: 2.5,
        fill: colours.mark,
        fillOpacity: 0.7,
        title: 'title',
        tip: true,
      }),
    ],
  };
}
