import type { Checkpoint } from '../core/base/checkpoint';
import type { Layout } from '../core/table/split/layout';
import type { TablePart } from '../core/table/split/part-reader';
import { type Helper, startHelper, whileChecking } from './helper';
import { readPart } from './read-part';
import { FileSource, type TextSource } from './source';

export interface Threads {
  count: number;
  /** The script that parses one part. */
  script: string;

  /** A thread is worth starting for this many bytes. */
  leastBytes: number;
}

export interface PartTask {
  path: string;
  encoding: string;
  bounds: number[];
  index: number;
}

/**
 * Reads a source as parts. A large file is cut after line breaks, and each thread assumes that its cut is outside
 * quotes. The part before it proves that or reads on through it, so the result is the same for any number of threads.
 */
export class Readers {
  private readonly bounds: number[];
  private readonly helpers: Helper<PartResult>[];

  /** The helping threads start up at once, while the caller finds the layout. Dismiss them when done. */
  constructor(
    private readonly source: TextSource,
    threads: Threads,
  ) {
    const bounds = source instanceof FileSource ? findBounds(source, threads) : [0, source.size];
    const { path, encoding } = source as FileSource;
    this.bounds = bounds;
    this.helpers = bounds
      .slice(2)
      .map((_, at) => startHelper(threads.script, { path, encoding, bounds, index: at + 1 } satisfies PartTask));
  }

  async read(layout: Layout, checkpoint: Checkpoint): Promise<TablePart[]> {
    const { source, bounds, helpers } = this;
    for (const { worker } of helpers) worker.postMessage(layout);
    let { part, next } = readPart(source, layout, bounds, 0, checkpoint);
    const parts = [part];
    while (next < bounds.length - 1) {
      ({ part, next } = await whileChecking(helpers[next - 1].result, checkpoint));
      parts.push(part);
    }
    return parts;
  }

  dismiss(): void {
    for (const { worker } of this.helpers) void worker.terminate();
  }
}

function findBounds(file: FileSource, { count, leastBytes }: Threads): number[] {
  // In these encodings a byte 10 is not always a line break.
  const parts = /^(utf-16|iso-2022)/.test(file.encoding)
    ? 1
    : Math.max(1, Math.min(count, Math.floor(file.size / leastBytes)));
  // This thread reads on while the others start up.
  const headStart = 0.3 * leastBytes;
  const bounds = [0];
  for (let part = 1; part < parts; part++) {
    const start = Math.floor(headStart + (part * (file.size - headStart)) / parts);
    const lineEnd = file.bytes(start, 2 ** 20).indexOf(10);
    const bound = start + lineEnd + 1;
    if (lineEnd >= 0 && bound > bounds[bounds.length - 1] && bound < file.size) bounds.push(bound);
  }
  return [...bounds, file.size];
}

type PartResult = ReturnType<typeof readPart>;
