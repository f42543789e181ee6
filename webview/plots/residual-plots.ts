import { line, ruleY, text, type PlotOptions } from '@observablehq/plot';
import { formatNumber } from '../../src/core/base/wording';
import type { ResidualPlots, ResidualPoint } from '../../src/core/report/plots';
import { gridAxis } from './axes';
import { colours } from './chart';
import { type RowDot, rowDots } from './points';

const title = ({ line: number, fitted, residual, leverage, cook }: ResidualPoint): string =>
  [
    `line ${number}`,
    `fitted ${formatNumber(fitted)}`,
    `residual ${formatNumber(residual)}`,
    ...(leverage === undefined
      ? []
      : [`leverage ${formatNumber(leverage, 2)}`, `Cook's distance ${formatNumber(cook, 2)}`]),
  ].join('\n');
const pointStyle = { r: 2.5, fill: colours.mark, fillOpacity: 0.55, title: 'title', tip: true };
const titled = (points: ResidualPoint[]): RowDot[] => points.map((point) => ({ ...point, title: title(point) }));

export function residualsAgainstFitted({ points }: ResidualPlots): PlotOptions {
  return {
    x: gridAxis('fitted'),
    y: gridAxis('residual'),
    marks: [
      ruleY([0], { stroke: colours.model }),
      rowDots(titled(points), { ...pointStyle, x: 'fitted', y: 'residual' }),
    ],
  };
}

export function normalQuantiles({ points }: ResidualPlots): PlotOptions {
  const reach = Math.max(1, ...points.map(({ theoretical }) => Math.abs(theoretical ?? 0)));
  return {
    x: gridAxis('normal quantile'),
    y: gridAxis('standardised residual'),
    marks: [
      line(
        [
          [-reach, -reach],
          [reach, reach],
        ],
        { stroke: colours.model },
      ),
      rowDots(titled(points), { ...pointStyle, x: 'theoretical', y: 'standardized' }),
    ],
  };
}

export function leverageAgainstResidual({ points: all }: ResidualPlots): PlotOptions {
  const points = all.filter(({ cook }) => typeof cook === 'number');
  const influential = points.toSorted((a, b) => (b.cook ?? 0) - (a.cook ?? 0)).slice(0, 3);
  return {
    x: gridAxis('leverage'),
    y: gridAxis('standardised residual'),
    r: { range: [1.5, 8] },
    marks: [
      ruleY([0], { stroke: colours.faint }),
      rowDots(titled(points), { ...pointStyle, x: 'leverage', y: 'standardized', r: 'cook' }),
      text(influential, {
        x: 'leverage',
        y: 'standardized',
        text: (point: ResidualPoint) => String(point.line),
        dx: -10,
        textAnchor: 'end',
      }),
    ],
  };
}
