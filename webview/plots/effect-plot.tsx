import { areaY, line, type PlotOptions } from '@observablehq/plot';
import type { VNode } from 'preact';
import { formatNumber, plural } from '../../src/core/base/wording';
import type { EffectView, Estimated } from '../../src/core/report/effects';
import { nameAsRead } from '../../src/core/report/lagged';
import type { Report } from '../../src/core/report/report';
import { gridAxis, intervalMarks, namedRows, palette, seriesColour, tick, tipped, valueAxis } from './axes';
import { Chart } from './chart';

const mostLevels = 30;

export function EffectPlot({ view, report }: { view: EffectView; report: Report }): VNode | null {
  const { effect, curves, splitCount = 0 } = view;
  const figures = effect.means ?? curves?.flatMap(({ points }) => points) ?? [];
  if (figures.every(({ estimate }) => estimate === null)) return null;
  const title = `${curves ? 'Average prediction along' : 'Adjusted means by'} ${nameAsRead(report, effect.column)}`;
  const series = effect.by === undefined ? [] : seriesOf(view);
  const legend = series.map((within, colour) => ({ name: colour ? within : `${effect.by}: ${within}`, colour }));
  const levels = new Set(effect.means?.map(({ level }) => level)).size;
  const notes = [
    splitCount > series.length && `The first ${series.length} of ${plural(splitCount, 'level')}; the table has all.`,
    levels > mostLevels && `The ${mostLevels} most extreme of ${plural(levels, 'level')}.`,
  ];
  return <Chart title={title} data={view} draw={curves ? effectCurves : effectMeans} legend={legend} notes={notes} />;
}

/** The levels of the splitting column that are drawn, each in a colour of its own. */
function seriesOf({ effect, curves }: EffectView): (string | undefined)[] {
  return [...new Set((curves ?? effect.means ?? []).map(({ within }) => within))].slice(0, palette.length);
}

/** For a logged target the figures are drawn in its original units. */
function outcomeAxis({ effect, scale }: EffectView): {
  axis: PlotOptions['x'];
  place: (figure: Estimated, name: string) => Record<'value' | 'low' | 'high', number> & { title: string };
} {
  const { logged, isProbability, outcome } = scale;
  const undo = (value: number | null): number =>
    value === null ? NaN : logged ? logged.base ** value - logged.shift : value;
  const spell = (value: number): string => (isProbability ? `${formatNumber(100 * value, 3)}%` : tick(value));
  const label = logged ? `typical ${logged.label}` : outcome.replace(/^the /, '');
  return {
    axis: { ...gridAxis(effect.class === undefined ? label : `probability of ${effect.class}`), tickFormat: spell },
    place(figure, name) {
      const [value, low, high] = [figure.estimate, figure.low, figure.high].map(undo);
      const interval = figure.low === null ? '' : ` (${spell(low)} to ${spell(high)})`;
      return { value, low, high, title: `${name}\n${spell(value)}${interval}` };
    },
  };
}

function effectMeans(view: EffectView, width: number): PlotOptions {
  const { means = [] } = view.effect;
  const { axis, place } = outcomeAxis(view);
  const series = seriesOf(view);
  const all = [...new Set(means.map(({ level }) => level))];
  const ranked = means
    .filter(({ within, estimate }) => within === series[0] && estimate !== null)
    .sort((a, b) => Number(b.estimate) - Number(a.estimate))
    .map(({ level }) => level);
  const extremes = new Set([...ranked.slice(0, mostLevels / 2), ...ranked.slice(-mostLevels / 2)]);
  const levels = all.length > mostLevels ? [...extremes] : all;
  const marks = series.map((group, index) => {
    const points = means
      .filter(({ within, level }) => within === group && levels.includes(level))
      .map((mean) => ({ ...place(mean, mean.name), y: mean.level }))
      .map((point) => ({ ...point, x: point.value }));
    return intervalMarks(points, seriesColour(index), 6 * (index - (series.length - 1) / 2));
  });
  const rows = levels.map((y) => ({ y }));
  return { ...namedRows(rows, width, 16 + 6 * series.length), x: axis, marks };
}

function effectCurves(view: EffectView): PlotOptions {
  const { axis, place } = outcomeAxis(view);
  const along = valueAxis(view.isDate);
  const marks = view.curves?.map(({ points }, index) => {
    const placed = points.map((point) => ({ ...place(point, along.spell(point.x)), x: along.place(point.x) }));
    return [
      areaY(placed, { x: 'x', y1: 'low', y2: 'high', fill: seriesColour(index), fillOpacity: 0.2 }),
      line(placed, { ...tipped, y: 'value', stroke: seriesColour(index), strokeWidth: 2 }),
    ];
  });
  return { marginTop: 24, x: { ...along.scale, label: view.effect.column }, y: axis, marks };
}
