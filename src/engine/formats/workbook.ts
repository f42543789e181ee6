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
import { bytesOf, type Content, sizeOf, textSource, type TextSource } from '../source';

// A sheet is written out as CSV, a line for each of its rows, and then read by the same rules.

/** The reader holds all sheets in memory, at several times this size. */
const mostUnpackedBytes = 300 * 2 ** 20;
const contents = 'xl/workbook.xml';

/** A sheet with no more rows, and no column of numbers, is taken for a cover or a list of contents. */
const mostCoverRows = 10;

export async function readSheet(file: Content, read: ReadOptions): Promise<TextSource | Refusal> {
  const { sheet: wanted, decimal = '.' } = read;
  const book = await readBook(file);
  if (isRefusal(book)) return book;
  const { sheets, firstDay } = book;
  const names = sheets.map(({ sheet }) => sheet);
  const tables = sheets.filter(({ data }) => tableRows(data).length > 2);
  const visible = tables.filter(({ isHidden }) => !isHidden);
  const likeliest =
    visible.find(({ data }) => !isCover(tableRows(data))) ??
    visible.at(0) ??
    tables.at(0) ??
    sheets.find(({ data }) => data.length > 0) ??
    sheets[0];
  const chosen = wanted === undefined ? likeliest : sheets[findName(names, wanted)];
  if (!chosen) {
    const fixes = names.slice(0, 5).map((sheet) => ({ title: `Read ${sheet}`, patch: { read: { sheet } } }));
    return refuse('unknown-sheet', `The workbook has no sheet ${wanted}. Its sheets are ${listOf(names, 20)}.`, {
      fixes,
    });
  }
  const uncomputed = book.uncomputedIn(sheets.indexOf(chosen));
  for (const place of uncomputed) emptyCell(chosen.data, place);
  // A title may stand to the left of its table.
  const firstColumn = (tables.includes(chosen) ? tableRows(chosen.data) : chosen.data).reduce<number>(
    (least, cells) => Math.min(least, cells.findIndex((cell) => cell !== null) >>> 0),
    limits.columns,
  );
  const text = chosen.data
    .map((cells) => cells.slice(firstColumn).map((cell) => textOf(cell, decimal, firstDay)))
    .map((cells) => `${cells.map((cell) => cell && `"${cell.replaceAll('"', '""')}"`).join()}\n`)
    .join('');
  const stored = { format: 'workbook' as const, sheet: chosen.sheet, sheets: names, firstColumn, uncomputed };
  return { ...textSource([Buffer.from(text)]), stored };
}

function tableRows(data: unknown[][]): unknown[][] {
  return data.filter((cells) => cells.filter((cell) => cell !== null).length > 1);
}

function isCover(rows: unknown[][]): boolean {
  const holdsNumbers = (_: unknown, column: number): boolean =>
    rows.filter((cells) => typeof cells[column] === 'number').length > rows.length / 2;
  return rows.length <= mostCoverRows && !rows[0].some(holdsNumbers);
}

interface Book {
  sheets: { sheet: string; data: unknown[][]; isHidden: boolean }[];
  /** What its dates count from. */
  firstDay: number;
  uncomputedIn: (sheet: number) => string[];
}

async function readBook(file: Content): Promise<Book | Refusal> {
  const tooLarge = refuse(
    'file-too-large',
    `This workbook unpacks to more than the limit of ${mostUnpackedBytes / 2 ** 20} MB. Save its sheet as CSV.`,
  );
  if (sizeOf(file) > mostUnpackedBytes) return tooLarge;
  const bytes = new Uint8Array(bytesOf(file, 0, sizeOf(file)));
  const sizes = new Map<string, number>();
  try {
    unzipSync(bytes, { filter: ({ name, originalSize }) => !sizes.set(name, originalSize) });
    if (!sizes.has(contents))
      return refuse(
        'binary-file',
        'This is an archive or a spreadsheet, but no .xlsx workbook. Unpack it, or save it as .xlsx or CSV.',
      );
    if (sum([...sizes.values()]) > mostUnpackedBytes) return tooLarge;
    const about = partOf(bytes, contents);
    const tags = about.match(/<(\w+:)?sheet\s[^>]*/g) ?? [];
    // A sheet that is a chart has no data.
    const all: { sheet: string; data?: unknown[][] }[] = await readWorkbook(bytes.buffer);
    return {
      sheets: all.map(({ sheet, data = [] }, at) => ({ sheet, data, isHidden: /state=.\w*hidden/i.test(tags[at]) })),
      firstDay: /date1904=.(1|true)/.test(about) ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30),
      uncomputedIn: (sheet) => findUncomputed(sheetXml(bytes, tags[sheet]), /fullCalcOnLoad=.(1|true)/.test(about)),
    };
  } catch (error) {
    return refuse(
      'unreadable-file',
      `This spreadsheet is cut short or damaged (${clip((error as Error).message, 80)}). Fetch it again, or save it as CSV.`,
    );
  }
}

function partOf(archive: Uint8Array, path: string): string {
  const [part = new Uint8Array()] = Object.values(unzipSync(archive, { filter: ({ name }) => name === path }));
  return strFromU8(part);
}

/** A sheet's tag names a relationship, which names the sheet's part. */
function sheetXml(archive: Uint8Array, tag = ''): string {
  const id = /:id=(".*?")/.exec(tag)?.[1];
  const relationships = partOf(archive, 'xl/_rels/workbook.xml.rels').split('<');
  const relationship = relationships.find((each) => each.includes(` Id=${id}`)) ?? '';
  return partOf(archive, `xl/${/Target="(?:\/xl\/)?(.*?)"/.exec(relationship)?.[1]}`);
}

/** Libraries store a formula without a value, as openpyxl does, or all with 0 and a request to compute, as XlsxWriter does. */
function findUncomputed(xml: string, awaitsComputing: boolean): string[] {
  const formula = /<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f\b[^<]*(?:<\/f>)?(?:<v ?\/>|<v>([^<]*)<\/v>)?<\/c>/g;
  const cells = Array.from(xml.matchAll(formula), ([, place, value = '']) => ({ place, value }));
  const areAllUncomputed = awaitsComputing && cells.every(({ value }) => Number(value) === 0);
  return cells.filter(({ value }) => areAllUncomputed || value === '').map(({ place }) => place);
}

/** A place is a column's letters and a row's number, such as AB12. */
function emptyCell(data: unknown[][], place: string): void {
  const [letters, row] = place.split(/(\d+)/);
  const column = [...letters].reduce((total, letter) => 26 * total + parseInt(letter, 36) - 9, 0);
  data[Number(row) - 1]?.fill(null, column - 1, column);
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
