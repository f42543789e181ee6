import { areaY, dot, line, ruleX, ruleY, type Markish, type PlotOptions } from '@observablehq/plot';
import { formatNumber } from '../../src/core/base/wording';
import type { Encodings } from '../../src/core/report/encodings';
import type { DescentReport, FitReport } from '../../src/core/report/fit';
import { colours, gridAxis, namedRows, palette, tick, tipped } from './axes';

type Search = NonNullable<FitReport['crossValidation']>;

export function lossCurve({ curve }: DescentReport): PlotOptions {
  const points = curve.map(({ iteration: x, loss: y }) => ({ x, y, title: `step ${x}: ${formatNumber(y, 6)}` }));
  const ticks = [0, 1, 10, 100, 1000, 10_000].filter((step) => step <= (curve.at(-1)?.iteration ?? 0));
  const marks = [line(points, { ...tipped, stroke: colours.mark })];
  return { x: { type: 'symlog', label: 'step', ticks, tickFormat: tick }, y: gridAxis('loss'), marks };
}

/** A plot with lines at the chosen αs, and ticks at up to six powers of ten, written as α is typed. */
function alongAlpha({ curve, best, oneStandardError }: Search, label: string, marks: Markish[]): PlotOptions {
  const high = Math.floor(Math.log10(curve[0].alpha));
  const low = Math.ceil(Math.log10(curve[curve.length - 1].alpha));
  const step = Math.ceil((high - low + 1) / 6);
  const ticks = Array.from({ length: Math.floor((high - low) / step) + 1 }, (_, at) => Number(`1e${low + at * step}`));
  const tickFormat = (at: number): string => (at >= 1e6 ? at.toExponential().replace('+', '') : formatNumber(at));
  const stroke = colours.model;
  const chosen = [ruleX([best], { stroke }), ruleX([oneStandardError], { stroke, strokeDasharray: '3 3' })];
  return { x: { type: 'log', label: 'α', ticks, tickFormat }, y: gridAxis(label), marks: [marks, chosen] };
}

export function errorCurve(search: Search): PlotOptions {
  const points = search.curve.map(({ alpha, error, stdError }) => {
    const title = `α = ${alpha}\nerror ${formatNumber(error)} ± ${formatNumber(stdError, 2)}`;
    return { x: alpha, y: error, low: error - stdError, high: error + stdError, title };
  });
  return alongAlpha(search, 'held-out error', [
    areaY(points, { x: 'x', y1: 'low', y2: 'high', fill: colours.mark, fillOpacity: 0.15 }),
    line(points, { ...tipped, stroke: colours.mark }),
  ]);
}

export function coefficientPath(search: Search): PlotOptions {
  const points = search.path.flatMap(({ name, estimates }) =>
    search.curve.map(({ alpha }, at) => {
      return { name, x: alpha, y: estimates[at], title: `${name}\n${formatNumber(estimates[at])} at α = ${alpha}` };
    }),
  );
  const marks = [line(points, { ...tipped, stroke: 'name' })];
  return { ...alongAlpha(search, 'estimate', marks), color: { type: 'categorical', range: palette } };
}

export const mostDotRows = 24;

export function encodingDots({ names, variants, pooling, hasIntercept }: Encodings, width: number): PlotOptions {
  const rows = names.map((y, column) => {
    const points = [...variants, pooling ?? []].flat().flatMap(({ title, estimates }, variant) => {
      const x = estimates[column];
      return x === null ? [] : { x, y, variant, title: `${title}\n${y} = ${formatNumber(x)}` };
    });
    const values = points.map(({ x }) => x);
    return { y, points, low: Math.min(...values), high: Math.max(...values) };
  });
  // An intercept far from the other coefficients would squeeze them all into one spot.
  const reach = Math.max(...rows.slice(1).flatMap(({ low, high }) => [-low, high]));
  const moved = rows
    .filter(({ low, high }, column) => column > 0 || !hasIntercept || Math.max(-low, high) < 3 * reach)
    .sort((a, b) => b.high - b.low - (a.high - a.low))
    .slice(0, mostDotRows);
  const shown = rows.filter((row) => moved.includes(row));
  const points = shown.flatMap((row) => row.points);
  const ofVariant = (wanted: number): object[] => points.filter(({ variant }) => variant === wanted);
  const marks = [
    ruleX([0], { stroke: colours.faint }),
    ruleY(shown, { y: 'y', x1: 'low', x2: 'high', stroke: colours.mark, strokeOpacity: 0.4 }),
    dot(ofVariant(0), { x: 'x', y: 'y', r: 5, stroke: colours.model }),
    dot(ofVariant(variants.length), { x: 'x', y: 'y', r: 5, symbol: 'diamond', stroke: colours.mark }),
    dot(points, { ...tipped, r: 2.5, fill: colours.mark, fillOpacity: 0.7 }),
  ];
  return { ...namedRows(shown, width, 20), x: gridAxis('estimate'), marks };
}
