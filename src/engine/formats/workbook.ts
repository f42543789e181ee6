import { strFromU8, unzipSync } from 'fflate';
import readWorkbook from 'read-excel-file/universal';
import { limits } from '../../core/base/limits';
import { findName } from '../../core/base/names';
import { isRefusal, type Refusal, refuse } from '../../core/base/refusal';
import { clip, listOf } from '../../core/base/wording';
import { sum } from '../../core/linalg/vector';
import type { ReadOptions } from '../../core/model/model';
import { formatDuration } from '../../core/table/grammar/durations';
import { readsBothWays } from '../../core/table/grammar/numbers';
import type { StoredLayout } from '../../core/table/split/layout';
import type { Bytes } from './stored-format';

// A sheet is written out as CSV, a line for each of its rows, and then read by the same rules.

export interface Sheet {
  text: string;
  stored: StoredLayout;
}

/** The reader holds all sheets in memory, at several times this size. */
const mostUnpackedBytes = 300 * 2 ** 20;
const contents = 'xl/workbook.xml';

export async function readSheet(file: Bytes, { sheet: wanted, decimal = '.' }: ReadOptions): Promise<Sheet | Refusal> {
  const book = await readBook(file);
  if (isRefusal(book)) return book;
  const { sheets, firstDay } = book;
  const names = sheets.map(({ sheet }) => sheet);
  const tableRows = (data: unknown[][]): unknown[][] =>
    data.filter((cells) => cells.filter((cell) => cell !== null).length > 1);
  const tables = sheets.filter(({ data }) => tableRows(data).length > 2);
  const chosen =
    wanted === undefined
      ? (tables.find(({ isHidden }) => !isHidden) ??
        tables.at(0) ??
        sheets.find(({ data }) => data.length > 0) ??
        sheets[0])
      : sheets[findName(names, wanted)];
  if (!chosen) {
    const fixes = names.slice(0, 5).map((sheet) => ({ title: `Read ${sheet}`, patch: { read: { sheet } } }));
    return refuse('unknown-sheet', `The workbook has no sheet ${wanted}. Its sheets are ${listOf(names, 20)}.`, {
      fixes,
    });
  }
  // A title may stand to the left of its table.
  const firstColumn = (tables.includes(chosen) ? tableRows(chosen.data) : chosen.data).reduce<number>(
    (least, cells) => Math.min(least, cells.findIndex((cell) => cell !== null) >>> 0),
    limits.columns,
  );

  const rows = chosen.data.map((cells) => cells.slice(firstColumn).map((cell) => textOf(cell, decimal, firstDay)));
  return {
    text: rows.map((cells) => `${cells.map((cell) => cell && `"${cell.replaceAll('"', '""')}"`).join()}\n`).join(''),
    stored: { format: 'workbook', sheet: chosen.sheet, sheets: names, firstColumn },
  };
}

interface Book {
  sheets: { sheet: string; data: unknown[][]; isHidden: boolean }[];
  /** What its dates count from. */
  firstDay: number;
}

async function readBook(file: Bytes): Promise<Book | Refusal> {
  const tooLarge = refuse(
    'file-too-large',
    `This workbook unpacks to more than the limit of ${mostUnpackedBytes / 2 ** 20} MB. Save its sheet as CSV.`,
  );
  if (file.size > mostUnpackedBytes) return tooLarge;
  const bytes = new Uint8Array(file.bytes(0, file.size));
  const sizes = new Map<string, number>();
  try {
    unzipSync(bytes, { filter: ({ name, originalSize }) => !sizes.set(name, originalSize) });
    if (!sizes.has(contents))
      return refuse(
        'binary-file',
        'This is an archive or a spreadsheet, but no .xlsx workbook. Unpack it, or save it as .xlsx or CSV.',
      );
    if (sum([...sizes.values()]) > mostUnpackedBytes) return tooLarge;
    const about = strFromU8(unzipSync(bytes, { filter: ({ name }) => name === contents })[contents]);
    const tags = about.match(/<(\w+:)?sheet\s[^>]*/g) ?? [];
    // A sheet that is a chart has no data.
    const all: { sheet: string; data?: unknown[][] }[] = await readWorkbook(bytes.buffer);
    return {
      sheets: all.map(({ sheet, data = [] }, at) => ({ sheet, data, isHidden: /state=.\w*hidden/i.test(tags[at]) })),
      firstDay: /date1904=.(1|true)/.test(about) ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30),
    };
  } catch (error) {
    return refuse(
      'unreadable-file',
      `This spreadsheet is cut short or damaged (${clip((error as Error).message, 80)}). Fetch it again, or save it as CSV.`,
    );
  }
}

/** A time without a day, or a duration, is stored as a date in the first year. */
const longestDuration = 366 * 86_400_000;

/** The stored value, in a spelling that reads in one way only. */
function textOf(cell: unknown, decimal: string, firstDay: number): string {
  if (typeof cell === 'number') return `${cell}${readsBothWays(String(cell)) ? '0' : ''}`.replace('.', decimal);
  if (typeof cell === 'boolean') return cell ? 'TRUE' : 'FALSE';
  if (!(cell instanceof Date)) return typeof cell === 'string' ? cell.replace(/[\r\n]+/g, ' ') : '';
  const time = cell.getTime();
  if (Number.isNaN(time)) return '';
  // The reader rounds down to milliseconds, which leaves some whole seconds and hundredths one short.
  if (time - firstDay < longestDuration)
    return formatDuration((time - firstDay + Number((time - firstDay) % 10 === 9)) / 1000);
  return new Date(1000 * Math.round(time / 1000)).toISOString().slice(0, 19).replace('T', ' ').replace(' 00:00:00', '');
}
