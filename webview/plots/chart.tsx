import { plot, type PlotOptions } from '@observablehq/plot';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Link } from '../controls/layout';
import { LeaveOutLink } from '../findings/left-out';
import { host } from '../host';
import { seriesColour } from './axes';
import { markDot, moveAmongDots, type RowDot } from './points';
import { toSvgFile } from './svg';

const frame = { height: 240, marginLeft: 52, marginBottom: 36, className: 'plot' };
const pointsLabel = 'Points: the arrow keys move among them, and Enter goes to the line';

interface Props<Data> {
  title: string;
  data: Data;
  draw: (data: Data, width: number) => PlotOptions;
  /** The series that have a name are listed. */
  legend?: { name?: string; colour: number }[];
  notes?: (string | false | undefined)[];
  children?: ComponentChildren;
}

/** A plot at the width of its place. A click or Enter on a point that has a `line` goes to that line of the file. */
export function Chart<Data>({ title, data, draw, legend = [], notes = [], children }: Props<Data>): VNode {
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
    const figure = plot({ ...frame, width, ariaLabel: title, ...draw(data, width) });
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
    const next = hasRows ? moveAmongDots(event.currentTarget as Element, event.key) : undefined;
    if (!next) return;
    event.preventDefault();
    choose(next);
  };
  const save = (): void => void host.run('saveSvg', title, toSvgFile(place.current?.parentElement as Element));
  const note = notes.filter(Boolean).join(' ');
  return (
    <figure class="chart" aria-label={title}>
      <figcaption>
        <strong>{title}</strong>
        <Link class="small" aria-label={`Save ${title} as SVG`} onClick={save}>
          Save SVG
        </Link>
      </figcaption>
      <div
        ref={place}
        {...(hasRows && { tabIndex: 0, role: 'group', 'aria-label': pointsLabel })}
        onKeyDown={onKeyDown}
      />
      {chosen && (
        <div class="row small" role="status">
          {chosen.title} <LeaveOutLink line={chosen.line} />
        </div>
      )}
      <div class="row small chart-notes">
        {legend.map(({ name, colour }) => name !== undefined && legendEntry(name, colour))}
        {note && <span class="muted">{note}</span>}
        {children}
      </div>
    </figure>
  );
}

function legendEntry(name: string, colour: number): VNode {
  return (
    <span class="legend">
      <svg width="10" height="10" aria-hidden="true">
        <circle cx="5" cy="5" r="5" fill={seriesColour(colour)} />
      </svg>{' '}
      {name}
    </span>
  );
}
