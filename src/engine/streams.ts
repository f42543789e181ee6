import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { Checkpoint } from '../core/base/checkpoint';
import { limits } from '../core/base/limits';
import { type Refusal, refuse } from '../core/base/refusal';
import { sum } from '../core/linalg/vector';
import { refuseTooManyRows } from '../core/table/split/raw-table';
import { refuseSplit } from '../core/table/split/rows';
import { refuseSize } from './source';

/** The path that stands for standard input. */
export const standardInput = '-';

export function isGzipped(head: Uint8Array): boolean {
  return head[0] === 0x1f && head[1] === 0x8b;
}

/** All of a pipe, or of a gzipped file, unpacked; or surely enough of it for so many `rows`. Such input can be read only once, so it is kept. */
export async function unpack(
  input: string | Uint8Array,
  checkpoint: Checkpoint,
  rows = Infinity,
): Promise<Uint8Array[] | Refusal> {
  const stream =
    typeof input !== 'string'
      ? Readable.from([input])
      : input === standardInput
        ? process.stdin
        : createReadStream(input);
  const pieces = stream[Symbol.asyncIterator]() as AsyncIterableIterator<Uint8Array>;
  const head: Uint8Array[] = [];
  while (sum(head.map(({ length }) => length)) < 2) {
    const next = await pieces.next();
    if (next.done) break;
    head.push(next.value);
  }
  async function* whole(): AsyncGenerator<Uint8Array> {
    try {
      yield* head;
      yield* pieces;
    } finally {
      stream.destroy();
    }
  }
  try {
    const text = isGzipped(Buffer.concat(head, 2))
      ? pipeline(Readable.from(whole()), createGunzip({ chunkSize: 2 ** 16 }), () => undefined)
      : whole();
    return await collect(text, 4 * rows + 10_000, checkpoint);
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) throw error;
    return refuse('unreadable-file', `The gzipped file is damaged (${(error as Error).message}). Fetch it again.`);
  }
}

/** Stops as soon as the input is past a limit for certain, since it may never end. */
async function collect(
  stream: AsyncIterable<Uint8Array>,
  mostLines: number,
  checkpoint: Checkpoint,
): Promise<Uint8Array[] | Refusal> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  let lines = 0;
  let lineLength = 0;
  for await (const chunk of stream) {
    checkpoint('Reading');
    chunks.push(chunk);
    size += chunk.length;
    const lineEnd = Math.max(chunk.lastIndexOf(10), chunk.lastIndexOf(13));
    lineLength = lineEnd < 0 ? lineLength + chunk.length : chunk.length - lineEnd;
    for (let at = 0; lineEnd >= 0 && at < chunk.length; at++) lines += +(chunk[at] === 10);
    // A character takes up to four bytes, and a row may take several lines.
    if (lineLength > 4 * limits.rowLength) return refuseSplit({ fault: 'long-row', line: lines });
    if (lines > mostLines && lineEnd >= 0) return chunks.with(-1, chunk.subarray(0, lineEnd + 1));
    const refusal = lines > 4 * limits.rows ? refuseTooManyRows() : refuseSize(size);
    if (refusal) return refusal;
  }
  return chunks;
}
