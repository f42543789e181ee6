import type { Checkpoint } from '../core/base/checkpoint';
import { headLength, type Layout } from '../core/table/split/layout';
import { PartReader, type TablePart } from '../core/table/split/part-reader';
import { RowSplitter } from '../core/table/split/row-splitter';
import { isEmptyRow, lineOfRow, rowParser } from '../core/table/split/rows';
import type { TextSource } from './source';

export function readHead(source: TextSource): { head: string; isWhole: boolean } {
  let head = '';
  let reached = 0;
  let lines = 0;
  for (const [text, position] of source.pieces(0, source.size)) {
    head += text;
    reached = position;
    lines += text.split(/[\r\n]+/).length;
    if (head.length >= headLength || lines >= 2000) break;
  }
  return { head, isWhole: reached >= source.size };
}

/**
 * Reads from `bounds[index]` to the next bound. If that one falls inside a quoted cell, the reader goes on to the
 * bound after it, and so on. `next` is the index of the bound at which it stopped.
 */
export function readPart(
  source: TextSource,
  layout: Layout,
  bounds: number[],
  index: number,
  checkpoint: Checkpoint,
): { part: TablePart; next: number } {
  // The first part leaves room for the others, which are later joined to it.
  const length = index === 0 ? source.size : bounds[index + 1] - bounds[index];
  const reader = new PartReader(layout, index === 0, length);
  let next = index;
  do {
    const start = bounds[next];
    const end = bounds[++next];
    for (const [text, position] of source.pieces(start, end)) {
      checkpoint('Reading', (position - start) / (end - start));
      reader.push(text, false);
      if (reader.isStopped) break;
    }
  } while (next < bounds.length - 1 && !reader.isStopped && !reader.endsBetweenRows());
  if (next === bounds.length - 1) reader.push('', true);
  return { part: reader.finish(), next: reader.isStopped ? bounds.length - 1 : next };
}

/** The rows under the header as they are written, without the empty ones. The source is closed after the last. */
export function* writtenRows(
  source: TextSource,
  { delimiter, dataLine }: Layout,
): Generator<{ line: number; cells: string[] }[]> {
  const splitter = new RowSplitter(delimiter, dataLine);
  const parseRows = rowParser(delimiter);
  const take = (batch: ReturnType<RowSplitter['push']>): { line: number; cells: string[] }[] =>
    !batch || 'fault' in batch
      ? []
      : parseRows(batch).flatMap((cells, row) => (isEmptyRow(cells) ? [] : { line: lineOfRow(batch, row), cells }));
  try {
    for (const [text] of source.pieces(0, source.size)) yield take(splitter.push(text, false));
    yield take(splitter.push('', true));
  } finally {
    source.close();
  }
}
