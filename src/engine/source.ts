import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { limits } from '../core/base/limits';
import { type Refusal, refuse } from '../core/base/refusal';
import { sum } from '../core/linalg/vector';
import type { StoredLayout } from '../core/table/split/layout';
import { refusePastLimit } from '../core/table/split/raw-table';

/** A file's path, or its bytes in chunks. Either can be read more than once. */
export type Content = string | Uint8Array[];

export interface TextSource {
  content: Content;
  /** In bytes. */
  size: number;
  encoding: string;
  /** The sheet that was written out as this text. */
  stored?: StoredLayout;
}

/** Small enough that a piece's cells die young, before the garbage collector has to move them. */
const pieceSize = 2 ** 16;

export function sizeOf(content: Content): number {
  return typeof content === 'string' ? statSync(content).size : sum(content.map(({ length }) => length));
}

export function bytesOf(content: Content, start: number, length: number): Buffer {
  return Buffer.concat([...piecesOf(content, start, start + length, length)]);
}

function* piecesOf(content: Content, start: number, end: number, most: number): Generator<Uint8Array> {
  if (typeof content !== 'string') {
    let offset = 0;
    for (const chunk of content) {
      const wanted = chunk.subarray(Math.max(0, start - offset), Math.max(0, end - offset));
      for (let at = 0; at < wanted.length; at += most) yield wanted.subarray(at, at + most);
      offset += chunk.length;
    }
    return;
  }
  const descriptor = openSync(content, 'r');
  try {
    for (let at = start; at < end; at += most) {
      const buffer = Buffer.allocUnsafe(Math.min(most, end - at));
      yield buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, at));
    }
  } finally {
    closeSync(descriptor);
  }
}

/** Throws if the file cannot be opened or the encoding is unknown: see `refuseFile`. */
export function textSource(content: Content, stated?: string): TextSource {
  const { encoding } = new TextDecoder(stated);
  return { content, size: sizeOf(content), encoding: getBOMEncoding(bytesOf(content, 0, 3)) ?? encoding };
}

/** The text in pieces, each with the position after it. */
export function* textPieces(source: TextSource, start = 0, end = source.size): Generator<[string, number]> {
  const decoder = new TextDecoder(source.encoding, { ignoreBOM: start > 0 });
  let position = start;
  for (const piece of piecesOf(source.content, start, end, pieceSize)) {
    position += piece.length;
    yield [decoder.decode(piece, { stream: position < end }), position];
  }
}

export function wholeText(source: TextSource): string {
  return Array.from(textPieces(source), ([text]) => text).join('');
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
