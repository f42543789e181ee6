import { plot, type PlotOptions } from '@observablehq/plot';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { formatNumber } from '../../src/core/base/wording';
import { host } from '../host';
import { toSvgFile } from './svg';

/** Colours by way of the stylesheet, so that a change of theme needs no redraw. */
export const colours = { mark: 'var(--accent)', model: 'var(--contrast)', faint: 'var(--muted)' };
export const palette = ['blue', 'orange', 'green', 'purple', 'red', 'yellow'].map((name) => `var(--series-${name})`);

/** A number short enough for an axis. Years stay whole. */
export function tick(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e9) return Number(value.toPrecision(4)).toExponential().replace('e+', 'e');
  return size >= 1e6
    ? `${formatNumber(value / 1e6)}M`
    : size >= 1e4
      ? `${formatNumber(value / 1e3)}k`
      : formatNumber(value);
}

/** The margin and tick format for a vertical axis of names. */
export function nameAxis(names: string[], width: number): { marginLeft: number; y: PlotOptions['y'] } {
  const longest = Math.min(Math.floor(width / 16), Math.max(...names.map((name) => name.length)));
  const tickFormat = (name: string): string =>
    (name.length > longest ? `${name.slice(0, longest - 1)}…` : name).replace(/\s/g, ' ');
  return { marginLeft: 14 + 6.4 * longest, y: { type: 'band', domain: names, label: null, tickFormat, tickSize: 0 } };
}

interface Props<Data> {
  title: string;
  data: Data;
  draw: (data: Data, width: number) => PlotOptions;
  children?: ComponentChildren;
}

/** A plot at the width of its place. Clicking a point that has a `line` goes to that line of the file. */
export function Chart<Data>({ title, data, draw, children }: Props<Data>): VNode {
  const place = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry.contentRect.width)));
    if (place.current) observer.observe(place.current);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    if (width === 0) return;
    const figure = plot({
      width,
      height: 240,
      marginLeft: 52,
      marginBottom: 36,
      className: 'plot',
      ariaLabel: title,
      ...draw(data, width),
    });
    // The content security policy blocks Plot's own style element; the stylesheet has its rules.
    figure.querySelector('style')?.remove();
    // Plot would pin the tooltip on a press, and the next click would then go to the pinned point.
    figure.addEventListener('pointerdown', (event) => event.stopImmediatePropagation(), true);
    figure.addEventListener('click', () => {
      const line = (figure.value as { line?: number } | null)?.line;
      if (line) void host.reveal(line);
    });
    place.current?.replaceChildren(figure);
  }, [data, width]);
  return (
    <figure class="chart" aria-label={title}>
      <figcaption>
        <strong>{title}</strong>
        <button
          class="link small"
          aria-label={`Save ${title} as SVG`}
          onClick={() =>
            place.current?.firstElementChild && void host.saveSvg(title, toSvgFile(place.current.firstElementChild))
          }
        >
          Save SVG
        </button>
      </figcaption>
      <div ref={place} />
      {children && <div class="row small">{children}</div>}
    </figure>
  );
}
