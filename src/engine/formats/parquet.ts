import {
  type AsyncBuffer,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type SchemaElement,
} from 'hyparquet';
import { unescape } from 'node:querystring';
import { compressors } from 'hyparquet-compressors';
import type { Checkpoint } from '../../core/base/checkpoint';
import { limits } from '../../core/base/limits';
import { memoize } from '../../core/base/memoize';
import { isRefusal, type Refusal, refuse } from '../../core/base/refusal';
import { clip } from '../../core/base/wording';
import { allocateCodes, indicesWhere } from '../../core/linalg/codes';
import { sum } from '../../core/linalg/vector';
import type { ReadOptions } from '../../core/model/model';
import type { RawColumn } from '../../core/table/split/column-builder';
import { type Layout, plainLayout, type StoredLayout } from '../../core/table/split/layout';
import { exceedsSize } from '../../core/table/split/part-reader';
import { type RawTable, refuseTooManyRows } from '../../core/table/split/raw-table';
import type { Bytes } from './stored-format';

/** One file of a table. In a folder, its path may give it cells, as in year=2024/part-0.parquet. */
export interface ParquetPart {
  name: string;
  open: () => Bytes;
}

interface Opened extends ParquetPart {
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

/** With a `known` layout, the columns of numbers that have no mark are given as texts. */
export async function readParquet(
  parts: ParquetPart[],
  { rows = Infinity }: ReadOptions,
  known: Layout | undefined,
  checkpoint: Checkpoint,
): Promise<RawTable | Refusal> {
  const opened: Opened[] = [];
  for (const part of parts) {
    const metadata = await using(part, (file) => parquetMetadataAsync(file));
    if (isRefusal(metadata)) return metadata;
    const room = rows - sum(opened.map(({ rowCount }) => rowCount));
    if (room > 0) opened.push({ ...part, metadata, rowCount: Math.min(room, Number(metadata.num_rows)) });
  }
  const [{ metadata }] = opened;
  const shapeOf = ({ schema }: FileMetaData): string =>
    schema
      .slice(1)
      .map(({ name, type }) => `${name} ${type}`)
      .join();
  const odd = opened.find((part) => shapeOf(part.metadata) !== shapeOf(metadata));
  if (odd)
    return refuse(
      'unreadable-file',
      `The parts ${opened[0].name} and ${odd.name} have different columns, so they are not one table.`,
    );
  const { children } = parquetSchema(metadata);
  const isFlat = ({ children: inner, element }: (typeof children)[number]): boolean =>
    inner.length === 0 && element.repetition_type !== 'REPEATED';
  const isIndex = ({ name }: SchemaElement): number => Number(name === '__index_level_0__');
  const elements = children
    .filter(isFlat)
    .map(({ element }) => element)
    .sort((a, b) => isIndex(b) - isIndex(a));
  const keys = [...partitionOf(opened[0]).keys()].filter((key) => elements.every(({ name }) => name !== key));
  const rowCount = sum(opened.map((part) => part.rowCount));
  if (rowCount === 0 || elements.length === 0)
    return refuse('no-rows', 'This Parquet file has no rows, or no column that is not nested.');
  if (elements.length > limits.columns || exceedsSize(rowCount, elements.length))
    return refuseTooManyRows(elements.length);
  const columns: RawColumn[] = [];
  for (const [index, element] of elements.entries()) {
    checkpoint('Reading', index / elements.length);
    const column = await readColumn(opened, element, rowCount, known?.marks[index] === null);
    if (isRefusal(column)) return column;
    columns.push(column);
  }
  for (const key of keys) {
    const collector = new Collector(rowCount, false);
    for (const part of opened) collector.add(new Array<unknown>(part.rowCount).fill(partitionOf(part).get(key)));
    columns.push(collector.finish(String));
  }
  const stored: StoredLayout = {
    format: 'parquet',
    nested: children.filter((child) => !isFlat(child)).map(({ element }) => element.name),
    isText: elements.map(
      (element, index) => !isTime(element) && !columns[index].mark && known?.stored?.isText?.[index] !== false,
    ),
  };
  const names = [...elements.map(({ name }) => name.normalize()), ...keys];
  const layout = {
    ...plainLayout(names),
    hasIndex: !!isIndex(elements[0]),
    mostRows: Number.isFinite(rows) ? rows : undefined,
    marks: columns.map(({ mark }) => mark),
    stored,
  };
  return {
    layout,
    columns,
    lines: new Uint32Array(rowCount).map((_, row) => row),
    ragged: { lines: [], innerLines: [] },
    padded: { count: 0, lines: [] },
  };
}

function partitionOf({ name }: ParquetPart): Map<string, string | undefined> {
  const pairs = [...name.matchAll(/([^\\/=]+)=([^\\/]*)[\\/]/g)];
  return new Map(
    pairs.map(([, key, value]) => [key, value === '__HIVE_DEFAULT_PARTITION__' ? undefined : unescape(value)]),
  );
}

async function using<Result>(
  part: ParquetPart,
  read: (file: AsyncBuffer) => Promise<Result>,
): Promise<Result | Refusal> {
  const file = part.open();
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

function isTime({ type, converted_type: converted, logical_type: logical }: SchemaElement): boolean {
  return type === 'INT96' || /^(DATE|TIMESTAMP)/.test(logical?.type ?? converted ?? '');
}

async function readColumn(
  parts: Opened[],
  element: SchemaElement,
  rowCount: number,
  isWantedAsText: boolean,
): Promise<RawColumn | Refusal> {
  const { type = '', converted_type: converted, logical_type: logical, name } = element;
  const isNumber =
    !isTime(element) && (/^(INT|FLOAT|DOUBLE)/.test(type) || converted === 'DECIMAL' || logical?.type === 'FLOAT16');
  const collector = new Collector(rowCount, isNumber && !isWantedAsText);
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
  if (collector.losesDigits) return readColumn(parts, element, rowCount, true);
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
class Collector {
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
