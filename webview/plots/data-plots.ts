import { barX, frame, line, pointer, ruleX, ruleY, text, tickX, tip } from '@observablehq/plot';
import type { Markish, PlotOptions } from '@observablehq/plot';
import { formatCount, formatNumber, plural } from '../../src/core/base/wording';
import type { Coefficient } from '../../src/core/report/fit';
import type { DataPlots, ResidualPlots, ResidualPoint } from '../../src/core/report/plots';
import { colours, diagonal, gridAxis, intervalMarks, namedRows, shortNames, tipped, valueAxis } from './axes';
import { rowDots } from './points';

// The plots of the Plots tab: of the data, of the residuals and of the coefficients.

export function boxPlot({ boxes, target, dates }: DataPlots, width: number): PlotOptions {
  const { scale, place, spell } = valueAxis(dates.y);
  const outliers = boxes.flatMap(({ level: y, outliers: own }) =>
    own.map(({ line, value }) => ({ line, x: place(value), y, title: `line ${line}\n${spell(value)}` })),
  );
  const rows = boxes.map(({ level, count, quartiles }) => {
    const [low, x1, x, x2, high] = quartiles.map(place);
    const [, first, median, third] = quartiles.map(spell);
    const title = `${level}: ${plural(count, 'row')}\nmedian ${median}\nquartiles ${first} to ${third}`;
    return { y: level, low, x1, x, x2, high, title };
  });
  const style = { fill: colours.mark, fillOpacity: 0.35, stroke: colours.mark, insetTop: 2, insetBottom: 2 };
  return {
    ...namedRows(rows, width, Math.max(18, Math.min(36, 200 / boxes.length))),
    x: { ...scale, label: target, grid: true, inset: 8 },
    marks: [
      ruleY(rows, { y: 'y', x1: 'low', x2: 'high', stroke: colours.faint }),
      barX(rows, { y: 'y', x1: 'x1', x2: 'x2', ...style }),
      tickX(rows, { y: 'y', x: 'x', strokeWidth: 2, inset: 2 }),
      rowDots(outliers, { y: 'y', x: 'x', r: 2.5, stroke: colours.mark }),
      tip([...outliers, ...rows], pointer({ y: 'y', x: 'x', title: 'title' })),
    ],
  };
}

/** A box of zeros and ones says nothing, so a two-class target gets each level's share. */
export function sharePlot({ boxes, target }: DataPlots, width: number): PlotOptions {
  const rows = boxes.map(({ level, mean, count }) => {
    return { x: mean, y: level, title: `${level}: ${formatNumber(100 * mean, 3)}% of ${plural(count, 'row')}` };
  });
  return {
    ...namedRows(rows, width, 22),
    x: { label: `share with ${target}`, grid: true, domain: [0, 1] },
    marks: [barX(rows, { ...tipped, fill: colours.mark, fillOpacity: 0.7 })],
  };
}

export function facetPlot({ facets, target, number, dates }: DataPlots, width: number): PlotOptions {
  const horizontal = valueAxis(dates.x);
  const vertical = valueAxis(dates.y);
  const across = Math.min(facets.length, facets.length === 4 || width < 400 ? 2 : 3);
  const cellOf = (index: number): object => ({ fx: index % across, fy: Math.floor(index / across) });
  const at = ({ x, y }: { x: number; y: number }): object => ({ x: horizontal.place(x), y: vertical.place(y) });
  const points = facets.flatMap((facet, index) =>
    facet.points.map((point) => {
      const title = `line ${point.line}\n${horizontal.spell(point.x)}, ${vertical.spell(point.y)}`;
      return { line: point.line, ...at(point), ...cellOf(index), title };
    }),
  );
  const curves = facets.flatMap((facet, index) => facet.curve.map((point) => ({ ...at(point), ...cellOf(index) })));
  const levels = facets.map(({ level }) => level);
  const names = shortNames(levels, Math.floor((width - 60) / across / 7) - 7);
  const labels = facets.map(({ level, count }, index) => ({
    ...cellOf(index),
    label: level && `${names.get(level)} (${formatCount(count)})`,
  }));
  const cell = { fx: 'fx', fy: 'fy' };
  return {
    height: 56 + (facets.length > across ? 300 : 200),
    marginTop: 24,
    fx: { axis: null, padding: 0.06 },
    fy: { axis: null, padding: 0.06 },
    x: { ...horizontal.scale, label: number, ticks: Math.max(2, Math.floor(width / across / 70)), inset: 8 },
    y: { ...vertical.scale, label: target, grid: true, insetTop: 16, insetBottom: 6 },
    marks: [
      frame({ strokeOpacity: 0.2 }),
      rowDots(points, { ...cell, ...tipped, r: 2, fill: colours.mark, fillOpacity: 0.5 }),
      line(curves, { ...cell, x: 'x', y: 'y', stroke: colours.model, strokeWidth: 2 }),
      text(labels, { ...cell, text: 'label', frameAnchor: 'top-left', dx: 4, dy: 4 }),
    ],
  };
}

function residualDots(points: ResidualPoint[], channels: Record<string, keyof ResidualPoint>): Markish {
  const titled = points.map((point) => {
    const { line, fitted, residual, leverage, cook } = point;
    const title = `line ${line}\nfitted ${formatNumber(fitted)}\nresidual ${formatNumber(residual)}`;
    const influence = `\nleverage ${formatNumber(leverage, 2)}\nCook's distance ${formatNumber(cook, 2)}`;
    return { ...point, title: leverage === undefined ? title : title + influence };
  });
  return rowDots(titled, { ...tipped, r: 2.5, fill: colours.mark, fillOpacity: 0.55, ...channels });
}

export function residualsAgainstFitted({ points }: ResidualPlots): PlotOptions {
  const marks = [ruleY([0], { stroke: colours.model }), residualDots(points, { x: 'fitted', y: 'residual' })];
  return { x: gridAxis('fitted'), y: gridAxis('residual'), marks };
}

export function normalQuantiles({ points }: ResidualPlots): PlotOptions {
  const reach = Math.max(1, ...points.map(({ theoretical }) => Math.abs(theoretical ?? 0)));
  const marks = [diagonal(-reach, reach, colours.model), residualDots(points, { x: 'theoretical', y: 'standardized' })];
  return { x: gridAxis('normal quantile'), y: gridAxis('standardised residual'), marks };
}

export function leverageAgainstResidual({ points: all }: ResidualPlots): PlotOptions {
  const points = all.filter(({ cook }) => typeof cook === 'number');
  const influential = points.toSorted((a, b) => (b.cook ?? 0) - (a.cook ?? 0)).slice(0, 3);
  const place = { x: 'leverage', y: 'standardized' } as const;
  const marks = [
    ruleY([0], { stroke: colours.faint }),
    residualDots(points, { ...place, r: 'cook' }),
    text(influential, { ...place, text: (point: ResidualPoint) => String(point.line), dx: -10, textAnchor: 'end' }),
  ];
  return { x: gridAxis('leverage'), y: gridAxis('standardised residual'), r: { range: [1.5, 8] }, marks };
}

export function coefficientPlot(coefficients: Coefficient[], width: number): PlotOptions {
  const rows = coefficients.map(({ name, estimate, low, high }) => {
    const interval = low === null ? '' : ` (${formatNumber(low)} to ${formatNumber(high)})`;
    return { x: estimate, y: name, low, high, title: `${name}\n${formatNumber(estimate)}${interval}` };
  });
  const marks = [ruleX([0], { stroke: colours.faint }), intervalMarks(rows, colours.mark)];
  return { ...namedRows(rows, width, 20), x: gridAxis('estimate'), marks };
}
