import { line, ruleY, text, type PlotOptions } from '@observablehq/plot';
import { formatNumber } from '../../src/core/base/wording';
import type { ResidualPlots, ResidualPoint } from '../../src/core/report/plots';
import { tick } from './axes';
import { colours } from './chart';
import { rowDots, type RowDot } from './points';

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
const axis = (label: string): PlotOptions['x'] => ({ label, grid: true, tickFormat: tick, inset: 6 });

export function residualsAgainstFitted({ points }: ResidualPlots): PlotOptions {
  return {
    x: axis('fitted'),
    y: axis('residual'),
    marks: [
      ruleY([0], { stroke: colours.model }),
      rowDots(titled(points), { ...pointStyle, x: 'fitted', y: 'residual' }),
    ],
  };
}

export function normalQuantiles({ points }: ResidualPlots): PlotOptions {
  const reach = Math.max(1, ...points.map(({ theoretical }) => Math.abs(theoretical ?? 0)));
  return {
    x: axis('normal quantile'),
    y: axis('standardised residual'),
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
    x: axis('leverage'),
    y: axis('standardised residual'),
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

export function rocCurve({ roc = [] }: ResidualPlots): PlotOptions {
  const describe = ({ falseRate, trueRate, probability }: (typeof roc)[number]): string =>
    `from probability ${formatNumber(probability, 3)}\ntrue positive rate ${formatNumber(trueRate, 3)}\nfalse positive rate ${formatNumber(falseRate, 3)}`;
  return {
    x: axis('false positive rate'),
    y: axis('true positive rate'),
    marks: [
      line(
        [
          [0, 0],
          [1, 1],
        ],
        { stroke: colours.faint, strokeDasharray: '3 3' },
      ),
      line(roc, { x: 'falseRate', y: 'trueRate', stroke: colours.mark, strokeWidth: 2, title: describe, tip: true }),
    ],
  };
}
