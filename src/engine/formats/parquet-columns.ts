import { type AsyncBuffer, type FileMetaData, parquetRead, type SchemaElement } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import type { Checkpoint } from '../../core/base/checkpoint';
import { memoize } from '../../core/base/memoize';
import { isRefusal, type Refusal, refuse } from '../../core/base/refusal';
import { clip } from '../../core/base/wording';
import { allocateCodes, indicesWhere } from '../../core/linalg/codes';
import { sum } from '../../core/linalg/vector';
import type { RawColumn } from '../../core/table/split/column-builder';
import { openPart, type StoredPart } from './stored-format';

export interface Opened extends StoredPart {
  metadata: FileMetaData;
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
  part: StoredPart,
  read: (file: AsyncBuffer) => Promise<Result>,
): Promise<Result | Refusal> {
  const file = openPart(part);
  try {
    return await read({
      byteLength: file.size,
      slice: (start, end = file.size) => new Uint8Array(file.bytes(start, end - start)).buffer,
    });
  } catch (error) {
    return refuse(
      'unreadable-file',
      `The Parquet file ${part.name} is cut short, damaged or encrypted (${clip((error as Error).message, 80)}). Fetch or write it again.`,
    );
  } finally {
    file.close?.();
  }
}

export function isTime({ type, converted_type: converted, logical_type: logical }: SchemaElement): boolean {
  return type === 'INT96' || /^(DATE|TIMESTAMP)/.test(logical?.type ?? converted ?? '');
}

export interface WantedColumn {
  element: SchemaElement;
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

async function readColumn(parts: Opened[], { element, isWantedAsText }: WantedColumn): Promise<RawColumn | Refusal> {
  const { type = '', converted_type: converted, logical_type: logical, name } = element;
  const isNumber =
    !isTime(element) && (/^(INT|FLOAT|DOUBLE)/.test(type) || converted === 'DECIMAL' || logical?.type === 'FLOAT16');
  const collector = new Collector(sum(parts.map(({ rowCount }) => rowCount)), isNumber && !isWantedAsText);
  for (const part of parts) {
    const { metadata } = part;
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
          parsers: { ...parsers, stringFromBytes: collector.codeOfBytes },
          onChunk: ({ columnData }) => chunks.push(columnData),
        });
        for (const chunk of chunks) start += collector.add(chunk, rowEnd - start);
        if (start < rowEnd) throw new Error('a column ends early');
      }
    });
    if (isRefusal(done)) return done;
  }
  if (collector.losesDigits) return readColumn(parts, { element, isWantedAsText: true });
  return collector.finish(
    isTime(element)
      ? timeSpeller(element, parts[0].metadata)
      : (value) => (typeof value === 'boolean' ? (value ? 'True' : 'False') : String(value)),
  );
}

const decoder = new TextDecoder();

/** Code 0 is a number. */
const gapCode = 1;

/** Gathers a column's values: as numbers, or as the codes of its distinct values. */
export class Collector {
  /** A whole number was too long for a double, as an id can be. */
  losesDigits = false;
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

/** A time with a zone is written by its own clock, with its offset. Arrow's schema names the zone. */
function timeSpeller(
  { logical_type: logical }: SchemaElement,
  { key_value_metadata: notes }: FileMetaData,
): (value: unknown) => string {
  const schema = Buffer.from(notes?.find(({ key }) => key === 'ARROW:schema')?.value ?? '', 'base64').toString(
    'latin1',
  );
  const zones = new Set(
    schema
      .match(/\b(UTC|[A-Z][a-z]+\/[A-Z][\w/-]+)\b/g)
      ?.filter((zone) => zone === 'UTC' || Intl.supportedValuesOf('timeZone').includes(zone)),
  );
  const [timeZone] =
    logical?.type === 'TIMESTAMP' && logical.isAdjustedToUTC && zones.size === 1 && !zones.has('UTC') ? zones : [];
  const format = timeZone && new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  const offsets = new Map<number, string>();
  return (value) => {
    const time = Number(value);
    if (!(Math.abs(time) < 2.5e14)) return '';
    const offset = format
      ? memoize(offsets, Math.floor(time / 900_000), () => /[-+]\d\d:\d\d/.exec(format.format(time))?.[0] ?? '+00:00')
      : '';
    const shift = offset ? -Date.parse(`1970-01-01T00:00${offset}`) : 0;
    const text = new Date(time + shift)
      .toISOString()
      .replace('T', ' ')
      .replace(/(\.000)?Z$/, '');
    return offset ? text + offset : text.replace(/ 00:00:00$/, '');
  };
}
