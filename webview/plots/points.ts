import { dot, type DotOptions, type Markish } from '@observablehq/plot';
import { rowAfterKey } from '../controls/virtual';

/** A row of the file in a plot. */
export interface RowDot {
  line: number;
  title: string;
}

/** Dots that stand for rows. Each carries its line and its description, by which the keyboard can reach it. */
export function rowDots(points: RowDot[], options: DotOptions): Markish {
  return dot(points, {
    ...options,
    render(index, scales, values, dimensions, context, next) {
      const group = next?.(index, scales, values, dimensions, context) ?? null;
      group?.querySelectorAll('circle').forEach((circle, at) => {
        const { line, title } = points[index[at]];
        Object.assign(circle.dataset, { line: String(line), title: title.replaceAll('\n', ', ') });
      });
      return group;
    },
  });
}

/** Marks the dot that a key moves to, from left to right. Undefined if it is no such key. */
export function moveAmongDots(figure: Element, key: string): RowDot | undefined {
  const dots = [...figure.querySelectorAll<SVGCircleElement>('circle[data-line]')]
    .map((circle) => ({ circle, left: circle.getBoundingClientRect().left }))
    .sort((a, b) => a.left - b.left)
    .map(({ circle }) => circle);
  const at = dots.findIndex((circle) => circle.classList.contains('chosen'));
  const next = rowAfterKey({ ArrowRight: 'ArrowDown', ArrowLeft: 'ArrowUp' }[key] ?? key, at, dots.length, 20);
  return next === undefined ? undefined : markDot(figure, Number(dots[next].dataset.line));
}

export function markDot(figure: Element, line: number): RowDot {
  figure.querySelector('circle.chosen')?.classList.remove('chosen');
  const circle = figure.querySelector<SVGCircleElement>(`circle[data-line="${line}"]`);
  circle?.classList.add('chosen');
  return { line, title: circle?.dataset.title ?? `line ${line}` };
}
