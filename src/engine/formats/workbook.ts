import { unzipSync } from 'fflate';
import readWorkbook from 'read-excel-file/universal';
import { limits } from '../../core/base/limits';
import { findName } from '../../core/base/names';
import { isRefusal, type Refusal, refuse } from '../../core/base/refusal';
import { clip, listOf } from '../../core/base/wording';
import { sum } from '../../core/linalg/vector';
import type { ReadOptions } from '../../core/model/model';
import type { StoredLayout } from '../../core/table/split/layout';
import type { Bytes } from './stored-format';

// A sheet is written out as CSV, a line for each of its rows, and then read by the same rules.

export interface Sheet {
  text: string;
  stored: StoredLayout;
}

/** The reader holds all sheets in memory, at several times this size. */
const mostUnpackedBytes = 300 * 2 ** 20;

export async function readSheet(file: Bytes, { sheet: wanted, decimal = '.' }: ReadOptions): Promise<Sheet | Refusal> {
  const sheets = await readSheets(file);
  if (isRefusal(sheets)) return sheets;
  const names = sheets.map(({ sheet }) => sheet);
  const tableRows = (data: unknown[][]): unknown[][] =>
    data.filter((cells) => cells.filter((cell) => cell !== null).length > 1);
  const tables = sheets.filter(({ data }) => tableRows(data).length > 2);
  const chosen =
    wanted === undefined
      ? (tables.at(0) ?? sheets.find(({ data }) => data.length > 0) ?? sheets[0])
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

  const rows = chosen.data.map((cells) => cells.slice(firstColumn).map((cell) => textOf(cell, decimal)));
  return {
    text: rows.map((cells) => `${cells.map((cell) => cell && `"${cell.replaceAll('"', '""')}"`).join()}\n`).join(''),
    stored: { format: 'workbook', sheet: chosen.sheet, sheets: names, firstColumn },
  };
}

async function readSheets(file: Bytes): Promise<{ sheet: string; data: unknown[][] }[] | Refusal> {
  const tooLarge = refuse(
    'file-too-large',
    `This workbook unpacks to more than the limit of ${mostUnpackedBytes / 2 ** 20} MB. Save its sheet as CSV.`,
  );
  if (file.size > mostUnpackedBytes) return tooLarge;
  const bytes = new Uint8Array(file.bytes(0, file.size));
  const sizes = new Map<string, number>();
  try {
    unzipSync(bytes, { filter: ({ name, originalSize }) => !sizes.set(name, originalSize) });
    if (!sizes.has('xl/workbook.xml'))
      return refuse(
        'binary-file',
        'This is an archive or a spreadsheet, but no .xlsx workbook. Unpack it, or save it as .xlsx or CSV.',
      );
    return sum([...sizes.values()]) > mostUnpackedBytes ? tooLarge : await readWorkbook(bytes.buffer);
  } catch (error) {
    return refuse(
      'unreadable-file',
      `This spreadsheet is cut short or damaged (${clip((error as Error).message, 80)}). Fetch it again, or save it as CSV.`,
    );
  }
}

const firstDay = Date.UTC(1899, 11, 30);

/** The stored value, in a spelling that reads in one way only. */
function textOf(cell: unknown, decimal: string): string {
  if (typeof cell === 'number')
    return String(cell)
      .replace(/\.\d{3}$/, '$&0')
      .replace('.', decimal);
  if (typeof cell === 'boolean') return cell ? 'TRUE' : 'FALSE';
  if (!(cell instanceof Date)) return typeof cell === 'string' ? cell.replace(/[\r\n]+/g, ' ') : '';
  const seconds = Math.round(cell.getTime() / 1000);
  const text = Number.isNaN(seconds) ? '' : new Date(1000 * seconds).toISOString().slice(0, 19);
  // A time without a day is stored as a part of the first days.
  if (text >= '1900-02') return text.replace('T', ' ').replace(' 00:00:00', '');
  return text && `${Math.floor((1000 * seconds - firstDay) / 3_600_000)}${text.slice(13)}`;
}
