import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Checkpoint } from '../core/base/checkpoint';
import { isRefusal, type Refusal, refuse } from '../core/base/refusal';
import type { ReadOptions } from '../core/model/model';
import type { Origin } from '../protocol/engine';
import { formatOf, partsIn, type StoredPart } from './formats/stored-format';
import { bytesOf, type Content, textSource, type TextSource } from './source';
import { isGzipped, standardInput, unpack } from './streams';

/** What a table is read from: the parts of a Parquet table, or text. */
export type Input = StoredPart[] | TextSource;

/** Keeps the value of the latest key. It lets go of the old one before it makes the next, since both may be large. */
export class Latest<Value> {
  value?: Value;
  private key?: string;

  async get(key: unknown[], make: () => Promise<Value | Refusal>): Promise<Value | Refusal> {
    if (this.value !== undefined && this.key === JSON.stringify(key)) return this.value;
    this.value = undefined;
    const made = await make();
    if (isRefusal(made)) return made;
    this.key = JSON.stringify(key);
    return (this.value = made);
  }
}

/** Opens an origin, and keeps what is slow or impossible to get again. */
export class Opener {
  private readonly content = new Latest<Content>();
  private readonly sheet = new Latest<Input>();

  constructor(private readonly origin: Origin) {}

  /** Changes whenever a file on disk does. Anything else has none. */
  stamp(): string {
    if (!('path' in this.origin) || this.origin.path === standardInput) return '';
    const { path } = this.origin;
    const stampOf = (file: string): string => {
      const stats = statSync(file);
      return stats.isFile() ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : '';
    };
    return isFolder(path)
      ? `parts ${partsIn(path)
          .map((name) => stampOf(join(path, name)))
          .join()}`
      : stampOf(path);
  }

  async open(read: ReadOptions, stamp: string, checkpoint: Checkpoint): Promise<Input | Refusal> {
    const { origin } = this;
    if ('text' in origin) return textSource([Buffer.from(origin.text)]);
    const place = 'path' in origin ? origin.path : origin.bytes;
    if (typeof place === 'string' && isFolder(place)) return openFolder(place);
    const isPlainFile = typeof place === 'string' && stamp !== '' && !isGzipped(bytesOf(place, 0, 2));
    const content = await this.content.get([stamp, read.rows], async () =>
      isPlainFile ? place : unpack(place, checkpoint, read.rows),
    );
    if (isRefusal(content)) return content;
    const format = formatOf(content);
    if (isRefusal(format)) return format;
    if (format === 'parquet') return [{ name: 'path' in origin ? basename(origin.path) : '', content }];
    if (format === undefined) return textSource(content, read.encoding);
    return this.sheet.get([stamp, read.sheet, read.decimal], async () =>
      (await import('./formats/workbook.js')).readSheet(content, read),
    );
  }
}

function isFolder(path: string): boolean {
  return path !== standardInput && statSync(path).isDirectory();
}

function openFolder(path: string): StoredPart[] | Refusal {
  const parts = partsIn(path).map((name) => ({ name, content: join(path, name) }));
  return parts.length
    ? parts
    : refuse('unreadable-file', 'That is a directory without Parquet files. Name a file in it.');
}
