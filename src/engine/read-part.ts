import type { Checkpoint } from '../core/base/checkpoint';
import { allocateUnshared, type Allocate } from '../core/linalg/codes';
import { headLength, type Layout } from '../core/table/split/layout';
import { PartReader, type Part } from '../core/table/split/part-reader';
import type { Source } from './source';

export function readHead(source: Source): { head: string; isWhole: boolean } {
  let [head, reached, lines] = ['', 0, 0];
  source.read(0, source.size, (text, position) => {
    [head, reached, lines] = [head + text, position, lines + text.split(/[\r\n]+/).length];
    return head.length < headLength && lines < 2000;
  });
  return { head, isWhole: reached >= source.size };
}

/**
 * Reads from `bounds[index]` to the next bound. If that one falls inside a quoted cell, the reader goes on to the
 * bound after it, and so on. `next` is the index of the bound at which it stopped.
 */
export function readPart(
  source: Source,
  layout: Layout,
  bounds: number[],
  index: number,
  checkpoint: Checkpoint,
  allocate: Allocate = allocateUnshared,
): { part: Part; next: number } {
  // The first part leaves room for the others, which are later joined to it.
  const length = index === 0 ? source.size : bounds[index + 1] - bounds[index];
  const reader = new PartReader(layout, index === 0, length, allocate);
  let next = index;
  do {
    const [start, end] = [bounds[next], bounds[++next]];
    source.read(start, end, (text, position) => {
      checkpoint('Reading', (position - start) / (end - start));
      reader.push(text, false);
      return !reader.isStopped;
    });
  } while (next < bounds.length - 1 && !reader.isStopped && !reader.endsBetweenRows());
  if (next === bounds.length - 1) reader.push('', true);
  return { part: reader.finish(), next: reader.isStopped ? bounds.length - 1 : next };
}
