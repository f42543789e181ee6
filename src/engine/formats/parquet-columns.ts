import { type AsyncBuffer, type FileMetaData, parquetRead } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import type { Checkpoint } from '../../core/base/checkpoint';
import { memoize } from '../../core/base/memoize';
import { isRefusal, type Refusal, refuse } from '../../core/base/refusal';
import { clip } from '../../core/base/wording';
import { allocateCodes, indicesWhere } from '../../core/linalg/codes';
import { sum } from '../../core/linalg/vector';
import type { RawColumn } from '../../core/table/split/column-builder';
import { bytesOf, sizeOf } from '../source';
import { decimalReader, spellerOf, type ValueType } from './parquet-types';
import type { StoredPart } from './stored-format';

export interface Opened extends StoredPart {
  metadata: FileMetaData;
  columns: Omit<WantedColumn, 'isWantedAsText'>[];
  /** The digits after the point, for each column of decimals. */
  scales: Map<string, number>;
  rowCount: number;
}

/** Dates and times become milliseconds. */
const parsers = {
  dateFromDays: (days: number) => days * 86_400_000,
  timestampFromMilliseconds: Number,
  timestampFromMicroseconds: (micros: bigint) => Number(micros / 1000n),
  timestampFromNanoseconds: (nanos: bigint) => Number(nanos / 1_000_000n),
};

export async function using<Result>(
  { name, content }: StoredPart,
  read: (file: AsyncBuffer) => Promise<Result>,
): Promise<Result | Refusal> {
  const byteLength = sizeOf(content);
  try {
    return await read({
      byteLength,
      slice: (start, end = byteLength) => new Uint8Array(bytesOf(content, start, end - start)).buffer,
    });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall) throw error;
    return refuse(
      'unreadable-file',
      `The Parquet file ${name} is cut short, damaged or encrypted (${clip((error as Error).message, 80)}). Fetch or write it again.`,
    );
  }
}

export interface WantedColumn {
  name: string;
  type: ValueType;
  isWantedAsText: boolean;
}

export async function readColumns(
  parts: Opened[],
  wanted: WantedColumn[],
  checkpoint: Checkpoint,
): Promise<RawColumn[] | Refusal> {
  const columns: RawColumn[] = [];
  for (const each of wanted) {
    checkpoint('Reading', columns.length / wanted.length);
    const column = await readColumn(parts, each);
    if (isRefusal(column)) return column;
    columns.push(column);
  }
  return columns;
}

async function readColumn(parts: Opened[], wanted: WantedColumn): Promise<RawColumn | Refusal> {
  const { name, type, isWantedAsText } = wanted;
  const collector = new Collector(
    sum(parts.map(({ rowCount }) => rowCount)),
    type.kind === 'number' && !isWantedAsText,
  );
  for (const part of parts) {
    const { metadata } = part;
    const scale = part.scales.get(name);
    const done = await using(part, async (file) => {
      // One row group at a time keeps them in order, and little in memory.
      for (let group = 0, start = 0; start < part.rowCount; group++) {
        const rowEnd = Math.min(part.rowCount, start + Number(metadata.row_groups[group].num_rows));
        const chunks: ArrayLike<unknown>[] = [];
        await parquetRead({
          file,
          metadata,
          columns: [name],
          rowStart: start,
          rowEnd,
          compressors,
          utf8: scale === undefined,
          parsers: { ...parsers, stringFromBytes: collector.codeOfBytes },
          onChunk: ({ columnData }) => chunks.push(columnData),
        });
        for (const chunk of chunks)
          start += collector.add(scale === undefined ? chunk : Array.from(chunk, decimalReader(scale)), rowEnd - start);
        if (start < rowEnd) throw new Error('a column ends early');
      }
    });
    if (isRefusal(done)) return done;
  }
  return collector.losesDigits && !collector.hasDoubles
    ? readColumn(parts, { ...wanted, isWantedAsText: true })
    : collector.finish(spellerOf(type));
}

const decoder = new TextDecoder();

/** Code 0 is a number. */
const gapCode = 1;

/** Gathers a column's values: as numbers, or as the codes of its distinct values. */
export class Collector {
  /** A whole number was too long for a double, as an id can be. */
  losesDigits = false;
  /** Beside decimals with fractions, such a number is an amount. */
  hasDoubles = false;
  private readonly numbers?: Float64Array;
  private codes?: Uint32Array;
  private readonly known = new Map<unknown, number>([
    [null, gapCode],
    [undefined, gapCode],
  ]);
  private readonly counts = [0, 0];
  private row = 0;
  /** Whether the reader hands over codes, from `codeOfBytes`. */
  private isCoded = false;

  constructor(
    private readonly rowCount: number,
    keepsNumbers: boolean,
  ) {
    this.numbers = keepsNumbers ? new Float64Array(rowCount) : undefined;
  }

  /** The reader asks once for each text of a dictionary, and repeats the answer for its rows. */
  readonly codeOfBytes = (bytes?: Uint8Array): number | undefined => {
    this.isCoded = true;
    return bytes && this.codeOf(decoder.decode(bytes));
  };

  /** Gives how many it took. */
  add(values: ArrayLike<unknown>, most = Infinity): number {
    const length = Math.min(values.length, most);
    if (this.numbers) this.addNumbers(values, this.numbers.subarray(this.row, this.row + length));
    else this.addCodes(values, (this.codes ??= new Uint32Array(this.rowCount)).subarray(this.row, this.row + length));
    this.row += length;
    return length;
  }

  private addNumbers(values: ArrayLike<unknown>, into: Float64Array): void {
    if (values instanceof Float64Array) into.set(values.subarray(0, into.length));
    else
      for (let at = 0; at < into.length; at++) {
        into[at] = Number(values[at] ?? NaN);
        if (typeof values[at] === 'bigint' && !Number.isSafeInteger(into[at])) this.losesDigits = true;
        this.hasDoubles ||= typeof values[at] === 'number';
      }
    const gaps = into.includes(NaN) ? indicesWhere(into.length, (at) => Number.isNaN(into[at])) : [];
    for (const at of gaps) (this.codes ??= new Uint32Array(this.rowCount))[this.row + at] = gapCode;
    this.counts[0] += into.length - gaps.length;
    this.counts[gapCode] += gaps.length;
  }

  private addCodes(values: ArrayLike<unknown>, into: Uint32Array): void {
    const { counts, isCoded } = this;
    for (let at = 0; at < into.length; at++)
      counts[(into[at] = isCoded ? ((values[at] as number | null) ?? gapCode) : this.codeOf(values[at]))]++;
  }

  private codeOf(value: unknown): number {
    return memoize(this.known, value, () => this.counts.push(0) - 1);
  }

  finish(spell: (value: unknown) => string): RawColumn {
    const { numbers, counts } = this;
    const texts = ['', '', ...[...this.known.keys()].slice(2).map(spell)];
    const codes = this.codes && allocateCodes(this.rowCount, texts.length);
    codes?.set(this.codes ?? []);
    return {
      mark: numbers ? '.' : null,
      numbers,
      codes,
      texts: codes ? texts : [''],
      counts: codes ? counts : counts.slice(0, 1),
      provesMark: !!numbers,
    };
  }
}
