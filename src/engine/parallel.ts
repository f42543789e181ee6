import type { Checkpoint } from '../core/base/checkpoint';
import { isRefusal, type Refusal } from '../core/base/refusal';
import type { Reading } from '../core/table/reading';
import { findLayout, headLength, type Layout } from '../core/table/split/layout';
import { mergeParts, type RawTable } from '../core/table/split/raw-table';
import { Helper, type Threads } from './helper';
import { type PartResult, readPart } from './read-part';
import { bytesOf, refuseSize, textPieces, type TextSource } from './source';

/**
 * Reads a text as parts. A large file is cut after line breaks, and each thread assumes that its cut is outside
 * quotes. The part before it proves that or reads on through it, so the result is the same for any number of threads.
 */
export async function readText(
  source: TextSource,
  reading: Reading,
  known: Layout | undefined,
  threads: Threads,
  checkpoint: Checkpoint,
): Promise<RawTable | Refusal> {
  const bounds = reading.read?.rows ? [0, source.size] : findBounds(source, threads);
  // They start up while this thread finds the layout.
  const helpers = bounds
    .slice(2)
    .map((_, at) => new Helper<PartResult>(threads.script, { source, bounds, index: at + 1 }));
  try {
    const layout = (reading.read?.rows ? undefined : refuseSize(source.size)) ?? known ?? layoutOf(source, reading);
    if (isRefusal(layout)) return layout;
    for (const helper of helpers) helper.postMessage(layout);
    let { part, next } = readPart({ source, bounds, index: 0 }, layout, checkpoint);
    const parts = [part];
    while (next < bounds.length - 1) {
      ({ part, next } = await helpers[next - 1].result(checkpoint));
      parts.push(part);
    }
    return mergeParts(layout, parts, checkpoint);
  } finally {
    for (const helper of helpers) void helper.terminate();
  }
}

function layoutOf(source: TextSource, reading: Reading): Layout | Refusal {
  let head = '';
  let isWhole = true;
  let lines = 0;
  for (const [text, position] of textPieces(source)) {
    head += text;
    lines += text.split(/[\r\n]+/).length;
    isWhole = position >= source.size;
    if (head.length >= headLength || lines >= 2000) break;
  }
  return findLayout(head, isWhole, reading, source.stored);
}

function findBounds({ content, size, encoding }: TextSource, { count, leastBytes }: Threads): number[] {
  // Bytes in memory would be copied to each thread, and in these encodings a byte 10 is not always a line break.
  if (typeof content !== 'string' || /^(utf-16|iso-2022)/.test(encoding)) return [0, size];
  const parts = Math.min(count, Math.floor(size / leastBytes));
  // This thread reads on while the others start up.
  const headStart = 0.3 * leastBytes;
  const bounds = [0];
  for (let part = 1; part < parts; part++) {
    const start = Math.floor(headStart + (part * (size - headStart)) / parts);
    const lineEnd = bytesOf(content, start, 2 ** 20).indexOf(10);
    const bound = start + lineEnd + 1;
    if (lineEnd >= 0 && bound > bounds[bounds.length - 1] && bound < size) bounds.push(bound);
  }
  return [...bounds, size];
}
