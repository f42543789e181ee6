import { parquetMetadataAsync } from 'hyparquet';
import { parentPort, workerData } from 'node:worker_threads';
import { unescape } from 'node:querystring';
import { isDeepStrictEqual } from 'node:util';
import type { Checkpoint } from '../../core/base/checkpoint';
import { limits } from '../../core/base/limits';
import { isRefusal, type Refusal, refuse } from '../../core/base/refusal';
import { range, sum } from '../../core/linalg/vector';
import type { ReadOptions } from '../../core/model/model';
import { isTooLong } from '../../core/table/grammar/numbers';
import type { RawColumn } from '../../core/table/split/column-builder';
import { type Layout, plainLayout, type StoredLayout } from '../../core/table/split/layout';
import { buffersOf, exceedsSize, plainPlaces } from '../../core/table/split/part-reader';
import { type RawTable, refuseTooManyRows } from '../../core/table/split/raw-table';
import { Helper, type Threads } from '../helper';
import { watchHeap } from '../memory';
import { Collector, type Opened, readColumns, using, type WantedColumn } from './parquet-columns';
import { takeDecimals, valueTypes } from './parquet-types';
import type { StoredPart } from './stored-format';

/** With a `known` layout, the columns of numbers that have no mark are given as texts. */
export async function readParquet(
  parts: StoredPart[],
  { rows = Infinity }: ReadOptions,
  known: Layout | undefined,
  threads: Threads,
  checkpoint: Checkpoint,
): Promise<RawTable | Refusal> {
  const opened: Opened[] = [];
  for (const part of parts) {
    const found = await using(part, async (file) => {
      const metadata = await parquetMetadataAsync(file);
      return { metadata, columns: valueTypes(metadata), scales: takeDecimals(metadata) };
    });
    if (isRefusal(found)) return found;
    const room = rows - sum(opened.map(({ rowCount }) => rowCount));
    if (room > 0) opened.push({ ...part, ...found, rowCount: Math.min(room, Number(found.metadata.num_rows)) });
  }
  const [first] = opened;
  for (const { name, columns } of opened) {
    const odd =
      first.columns.find((own, at) => !isDeepStrictEqual(own, columns[at])) ?? columns.at(first.columns.length);
    if (odd)
      return refuse(
        'unreadable-file',
        `The parts ${first.name} and ${name} differ in the column ${odd.name}, so they are not one table.`,
      );
  }
  // Of an index that pandas could not name, one level is enough to know a row by.
  const isIndex = ({ name }: { name: string }): number => Number(name === '__index_level_0__');
  const elements = first.columns
    .filter(({ name, type }) => type.kind !== 'other' && !/^__index_level_[1-9]/.test(name))
    .sort((a, b) => isIndex(b) - isIndex(a));
  const keys = [...partitionOf(first).keys()].filter((key) => elements.every(({ name }) => name !== key));
  const rowCount = sum(opened.map((part) => part.rowCount));
  if (rowCount === 0 || elements.length === 0)
    return refuse('no-rows', 'This Parquet file has no rows, or no column that is not nested.');
  if (elements.length > limits.columns || exceedsSize(rowCount, elements.length))
    return refuseTooManyRows(elements.length);
  const wanted = elements.map((element, index) => ({ ...element, isWantedAsText: known?.marks[index] === null }));
  const columns = await readInThreads(opened, wanted, threads, checkpoint);
  if (isRefusal(columns)) return columns;
  for (const key of keys) {
    const collector = new Collector(rowCount, false);
    for (const part of opened) collector.add(new Array<unknown>(part.rowCount).fill(partitionOf(part).get(key)));
    columns.push(collector.finish(String));
  }
  const names = [...elements.map(({ name }) => name.normalize()), ...keys];
  const namesOf = (kind: string): string[] =>
    first.columns.flatMap(({ name, type }) => (type.kind === kind ? name.normalize() : []));
  const stored: StoredLayout = {
    format: 'parquet',
    isFolder: parts.length > 1 || keys.length > 0,
    nested: namesOf('other'),
    periods: namesOf('period'),
    longNumbers: namesOf('number').filter((name) => columns[names.indexOf(name)]?.texts.some(isTooLong)),
    isText: elements.map(
      ({ type }, index) =>
        ['number', 'text'].includes(type.kind) && !columns[index].mark && known?.stored?.isText?.[index] !== false,
    ),
  };
  const layout = {
    ...plainLayout(names),
    hasIndex: !!isIndex(elements[0]),
    mostRows: Number.isFinite(rows) ? rows : undefined,
    marks: columns.map(({ mark }) => mark),
    stored,
  };
  return { layout, columns, ...plainPlaces(new Uint32Array(rowCount).map((_, row) => row)) };
}

/** Each thread takes every so many columns. */
async function readInThreads(
  parts: Opened[],
  wanted: WantedColumn[],
  threads: Threads,
  checkpoint: Checkpoint,
): Promise<RawColumn[] | Refusal> {
  const bytes = 8 * wanted.length * sum(parts.map(({ rowCount }) => rowCount));
  const isOnDisk = parts.every(({ content }) => typeof content === 'string');
  const count = isOnDisk
    ? Math.max(1, Math.min(threads.count, wanted.length, Math.floor(bytes / (4 * threads.leastBytes))))
    : 1;
  const [own, ...others] = range(count).map((thread) => wanted.filter((_, at) => at % count === thread));
  const helpers = others.map((columns) => new Helper<RawColumn[] | Refusal>(__filename, { parquet: [parts, columns] }));
  try {
    const shares = [await readColumns(parts, own, checkpoint)];
    for (const helper of helpers) shares.push(await helper.result(checkpoint));
    return shares.find(isRefusal) ?? wanted.map((_, at) => (shares[at % count] as RawColumn[])[Math.floor(at / count)]);
  } finally {
    for (const helper of helpers) void helper.terminate();
  }
}

function partitionOf({ name }: StoredPart): Map<string, string | undefined> {
  const pairs = [...name.matchAll(/([^\\/=]+)=([^\\/]*)[\\/]/g)];
  return new Map(
    pairs.map(([, key, value]) => [key, value === '__HIVE_DEFAULT_PARTITION__' ? undefined : unescape(value)]),
  );
}

// This file is also the script of those threads.
const task = (workerData as { parquet?: [Opened[], WantedColumn[]] } | null)?.parquet;
if (task)
  void readColumns(...task, watchHeap).then((columns) =>
    parentPort?.postMessage(columns, isRefusal(columns) ? [] : buffersOf(columns)),
  );
