import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { DataSet } from '../core/analysis/data-set';
import type { FittedModel } from '../core/analysis/fit';
import type { Checkpoint } from '../core/base/checkpoint';
import { isRefusal, type Refusal, refuse } from '../core/base/refusal';
import type { ScriptFile } from '../core/export/plan/reading-plan';
import { predictionBesideRows, predictionCsv, type WrittenRows } from '../core/export/prediction-csv';
import type { Model, ReadOptions } from '../core/model/model';
import type { Prediction, UnseenRule } from '../core/report/prediction';
import { type Reading, readingKey } from '../core/table/reading';
import type { Layout } from '../core/table/split/layout';
import { rawRows, type RawTable } from '../core/table/split/raw-table';
import { lacksTexts } from '../core/table/table';
import { typeTable } from '../core/table/type-table';
import type { Origin } from '../protocol/engine';
import type { Threads } from './helper';
import { type Input, Latest, Opener } from './input';
import { readText } from './parallel';
import { writtenRows } from './read-part';
import { refuseFile, wholeText } from './source';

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

/** These only change how the cells are typed, so the file need not be split again for them. */
const typingOptions: string[] = ['decimal', 'dateOrder', 'na', 'alsoNa', 'groups', 'totals'];

/** A table, with what it was read from and the decimal mark that was stated then. */
type Raw = { table: RawTable; input: Input } & Pick<ReadOptions, 'decimal'>;

/** Reads one origin into a data set, and reads it again only when the file or the way to read it changes. */
export class Loader {
  private readonly opener: Opener;
  private readonly raw = new Latest<Raw>();
  private readonly data = new Latest<DataSet>();

  constructor(
    private readonly origin: Origin,
    private readonly threads: Threads,
  ) {
    this.opener = new Opener(origin);
  }

  async load(reading: Reading, checkpoint: Checkpoint): Promise<DataSet | Refusal> {
    try {
      // A file that changed while it was read may have given rows of both versions.
      for (let attempt = 0; attempt < 3; attempt++) {
        const stamp = this.opener.stamp();
        const data = await this.loadVersion(reading, stamp, checkpoint);
        if (this.opener.stamp() === stamp) return data;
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
    const other = new Loader(origin, this.threads);
    const fresh = await other.load(fitted.design.spec.reading, checkpoint);
    if (isRefusal(fresh))
      return refuse(fresh.error.code, `In the new file: ${fresh.error.message}`, { line: fresh.error.line });
    const prediction = fresh.predict(fitted, unseen);
    if (isRefusal(prediction)) return prediction;
    const { input, table: raw } = other.raw.value as Raw;
    const rows = (): WrittenRows => ({
      names: raw.layout.names,
      batches: Array.isArray(input) ? rawRows(raw) : writtenRows(input, raw.layout),
    });
    return {
      prediction,
      byLine: () => predictionCsv(prediction),
      besideRows: () => predictionBesideRows(prediction, rows(), fresh.table),
    };
  }

  /** How a script would find the file that was loaded last, or why it cannot. */
  scriptFile(): ScriptFile | Refusal {
    const { origin } = this;
    if (!('path' in origin) || this.opener.stamp() === '')
      return refuse(
        'not-exportable',
        'A script reads the data again, and these came through a pipe. Save them to a file first.',
      );
    const { input } = this.raw.value as Raw;
    if (Array.isArray(input) || input.stored) return { path: origin.path, encoding: 'utf-8' };
    const { content, size, encoding } = input;
    const text = size <= mostScannedBytes ? wholeText(input) : '';
    const isUtf8 = encoding === 'utf-8' && Buffer.byteLength(text) === size;
    return { path: origin.path, encoding, isGzipped: content !== origin.path, text: isUtf8 ? text : undefined };
  }

  private async loadVersion(reading: Reading, stamp: string, checkpoint: Checkpoint): Promise<DataSet | Refusal> {
    const { read = {} } = reading;
    const splitting = Object.entries(read).filter(([option]) => !typingOptions.includes(option));
    if (this.data.value && lacksTexts(this.data.value.table, reading)) this.data.value = undefined;
    return this.data.get([stamp, readingKey(reading)], async () => {
      // A sheet's numbers are written out with the stated decimal mark.
      const last = this.raw.value;
      if (last?.table.layout.stored?.sheet !== undefined && last.decimal !== read.decimal) this.raw.value = undefined;
      for (let known: Layout | undefined; ; this.raw.value = undefined) {
        const raw = await this.raw.get([stamp, splitting.sort()], () =>
          this.readRaw(reading, stamp, known, checkpoint),
        );
        if (isRefusal(raw)) return raw;
        const table = typeTable(raw.table, reading, checkpoint);
        if (!('readAgain' in table)) return new DataSet(table);
        known = table.readAgain;
      }
    });
  }

  private async readRaw(
    reading: Reading,
    stamp: string,
    known: Layout | undefined,
    checkpoint: Checkpoint,
  ): Promise<Raw | Refusal> {
    const { read = {} } = reading;
    const input = await this.opener.open(read, stamp, checkpoint);
    if (isRefusal(input)) return input;
    const raw = Array.isArray(input)
      ? await (await import('./formats/parquet.js')).readParquet(input, read, known, this.threads, checkpoint)
      : await readText(input, reading, known, this.threads, checkpoint);
    return isRefusal(raw) ? raw : { table: raw, input, decimal: read.decimal };
  }
}
