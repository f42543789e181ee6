import { type Stats, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, join } from 'node:path';
import { DataSet } from '../core/analysis/data-set';
import type { FittedModel } from '../core/analysis/fit';
import type { Checkpoint } from '../core/base/checkpoint';
import { isRefusal, type Refusal, refuse } from '../core/base/refusal';
import type { ScriptFile } from '../core/export/plan/reading-plan';
import { predictionBesideRows, predictionCsv, type WrittenRows } from '../core/export/prediction-csv';
import type { Model } from '../core/model/model';
import type { Prediction, UnseenRule } from '../core/report/prediction';
import { type Reading, readingKey } from '../core/table/reading';
import { findLayout, type Layout, type StoredLayout } from '../core/table/split/layout';
import { mergeParts, rawRows, type RawTable } from '../core/table/split/raw-table';
import { lacksTexts } from '../core/table/table';
import { typeTable } from '../core/table/type-table';
import type { Origin } from '../protocol/engine';
import { type Bytes, formatOf, openPart, partsIn, type StoredPart } from './formats/stored-format';
import { Readers, type Threads } from './parallel';
import { readHead, writtenRows } from './read-part';
import { bytesSource, FileSource, refuseFile, refuseSize, type TextSource, textSource } from './source';
import { isGzipped, standardInput, unpack } from './streams';

export function defaultThreads(count = Math.min(8, availableParallelism())): Threads {
  return { count, script: join(__dirname, 'part-worker.js'), leastBytes: 6 * 2 ** 20 };
}

/** An export looks through a file up to this size, to learn whether a script can read it in the plain way. */
const mostScannedBytes = 2 ** 25;

export interface Predicted {
  prediction: Prediction;
  /** As CSV, with each row's line. */
  byLine: () => Iterable<string>;
  /** As CSV, beside the cells of the new file. */
  besideRows: () => Iterable<string>;
}

/** Reads one origin into a data set, and reads it again only when the file or the way to read it changes. */
export class Loader {
  private raw?: { key: string; table: RawTable };
  private data?: { key: string; data: DataSet };
  /** The content of a pipe or a gzipped file. */
  private unpacked?: { stamp: string; rows?: number; chunks: Uint8Array[] };

  /** A workbook's sheet, as text. */
  private sheet?: { key: string; text: string; stored: StoredLayout };

  constructor(
    private readonly origin: Origin,
    private readonly threads: Threads,
  ) {}

  async load(reading: Reading, checkpoint: Checkpoint): Promise<DataSet | Refusal> {
    try {
      // A file that changed while it was read may have given rows of both versions.
      for (let attempt = 0; attempt < 3; attempt++) {
        const stamp = this.stamp();
        const data = await this.loadVersion(reading, stamp, checkpoint);
        if (this.stamp() === stamp) return data;
      }
      return refuse('file-changing', 'The file keeps changing while it is read. Try again when it has been written.', {
        isTransient: true,
      });
    } catch (error) {
      return refuseFile('path' in this.origin ? this.origin.path : 'The file', error);
    }
  }

  async fit(model: Model, checkpoint: Checkpoint): Promise<FittedModel | Refusal> {
    const data = await this.load(model, checkpoint);
    return isRefusal(data) ? data : data.fit(model, checkpoint);
  }

  /** Fits the model, and predicts each row of another origin. */
  async predict(
    model: Model,
    origin: Origin,
    unseen: UnseenRule,
    checkpoint: Checkpoint,
  ): Promise<Predicted | Refusal> {
    const fitted = await this.fit(model, checkpoint);
    if (isRefusal(fitted)) return fitted;
    const { reading } = fitted.design.spec;
    const other = new Loader(origin, this.threads);
    const fresh = await other.load(reading, checkpoint);
    if (!isRefusal(fresh)) {
      const prediction = fresh.predict(fitted, unseen);
      if (isRefusal(prediction)) return prediction;
      const { table } = fresh;
      const rows = (): WrittenRows => ({
        names: table.layout.names,
        batches:
          table.layout.stored?.format === 'parquet'
            ? rawRows(other.raw?.table as RawTable)
            : writtenRows(other.open(reading.read?.encoding), table.layout),
      });
      return {
        prediction,
        byLine: () => predictionCsv(prediction),
        besideRows: () => predictionBesideRows(prediction, rows(), table),
      };
    }
    const { code, message } = fresh.error;
    return refuse(code, `In the new file: ${message}`, { line: fresh.error.line });
  }

  private stamp(): string {
    if (!('path' in this.origin) || this.origin.path === standardInput) return '';
    const { path } = this.origin;
    const stampOf = (stats: Stats): string => (stats.isFile() ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : '');
    return this.isFolder()
      ? `parts ${partsIn(path)
          .map((name) => stampOf(statSync(join(path, name))))
          .join()}`
      : stampOf(statSync(path));
  }

  private isFolder(): boolean {
    return 'path' in this.origin && this.origin.path !== standardInput && statSync(this.origin.path).isDirectory();
  }

