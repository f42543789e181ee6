import { areaY, dot, line, ruleY, type PlotOptions } from '@observablehq/plot';
import { formatNumber } from '../../src/core/base/wording';
import type { EffectView, Estimated } from '../../src/core/report/effects';
import { gridAxis, nameAxis, tick, valueAxis } from './axes';
import { palette, seriesColour } from './chart';

export const mostDrawnLevels = 30;

/** The levels of the splitting column that are drawn, each in a colour of its own. */
export function seriesOf({ effect, curves }: EffectView): (string | undefined)[] {
  return [...new Set((curves ?? effect.means ?? []).map(({ within }) => within))].slice(0, palette.length);
}

/** For a logged target the figures are drawn in its original units. */
function outcomeAxis({ effect, scale }: EffectView): {
  axis: PlotOptions['x'];
  place: (figure: Estimated) => Record<'value' | 'from' | 'to', number> & { text: string };
} {
  const { logged, isProbability, outcome } = scale;
  const undo = (value: number | null): number =>
    value === null ? NaN : logged ? logged.base ** value - logged.shift : value;
  const spell = (value: number): string => (isProbability ? `${formatNumber(100 * value, 3)}%` : tick(value));
  const label =
    effect.class === undefined
      ? logged
        ? `typical ${logged.label}`
        : outcome.replace(/^the /, '')
      : `probability of ${effect.class}`;
  return {
    axis: { ...gridAxis(label), tickFormat: spell },
    place({ estimate, low, high }) {
      const [value, from, to] = [estimate, low, high].map(undo);
      return { value, from, to, text: spell(value) + (low === null ? '' : ` (${spell(from)} to ${spell(to)})`) };
    },
  };
}

export function effectMeans(view: EffectView, width: number): PlotOptions {
  const { means = [] } = view.effect;
  const { axis, place } = outcomeAxis(view);
  const series = seriesOf(view);
  const all = [...new Set(means.map(({ level }) => level))];
  const ranked = means
    .filter(({ within, estimate }) => within === series[0] && estimate !== null)
    .sort((a, b) => Number(b.estimate) - Number(a.estimate))
    .map(({ level }) => level);
  const levels =
    all.length > mostDrawnLevels
      ? [...new Set([...ranked.slice(0, mostDrawnLevels / 2), ...ranked.slice(-mostDrawnLevels / 2)])]
      : all;
  const marks = series.flatMap((group, index) => {
    const points = means
      .filter(({ within, level }) => within === group && levels.includes(level))
      .map((mean) => ({ ...place(mean), level: mean.level, title: `${mean.name}\n${place(mean).text}` }));
    const colour = seriesColour(index);
    const dy = 6 * (index - (series.length - 1) / 2);
    return [
      ruleY(points, { y: 'level', x1: 'from', x2: 'to', stroke: colour, strokeWidth: 2, dy }),
      dot(points, { y: 'level', x: 'value', r: 3.5, fill: colour, dy, title: 'title', tip: true }),
    ];
  });
  return { ...nameAxis(levels, width), height: 56 + (16 + 6 * series.length) * levels.length, x: axis, marks };
}

export function effectCurves(view: EffectView): PlotOptions {
  const { axis, place } = outcomeAxis(view);
  const along = valueAxis(view.isDate);
  const marks = (view.curves ?? []).flatMap(({ points }, index) => {
    const placed = points.map((point) => ({
      ...place(point),
      x: along.place(point.x),
      title: `${along.spell(point.x)}\n${place(point).text}`,
    }));
    return [
      areaY(placed, { x: 'x', y1: 'from', y2: 'to', fill: seriesColour(index), fillOpacity: 0.2 }),
      line(placed, { x: 'x', y: 'value', stroke: seriesColour(index), strokeWidth: 2, title: 'title', tip: true }),
    ];
  });
  return { marginTop: 24, x: { ...along.scale, label: view.effect.column }, y: axis, marks };
}
