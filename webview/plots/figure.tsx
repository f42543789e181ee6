import { dot, line, rectY, ruleX, ruleY, type Markish, type PlotOptions } from '@observablehq/plot';
import type { VNode } from 'preact';
import { clip, formatNumber } from '../../src/core/base/wording';
import type { Figure, Series } from '../../src/core/report/plots';
import { colours, diagonal, gridAxis, seriesColour, tipped, valueAxis } from './axes';
import { Chart } from './chart';
import { type RowDot, rowDots } from './points';

const longestName = 14;

export function figureChart(figure: Figure): VNode {
  const { title, series, note } = figure;
  return <Chart key={title} title={title} data={figure} draw={drawFigure} legend={series} notes={[note]} />;
}

function drawFigure({ x, y, series, rules = {} }: Figure, width: number): PlotOptions {
  const along = valueAxis(!!x.isDate);
  const marksOf = ({ mark, colour, points }: Series): Markish => {
    const stroke = seriesColour(colour);
    const placed = points.map((point) => {
      const lines = [
        point.line && `line ${point.line}`,
        point.label,
        `${along.spell(point.x)}, ${formatNumber(point.y)}`,
      ];
      return { ...point, x: along.place(point.x), title: lines.filter(Boolean).join('\n') };
    });
    const at = { ...tipped, tip: series.length < 3 };
    const ends = { y1: 'low', y2: 'high' };
    const edge = (side: number): number[] => points.map((bar) => bar.x + side);
    if (mark === 'bars') return rectY(placed, { x1: edge(-0.4), x2: edge(0.4), ...ends, fill: stroke, title: 'title' });
    if (mark === 'stems') return ruleX(placed, { ...at, stroke, strokeWidth: 3 });
    const strokeDasharray = mark === 'dashed-steps' ? '4 3' : undefined;
    const curve = mark === 'line' ? 'linear' : 'step-after';
    if (mark !== 'dots') return line(placed, { ...at, stroke, curve, strokeDasharray });
    const style = { ...at, fill: stroke, r: points.length > 100 ? 2 : 3, fillOpacity: points.length > 100 ? 0.5 : 1 };
    const intervals = placed.filter(({ low }) => typeof low === 'number');
    const dots = points[0]?.line ? rowDots(placed as RowDot[], style) : dot(placed, style);
    return [ruleX(intervals, { x: 'x', ...ends, stroke }), dots];
  };
  const xs = series.flatMap(({ points }) => points.map((point) => point.x));
  const names = x.names?.map((name) => clip(name, longestName));
  const longest = 7 * Math.max(0, ...(names ?? []).map(({ length }) => length));
  const isSlanted = longest * (names?.length ?? 0) > width - 80;
  const named = names && {
    grid: false,
    ticks: [...names.keys()],
    tickFormat: (at: number): string => names[at],
    tickRotate: isSlanted ? -45 : 0,
  };
  return {
    marginTop: 24,
    ...(isSlanted && { marginBottom: 36 + 0.6 * longest }),
    x: { ...gridAxis(x.label), tickFormat: undefined, ...along.scale, ...named },
    y: gridAxis(y.label),
    marks: [
      rules.x === undefined ? null : ruleX([along.place(rules.x)], { stroke: colours.faint }),
      rules.y === undefined ? null : ruleY([rules.y], { stroke: colours.faint }),
      rules.isDiagonal && diagonal(Math.min(...xs), Math.max(...xs), colours.faint),
      series.map(marksOf),
    ],
  };
}
