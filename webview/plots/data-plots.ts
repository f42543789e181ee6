import { barX, dot, frame, line, pointer, ruleX, ruleY, text, tickX, tip, type PlotOptions } from '@observablehq/plot';
import { formatCount, formatNumber, plural } from '../../src/core/base/wording';
import type { Coefficient } from '../../src/core/report/fit';
import type { Box, DataPlots } from '../../src/core/report/plots';
import { nameAxis, shortNames, tick, valueAxis } from './axes';
import { colours } from './chart';
import { rowDots } from './points';

export function boxPlot({ boxes, target, dates }: DataPlots, width: number): PlotOptions {
  const { scale, place, spell } = valueAxis(dates.y);
  const at = (index: number) => (box: Box) => place(box.quartiles[index]);
  const outliers = boxes.flatMap((box) =>
    box.outliers.map((point) => ({
      ...point,
      level: box.level,
      value: place(point.value),
      title: `line ${point.line}\n${spell(point.value)}`,
    })),
  );
  const medians = boxes.map(({ level, count, quartiles: [, first, median, third] }) => ({
    level,
    value: place(median),
    title: `${level}: ${plural(count, 'row')}\nmedian ${spell(median)}\nquartiles ${spell(first)} to ${spell(third)}`,
  }));
  return {
    ...nameAxis(
      boxes.map(({ level }) => level),
      width,
    ),
    height: 50 + Math.max(18, Math.min(36, 200 / boxes.length)) * boxes.length,
    x: { ...scale, label: target, grid: true, inset: 8 },
    marks: [
      ruleY(boxes, { y: 'level', x1: at(0), x2: at(4), stroke: colours.faint }),
      barX(boxes, {
        y: 'level',
        x1: at(1),
        x2: at(3),
        fill: colours.mark,
        fillOpacity: 0.35,
        stroke: colours.mark,
        insetTop: 2,
        insetBottom: 2,
      }),
      tickX(boxes, { y: 'level', x: at(2), strokeWidth: 2, inset: 2 }),
      rowDots(outliers, { y: 'level', x: 'value', r: 2.5, stroke: colours.mark }),
      tip([...outliers, ...medians], pointer({ y: 'level', x: 'value', title: 'title' })),
    ],
  };
}

/** A box of zeros and ones says nothing, so a two-class target gets each level's share. */
export function sharePlot({ boxes, target }: DataPlots, width: number): PlotOptions {
  const title = ({ level, mean, count }: Box): string =>
    `${level}: ${formatNumber(100 * mean, 3)}% of ${plural(count, 'row')}`;
  return {
    ...nameAxis(
      boxes.map(({ level }) => level),
      width,
    ),
    height: 50 + 22 * boxes.length,
    x: { label: `share with ${target}`, grid: true, domain: [0, 1] },
    marks: [barX(boxes, { y: 'level', x: 'mean', fill: colours.mark, fillOpacity: 0.7, title, tip: true })],
  };
}

export function facetPlot({ facets, target, number, dates }: DataPlots, width: number): PlotOptions {
  const horizontal = valueAxis(dates.x);
  const vertical = valueAxis(dates.y);
  const at = ({ x, y }: { x: number; y: number }): object => ({ x: horizontal.place(x), y: vertical.place(y) });
  const across = Math.min(facets.length, facets.length === 4 || width < 400 ? 2 : 3);
  const place = (index: number): { fx: number; fy: number } => ({ fx: index % across, fy: Math.floor(index / across) });
  const points = facets.flatMap((facet, index) =>
    facet.points.map((point) => ({
      line: point.line,
      ...at(point),
      ...place(index),
      title: `line ${point.line}\n${horizontal.spell(point.x)}, ${vertical.spell(point.y)}`,
    })),
  );
  const curves = facets.flatMap((facet, index) => facet.curve.map((point) => ({ ...at(point), ...place(index) })));
  const names = shortNames(
    facets.map(({ level }) => level),
    Math.floor((width - 60) / across / 7) - 7,
  );
  const labels = facets.map(({ level, count }, index) => ({
    ...place(index),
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
      rowDots(points, {
        ...cell,
        x: 'x',
        y: 'y',
        r: 2,
        fill: colours.mark,
        fillOpacity: 0.5,
        title: 'title',
        tip: true,
      }),
      line(curves, { ...cell, x: 'x', y: 'y', stroke: colours.model, strokeWidth: 2 }),
      text(labels, {
        ...cell,
        text: 'label',
        frameAnchor: 'top-left',
        dx: 4,
        dy: 4,
      }),
    ],
  };
}

export function coefficientPlot(coefficients: Coefficient[], width: number): PlotOptions {
  const title = ({ name, estimate, low, high }: Coefficient): string =>
    `${name}\n${formatNumber(estimate)}${low === null ? '' : ` (${formatNumber(low)} to ${formatNumber(high)})`}`;
  return {
    ...nameAxis(
      coefficients.map(({ name }) => name),
      width,
    ),
    height: 50 + 20 * coefficients.length,
    x: { label: 'estimate', grid: true, tickFormat: tick, inset: 8 },
    marks: [
      ruleX([0], { stroke: colours.faint }),
      ruleY(
        coefficients.filter(({ low }) => low !== null),
        { y: 'name', x1: 'low', x2: 'high', stroke: colours.mark, strokeWidth: 2 },
      ),
      dot(coefficients, { y: 'name', x: 'estimate', r: 3.5, fill: colours.mark, title, tip: true }),
    ],
  };
}
