import { dot, line, type Markish, type PlotOptions, ruleY } from '@observablehq/plot';
import { clip, formatNumber } from '../../src/core/base/wording';

/** Colours by way of the stylesheet, so that a change of theme needs no redraw. */
export const colours = { mark: 'var(--series-blue)', model: 'var(--series-orange)', faint: 'var(--muted)' };
export const palette = ['blue', 'orange', 'green', 'purple', 'red', 'yellow'].map((name) => `var(--series-${name})`);
export const seriesColour = (index: number): string => palette[index % palette.length];

/** A mark's options for points with an `x`, a `y` and a `title`, which shows under the pointer. */
export const tipped = { x: 'x', y: 'y', title: 'title', tip: true };

/** A number short enough for an axis. Years stay whole. */
export function tick(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e9) return Number(value.toPrecision(4)).toExponential().replace('e+', 'e');
  if (size >= 1e6) return `${formatNumber(value / 1e6)}M`;
  return size >= 1e4 ? `${formatNumber(value / 1e3)}k` : formatNumber(value);
}

export const gridAxis = (label: string): PlotOptions['x'] => ({ label, grid: true, tickFormat: tick, inset: 6 });

/** The size, margin and vertical axis of a plot with a row for each name. */
export function namedRows(rows: { y: string }[], width: number, rowHeight: number): PlotOptions {
  const names = rows.map(({ y }) => y);
  const longest = Math.min(Math.floor(width / 16), Math.max(...names.map((name) => name.length)));
  const short = shortNames(names, longest);
  const tickFormat = (name: string): string => (short.get(name) ?? name).replace(/\s/g, ' ');
  const y = { type: 'band', domain: names, label: null, tickFormat, tickSize: 0 } as const;
  return { height: 50 + rowHeight * names.length, marginLeft: 14 + 6.4 * longest, y };
}

/** In such a plot: a dot at each `x`, on a line from `low` to `high`. */
export function intervalMarks(points: object[], colour: string, dy = 0): Markish[] {
  return [
    ruleY(points, { y: 'y', x1: 'low', x2: 'high', stroke: colour, strokeWidth: 2, dy }),
    dot(points, { ...tipped, r: 3.5, fill: colour, dy }),
  ];
}

export function diagonal(from: number, to: number, stroke: string): Markish {
  return line([from, to], { x: Number, y: Number, stroke });
}

/** A scale and the way to put a value on it, for numbers or for days since 1970-01-01. */
export function valueAxis(isDate: boolean): {
  scale: PlotOptions['x'];
  place: (value: number) => number | Date;
  spell: (value: number) => string;
} {
  if (!isDate) return { scale: { tickFormat: tick }, place: (value) => value, spell: (value) => formatNumber(value) };
  const place = (days: number): Date => new Date(days * 86_400_000);
  return { scale: { type: 'utc' }, place, spell: (days) => place(days).toISOString().slice(0, 10) };
}

/** Names cut to a length. Where cutting the ends would make two alike, each keeps the part in which it differs. */
export function shortNames(names: string[], most: number): Map<string, string> {
  const sorted = names.toSorted();
  const shared = (a: string, b = ''): number =>
    [...a.split(''), undefined].findIndex((character, at) => character !== b[at]);
  return new Map(
    sorted.map((name, at) => {
      const differsAt = Math.max(shared(name, sorted[at - 1]), shared(name, sorted[at + 1]));
      if (name.length <= most || differsAt < most - 1) return [name, clip(name, most)];
      const head = Math.floor(most / 3);
      const tail = most - head - 1;
      return [name, `${name.slice(0, head)}…${clip(name.slice(Math.min(name.length - tail, differsAt - 2)), tail)}`];
    }),
  );
}
