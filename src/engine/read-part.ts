import type { Checkpoint } from '../core/base/checkpoint';
import type { Layout } from '../core/table/split/layout';
import { PartReader, type TablePart } from '../core/table/split/part-reader';
import { RowSplitter } from '../core/table/split/row-splitter';
import { rowsOf, type WrittenRow } from '../core/table/split/rows';
import { textPieces, type TextSource } from './source';

/** To read from `bounds[index]` to the next bound. */
export interface PartTask {
  source: TextSource;
  bounds: number[];
  index: number;
}

export interface PartResult {
  part: TablePart;
  /** The index of the bound at which it ends. */
  next: number;
}

/** If its last bound falls inside a quoted cell, the reader goes on to the bound after it, and so on. */
export function readPart({ source, bounds, index }: PartTask, layout: Layout, checkpoint: Checkpoint): PartResult {
  // The first part leaves room for the others, which are later joined to it.
  const length = index === 0 ? source.size : bounds[index + 1] - bounds[index];
  const reader = new PartReader(layout, index === 0, length);
  let next = index;
  do {
    const start = bounds[next];
    const end = bounds[++next];
    for (const [text, position] of textPieces(source, start, end)) {
      checkpoint('Reading', (position - start) / (end - start));
      reader.push(text, false);
      if (reader.isStopped) break;
    }
  } while (next < bounds.length - 1 && !reader.isStopped && !reader.endsBetweenRows());
  if (next === bounds.length - 1) reader.push('', true);
  return { part: reader.finish(), next: reader.isStopped ? bounds.length - 1 : next };
}

/** The rows under the header as they are written, in batches. */
export function* writtenRows(source: TextSource, { delimiter, dataLine }: Layout): Generator<WrittenRow[]> {
  const splitter = new RowSplitter(delimiter, dataLine);
  for (const [text, position] of textPieces(source)) {
    const batch = splitter.push(text, position === source.size);
    if (batch && !('fault' in batch)) yield rowsOf(batch, delimiter);
  }
}
