import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { limits } from '../core/base/limits';
import { type Refusal, refuse } from '../core/base/refusal';
import { sum } from '../core/linalg/vector';
import { refusePastLimit } from '../core/table/split/raw-table';

/** Text that can be read in pieces, more than once. */
export interface TextSource {
  /** In bytes for a file, in characters for text. */
  size: number;
  encoding: string;
  /** Each piece, with the position after it. */
  pieces(start: number, end: number): Iterable<[text: string, position: number]>;
  close(): void;
}

/** Small enough that a piece's cells die young, before the garbage collector has to move them. */
const pieceSize = 2 ** 16;

export function textSource(text: string): TextSource {
  return {
    size: text.length,
    encoding: 'utf-8',
    close: () => undefined,
    *pieces(start, end) {
      for (let at = text.startsWith('\ufeff') ? Math.max(start, 1) : start; at < end; at += pieceSize) {
        const next = Math.min(end, at + pieceSize);
        yield [text.slice(at, next), next];
      }
    },
  };
}

/** Bytes in memory. It is read from its start only. */
export function bytesSource(chunks: Uint8Array[], stated?: string): TextSource {
  const size = sum(chunks.map(({ length }) => length));
  const { encoding } = new TextDecoder(getBOMEncoding(Buffer.concat(chunks, 3)) ?? stated);
  return {
    size,
    encoding,
    close: () => undefined,
    *pieces() {
      const decoder = new TextDecoder(encoding);
      let position = 0;
      for (const chunk of chunks) {
        for (let at = 0; at < chunk.length; at += pieceSize) {
          const piece = chunk.subarray(at, at + pieceSize);
          position += piece.length;
          yield [decoder.decode(piece, { stream: position < size }), position];
        }
      }
    },
  };
}

/** An open file. Close it when done. */
export class FileSource implements TextSource {
  readonly size: number;
  readonly encoding: string;
  private readonly descriptor: number;

  /** Throws if the file cannot be opened or the encoding is unknown: see `refuseFile`. */
  constructor(
    readonly path: string,
    encoding = 'utf-8',
  ) {
    const stated = new TextDecoder(encoding).encoding;
    this.descriptor = openSync(path, 'r');
    this.size = fstatSync(this.descriptor).size;
    this.encoding = getBOMEncoding(this.bytes(0, 3)) ?? stated;
  }

  bytes(start: number, length: number): Uint8Array {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(this.descriptor, buffer, 0, length, start));
  }

  *pieces(start: number, end: number): Generator<[string, number]> {
    const decoder = new TextDecoder(this.encoding, { ignoreBOM: start > 0 });
    for (let at = start; at < end; at += pieceSize) {
      const next = Math.min(end, at + pieceSize);
      yield [decoder.decode(this.bytes(at, next - at), { stream: next < end }), next];
    }
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

export function refuseSize(size: number): Refusal | undefined {
  return size <= limits.bytes ? undefined : refusePastLimit('file-too-large', `${limits.bytes / 2 ** 30} GiB`);
}

/** Puts a failure of the file system into words. Anything else is thrown on. */
export function refuseFile(path: string, error: unknown): Refusal {
  const { code, syscall, message } = error as NodeJS.ErrnoException;
  if (error instanceof RangeError && /encoding/i.test(message)) {
    return refuse(
      'unknown-encoding',
      'Fullrank cannot decode a file on disk in that encoding. It takes those of the web, such as utf-8, windows-1252, utf-16le and shift_jis. For another, such as cp437 or cp850, keep the file open in the editor, or save it as UTF-8.',
      { fixes: [{ title: 'Use UTF-8', patch: { read: { encoding: null } } }] },
    );
  }
  if (!syscall) throw error;
  if (code === 'ENOENT')
    return refuse('file-not-found', `There is no file ${path}. Check its name and folder.`, { isTransient: true });
  return refuse('unreadable-file', `${path} cannot be read: ${code === 'EACCES' ? 'permission is denied' : message}.`);
}