  private async loadVersion(reading: Reading, stamp: string, checkpoint: Checkpoint): Promise<DataSet | Refusal> {
    const { delimiter, encoding, header, skip, units, rowNames, pad, rows, oneTable, sheet, decimal } =
      reading.read ?? {};
    const rawKey = JSON.stringify([
      stamp,
      delimiter,
      encoding,
      header,
      skip,
      units,
      rowNames,
      pad,
      rows,
      oneTable,
      sheet,
      this.sheet && decimal,
    ]);
    const key = `${stamp} ${readingKey(reading)}`;
    if (this.data?.key === key && !lacksTexts(this.data.data.table, reading)) return this.data.data;
    this.data = undefined;
    if (this.raw?.key !== rawKey) this.raw = undefined;
    const refusal = await this.unpackIfNeeded(stamp, rows, checkpoint);
    if (refusal) return refusal;
    for (let layout: Layout | undefined; ;) {
      const raw = this.raw?.table ?? (await this.readRaw(reading, layout, checkpoint));
      if (isRefusal(raw)) return raw;
      this.raw = { key: rawKey, table: raw };
      const table = typeTable(raw, reading, checkpoint);
      if (!('readAgain' in table)) return (this.data = { key, data: new DataSet(table) }).data;
      layout = table.readAgain;
      this.raw = undefined;
    }
  }

  private async readRaw(
    reading: Reading,
    known: Layout | undefined,
    checkpoint: Checkpoint,
  ): Promise<RawTable | Refusal> {
    const { read = {} } = reading;
    const format = await this.withBytes(formatOf);
    if (isRefusal(format)) return format;
    if (format === 'parquet' || this.isFolder()) {
      const parts = this.parts();
      if (parts.length === 0)
        return refuse('unreadable-file', 'That is a directory without Parquet files. Name a file in it.');
      return (await import('./formats/parquet.js')).readParquet(parts, read, known, this.threads, checkpoint);
    }
    const key = JSON.stringify([this.stamp(), read.sheet, read.decimal]);
    if (this.sheet?.key !== key) this.sheet = undefined;
    if (format && !this.sheet) {
      const found = await this.withBytes(async (file) => (await import('./formats/workbook.js')).readSheet(file, read));
      if (!found || isRefusal(found)) return found as Refusal;
      this.sheet = { ...found, key };
    }
    const raw = await this.readText(
      this.sheet ? { ...reading, read: { ...read, delimiter: ',' } } : reading,
      known,
      checkpoint,
    );
    return isRefusal(raw) || !this.sheet ? raw : { ...raw, layout: { ...raw.layout, stored: this.sheet.stored } };
  }

  /** The file or, of a folder, each of its parts. */
  private parts(): StoredPart[] {
    const { origin, unpacked } = this;
    if ('text' in origin) return [];
    const name = 'path' in origin ? basename(origin.path) : '';
    if (!('path' in origin) || unpacked) return [{ name, content: unpacked?.chunks ?? [] }];
    if (!this.isFolder()) return [{ name, content: origin.path }];
    return partsIn(origin.path).map((part) => ({ name: part, content: join(origin.path, part) }));
  }

  private async withBytes<Result>(use: (file: Bytes) => Result): Promise<Awaited<Result> | undefined> {
    const file = this.parts().slice(0, 1).map(openPart).at(0);
    try {
      return file && (await use(file));
    } finally {
      file?.close?.();
    }
  }

  private async readText(
    reading: Reading,
    known: Layout | undefined,
    checkpoint: Checkpoint,
  ): Promise<RawTable | Refusal> {
    const source = this.open(reading.read?.encoding);
    let readers: Readers | undefined;
    try {
      readers = new Readers(source, reading.read?.rows ? { ...this.threads, count: 1 } : this.threads);
      const { head, isWhole } = readHead(source);
      const layout =
        (reading.read?.rows ? undefined : refuseSize(source.size)) ?? known ?? findLayout(head, isWhole, reading);
      if (isRefusal(layout)) return layout;
      return mergeParts(layout, await readers.read(layout, checkpoint), checkpoint);
    } finally {
      readers?.dismiss();
      source.close();
    }
  }

  /** How a script would find the file, or why it cannot. */
  scriptFile({ read }: Reading): ScriptFile | Refusal {
    if (!('path' in this.origin) || this.stamp() === '')
      return refuse(
        'not-exportable',
        'A script reads the data again, and these came through a pipe. Save them to a file first.',
      );
    if (this.raw?.table.layout.stored) return { path: this.origin.path, encoding: 'utf-8' };
    const source = this.open(read?.encoding);
    const pieces = source.size <= mostScannedBytes ? [...source.pieces(0, source.size)] : [];
    source.close();
    const text = pieces.map(([piece]) => piece).join('');
    const isUtf8 = source.encoding === 'utf-8' && Buffer.byteLength(text) === source.size;
    return {
      path: this.origin.path,
      encoding: source.encoding,
      isGzipped: !!this.unpacked,
      text: isUtf8 ? text : undefined,
    };
  }

  private async unpackIfNeeded(
    stamp: string,
    rows: number | undefined,
    checkpoint: Checkpoint,
  ): Promise<Refusal | undefined> {
    const { origin } = this;
    if ('text' in origin || this.isFolder() || (this.unpacked?.stamp === stamp && this.unpacked.rows === rows))
      return undefined;
    this.unpacked = undefined;
    if ('path' in origin && stamp !== '') {
      const file = new FileSource(origin.path);
      const head = file.bytes(0, 2);
      file.close();
      if (!isGzipped(head)) return undefined;
    }
    const chunks = await unpack('path' in origin ? origin.path : origin.bytes, checkpoint, rows);
    if (isRefusal(chunks)) return chunks;
    this.unpacked = { stamp, rows, chunks };
    return undefined;
  }

  private open(encoding: string | undefined): TextSource {
    const { origin, unpacked } = this;
    if (this.sheet) return textSource(this.sheet.text);
    if ('text' in origin) return textSource(origin.text);
    return 'path' in origin && !unpacked
      ? new FileSource(origin.path, encoding)
      : bytesSource(unpacked?.chunks ?? [], encoding);
  }
}
