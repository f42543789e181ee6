import { dot, line, rectY, ruleX, ruleY, type Markish, type PlotOptions } from '@observablehq/plot';
import type { VNode } from 'preact';
import { clip, formatNumber } from '../../src/core/base/wording';
import type { Figure, Series } from '../../src/core/report/plots';
import { gridAxis, valueAxis } from './axes';
import { Chart, colours, Legend, seriesColour } from './chart';
import { type RowDot, rowDots } from './points';

export function FigureChart({ figure }: { figure: Figure }): VNode {
  const named = figure.series.filter(({ name }) => name !== undefined);
  return (
    <Chart title={figure.title} data={figure} draw={drawFigure}>
      <Legend names={named.map(({ name = '' }) => name)} colours={named.map(({ colour }) => colour)} />
      {figure.note && <span class="muted">{figure.note}</span>}
    </Chart>
  );
}

type Placed = { x: number };

function drawFigure({ x, y, series, rules = {} }: Figure, width: number): PlotOptions {
  const along = valueAxis(!!x.isDate);
  const marksOf = ({ mark, colour, points }: Series): Markish[] => {
    const stroke = seriesColour(colour);
    const placed = points.map((point) => ({
      ...point,
      x: along.place(point.x),
      title: [
        point.line ? `line ${point.line}` : [],
        point.label ?? [],
        `${along.spell(point.x)}, ${formatNumber(point.y)}`,
      ]
        .flat()
        .join('\n'),
    }));
    const at = { x: 'x', y: 'y', title: 'title', tip: series.length < 3 };
    if (mark === 'bars')
      return [
        rectY(placed, {
          x1: (bar: Placed) => bar.x - 0.4,
          x2: (bar: Placed) => bar.x + 0.4,
          y1: 'low',
          y2: 'high',
          fill: stroke,
          title: 'title',
        }),
      ];
    if (mark === 'stems') return [ruleX(placed, { ...at, stroke, strokeWidth: 3 })];
    if (mark !== 'dots')
      return [
        line(placed, {
          ...at,
          stroke,
          curve: mark === 'line' ? 'linear' : 'step-after',
          strokeDasharray: mark === 'dashed-steps' ? '4 3' : undefined,
        }),
      ];
    const style = { ...at, fill: stroke, r: points.length > 100 ? 2 : 3, fillOpacity: points.length > 100 ? 0.5 : 1 };
    const intervals = placed.filter(({ low }) => typeof low === 'number');
    return [
      ruleX(intervals, { x: 'x', y1: 'low', y2: 'high', stroke }),
      points[0]?.line ? rowDots(placed as RowDot[], style) : dot(placed, style),
    ];
  };
  const xs = series.flatMap(({ points }) => points.map((point) => point.x));
  const faint = { stroke: colours.faint };
  return {
    marginTop: 24,
    x: {
      ...gridAxis(x.label),
      tickFormat: undefined,
      ...along.scale,
      ...(x.names && {
        grid: false,
        ticks: [...x.names.keys()],
        tickFormat: (at: number) => clip(x.names?.[at] ?? '', Math.ceil((width / 7 / xs.length) * series.length)),
      }),
    },
    y: gridAxis(y.label),
    marks: [
      rules.x === undefined ? null : ruleX([along.place(rules.x)], faint),
      rules.y === undefined ? null : ruleY([rules.y], faint),
      rules.isDiagonal &&
        line(
          [Math.min(...xs), Math.max(...xs)].map((end) => [end, end]),
          faint,
        ),
      ...series.flatMap(marksOf),
    ],
  };
}
