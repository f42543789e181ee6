import type { ComponentChildren, RefObject, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useKept } from '../shown';

/** Browsers cap an element's size, so longer content is mapped onto this many pixels in proportion. */
const longestTrack = 4_000_000;

interface VirtualAxis {
  /** The size to give the scrolled content. */
  track: number;
  /** The size of the scroller's visible part. */
  viewport: number;
  /** The items to draw. */
  items: number[];
  /** The start and length of a stretch to fetch: whole pages, and one more on each side, so that most scrolling needs none. */
  page(page: number): [number, number];
  /** Where an item starts in the visible part. */
  place(item: number): number;
  /** Scrolls as little as shows the item, or so that it comes first. */
  reveal(item: number, toStart?: boolean): void;
}

/** One direction of a scroller with `total` items of one size, after a header of size `lead` that stays in place. */
export function useVirtualAxis(
  scroller: RefObject<HTMLElement | null>,
  axis: 'x' | 'y',
  total: number,
  size: number,
  lead: number,
  name: string,
): VirtualAxis {
  const [viewport, setViewport] = useState(0);
  const [wanted, setPosition] = useKept(`${name} ${axis}`, 0);
  const written = useRef(-1);
  const [scroll, client] =
    axis === 'x' ? (['scrollLeft', 'clientWidth'] as const) : (['scrollTop', 'clientHeight'] as const);
  const length = lead + total * size;
  const track = Math.min(length, longestTrack);
  const farthest = Math.max(0, length - viewport);
  const ratio = length > track ? farthest / (track - viewport) : 1;
  const position = Math.min(wanted, farthest);

  const moveTo = (target: number): void => {
    const element = scroller.current;
    if (!element) return;
    const clamped = Math.max(0, Math.min(target, length - element[client]));
    element[scroll] = clamped / ratio;
    written.current = element[scroll];
    setPosition(clamped);
  };
  const latest = useRef({ ratio, position, moveTo });
  latest.current = { ratio, position, moveTo };
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return undefined;
    const observer = new ResizeObserver(() => setViewport(element[client]));
    observer.observe(element);
    setViewport(element[client]);
    element[scroll] = latest.current.position / latest.current.ratio;
    element.addEventListener('scroll', () => {
      if (element[scroll] === written.current) return;
      written.current = -1;
      setPosition(Math.ceil(element[scroll]) * latest.current.ratio);
    });
    // Where a pixel of the track is many rows, the wheel moves by rows, so that none is out of reach.
    const onWheel = (event: WheelEvent): void => {
      if (latest.current.ratio === 1 || event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) return;
      event.preventDefault();
      latest.current.moveTo(latest.current.position + event.deltaY);
    };
    if (axis === 'y') element.addEventListener('wheel', onWheel, { passive: false });
    return () => observer.disconnect();
  }, []);

  const first = Math.floor(position / size);
  const count = Math.max(0, Math.min(total - first, Math.ceil((viewport - lead) / size) + 1));
  return {
    track,
    viewport,
    items: Array.from({ length: count }, (_, offset) => first + offset),
    page: (page) => [Math.max(0, Math.floor(first / page) - 1) * page, (Math.ceil(count / page) + 3) * page],
    place: (item) => lead + item * size - position,
    reveal: (item, toStart) =>
      moveTo(toStart ? item * size : Math.min(item * size, Math.max(position, lead + (item + 1) * size - viewport))),
  };
}

/** Where an up or down key moves from `row` in a list of `total`, if it is such a key. */
export function rowAfterKey(key: string, row: number, total: number, page: number): number | undefined {
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity }[key];
  return step === undefined ? undefined : Math.max(0, Math.min(total - 1, row + step));
}

/** The content of a scroller: as long as all its items, with a window that stays in view and holds those on screen. */
export function Track(props: { rows: VirtualAxis; columns?: VirtualAxis; children: ComponentChildren }): VNode {
  const { rows, columns, children } = props;
  const width = columns && `${Math.min(columns.viewport, columns.track)}px`;
  return (
    <div style={{ width: columns && `${columns.track}px`, height: `${rows.track}px` }}>
      <div class="viewport" style={{ width, height: `${rows.viewport}px` }}>
        {children}
      </div>
    </div>
  );
}
