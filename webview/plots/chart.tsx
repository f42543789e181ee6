import { plot, type PlotOptions } from '@observablehq/plot';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { host } from '../host';
import { LeaveOutButton } from '../model/rows';
import { markDot, moveAmongDots, type RowDot } from './points';
import { toSvgFile } from './svg';

/** Colours by way of the stylesheet, so that a change of theme needs no redraw. */
export const colours = { mark: 'var(--accent)', model: 'var(--contrast)', faint: 'var(--muted)' };
export const palette = ['blue', 'orange', 'green', 'purple', 'red', 'yellow'].map((name) => `var(--series-${name})`);

interface Props<Data> {
  title: string;
  data: Data;
  draw: (data: Data, width: number) => PlotOptions;
  children?: ComponentChildren;
}

/** A plot at the width of its place. A click or Enter on a point that has a `line` goes to that line of the file. */
export function Chart<Data>({ title, data, draw, children }: Props<Data>): VNode {
  const place = useRef<HTMLDivElement>(null);
  const [chosen, choose] = useState<RowDot>();
  const drawn = useRef(data);
  const [hasRows, setHasRows] = useState(false);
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
      if (!line) return;
      choose(markDot(figure, line));
      void host.reveal(line);
    });
    place.current?.replaceChildren(figure);
    choose(chosen && drawn.current === data ? markDot(figure, chosen.line) : undefined);
    drawn.current = data;
    setHasRows(!!figure.querySelector('circle[data-line]'));
  }, [data, width]);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && chosen) return void host.reveal(chosen.line);
    const next = hasRows ? moveAmongDots(event.currentTarget as Element, event) : undefined;
    if (!next) return;
    event.preventDefault();
    choose(next);
  };
  return (
    <figure class="chart" aria-label={title}>
      <figcaption>
        <strong>{title}</strong>
        <button
          class="link small"
          aria-label={`Save ${title} as SVG`}
          onClick={() => void host.saveSvg(title, toSvgFile(place.current?.parentElement as Element))}
        >
          Save SVG
        </button>
      </figcaption>
      <div
        ref={place}
        {...(hasRows && {
          tabIndex: 0,
          role: 'group',
          'aria-label': 'Points: the arrow keys move among them, and Enter goes to the line',
        })}
        onKeyDown={onKeyDown}
      />
      {chosen && (
        <div class="row small" role="status">
          {chosen.title} <LeaveOutButton line={chosen.line} />
        </div>
      )}
      {children && <div class="row small chart-notes">{children}</div>}
    </figure>
  );
}

export function seriesColour(index: number): string {
  return palette[index % palette.length];
}

/** Names the series of a plot, in the order of their colours. */
export function Legend({ names, colours: own }: { names: string[]; colours?: number[] }): VNode {
  return (
    <>
      {names.map((name, index) => (
        <span key={name} class="legend">
          <svg width="10" height="10" aria-hidden="true">
            <circle cx="5" cy="5" r="5" fill={seriesColour(own?.[index] ?? index)} />
          </svg>{' '}
          {name}
        </span>
      ))}
    </>
  );
}
