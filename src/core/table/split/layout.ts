import { limits } from '../../base/limits';
import { refuse, type Refusal } from '../../base/refusal';
import { formatCount } from '../../base/wording';
import { range } from '../../linalg/vector';
import type { CellPlace } from '../../report/outline';
import { isSurveyCell } from '../grammar/labels';
import { mayMeanMissing } from '../grammar/missing';
import type { DecimalMark } from '../grammar/numbers';
import { parsePlain } from '../grammar/plain-numbers';
import { mayBeTicks } from '../grammar/ticks';
import { mentions, type Reading } from '../reading';
import { chooseDelimiter } from './delimiter';
import { countDescriptions } from './descriptions';
import { findHeader } from './header';
import { refuseSplit } from './rows';
import { isMeasure, lineAfter, placeCells, takeSample, usedWidth, type FileSample, type SampleRow } from './sample';

/** Where the table is in the text, as decided from the first rows. Lines count from 0. */
export interface Layout {
  delimiter: string;
  names: string[];
  /** The line of the header or, without one, of the first row. */
  headerLine: number;
  /** Where each column's cell is on that line. Row names have none. */
  places: (CellPlace | undefined)[];
  dataLine: number;
  hasHeader: boolean;
  /** Lines above the header that were skipped unasked. */
  titleLines: number[];
  /** Lines under the header that were skipped unasked, since they describe it. */
  descriptionLines: number[];
  /** The header is a comment, whose # is no part of the first name. */
  isCommented: boolean;
  /** The first column is an unnamed index, as pandas and R write it. */
  hasIndex: boolean;
  /** The header has no cell for the first column. */
  hasRowNames: boolean;
  /** The header and the first cells are quoted, as R writes row names. */
  provesRowNames: boolean;
  /** Repeated names, and what they became. */
  renamed: { from: string; to: string }[];
  /** Whether rows end with a separator: nearly all of them, harmlessly some, or none that can be trusted. */
  trailing: 'always' | 'allowed' | 'never';
  /** The most cells in one of the first rows, with the empty ones at its end. */
  mostCells: number;
  /** What each column holds in the first rows. A short row is padded only if its cells suit that. */
  kinds: ('values' | 'words' | 'either')[];
  padsRows: boolean;
  /** Otherwise reading goes on past the header of another table. */
  endsAtHeader: boolean;
  /** Reading ends after so many rows. */
  mostRows?: number;
  /** The columns of words whose texts may be let go once they prove too many, since the model does not name them. */
  spare: boolean[];
  /** For each column, the mark with which plain numbers are parsed at once, or null to keep every cell's text. */
  marks: (DecimalMark | null)[];
  stored?: StoredLayout;
}

/** Of a table that is not stored as text. Its lines are the numbers of its rows. */
export interface StoredLayout {
  format: 'parquet' | 'workbook';
  isFolder?: boolean;
  sheet?: string;
  sheets?: string[];
  /** The empty columns of a sheet before the table. */
  firstColumn?: number;
  /** The cells of a sheet, such as C2, whose formulas were never computed. They are gaps, though other readers may give 0. */
  uncomputed?: string[];
  /** The columns that hold lists, records or intervals, and are left out. */
  nested?: string[];
  /** The columns of pandas' periods, which other readers give as counts. */
  periods?: string[];
  /** The columns of whole numbers with more digits than a double holds. */
  longNumbers?: string[];
  /** The columns whose type says that they are text, whatever they look like. */
  isText?: boolean[];
}

/** That of a table which has only its names above its rows. */
export function plainLayout(names: string[]): Layout {
  const row = (cells: string[]): SampleRow => ({ cells, line: 0, isSpaced: false, written: { text: '', cells: [] } });
  const layout = describeLayout(
    { delimiter: ',', width: names.length, rows: [row(names), row(names)] },
    { read: { header: true, skip: 0, units: false } },
  );
  return { ...layout, headerLine: 0, dataLine: 0, places: [], spare: [] };
}

/** How many characters of a file `findLayout` wants to see. */
export const headLength = 2 ** 20;

export function findLayout(head: string, isWhole: boolean, reading: Reading, stored?: StoredLayout): Layout | Refusal {
  const { read = {} } = reading;
  if (isBinary(head)) {
    const message =
      'This is a spreadsheet, a web page or a binary file, not a table in text. Save it as CSV. If it is UTF-16 text without a byte-order mark, set the encoding to utf-16le.';
    return refuse('binary-file', message, { settings: ['encoding'] });
  }
  const stated = /^"?sep=([^"\r\n])"?[,;\t ]*[\r\n]/i.exec(head)?.[1];
  const skip = Math.max(read.skip ?? 0, stated ? 1 : 0);
  const delimiter = stored ? ',' : (read.delimiter ?? stated);
  const sample = delimiter ? takeSample(head, isWhole, delimiter, skip) : chooseDelimiter(head, isWhole, skip);
  if (sample.rows.length === 0) {
    if (sample.fault) return refuseSplit(sample.fault);
    if (!isWhole && read.skip)
      return refuse(
        'long-preamble',
        `The start of the file holds no table after line ${skip}. Skip fewer lines, or delete those above the header.`,
      );
    if (!isWhole)
      return refuse(
        'long-row',
        `No row ends within the first ${formatCount(headLength)} characters. Check that this file is a table, and that every quote closes.`,
      );
    if (skip) return refuse('empty-file', `The file is empty after line ${skip}. Skip fewer lines.`);
    return refuse('empty-file', 'The file is empty. Add a header and some rows.');
  }
  const widest = Math.max(sample.width, usedWidth(sample.rows[0]));
  if (widest > limits.columns) {
    return refuse(
      'too-many-columns',
      `The file has ${formatCount(widest)} columns; the limit is ${formatCount(limits.columns)}. Keep only the columns that you need.`,
    );
  }
  return { ...describeLayout(sample, reading), stored };
}

function describeLayout(sample: FileSample, reading: Reading): Layout {
  const { read = {} } = reading;
  const { titles, header, body, isCommented = false } = findHeader(sample, read);
  const descriptions = body.slice(0, header ? countDescriptions(body, sample.width, read) : 0);
  const rows = body.slice(descriptions.length);
  const written = header ? header.cells.slice(0, usedWidth(header)) : [];
  const filled = Math.max(0, ...rows.filter(({ cells }) => cells.length === sample.width).map(usedWidth));
  // One row as wide as the header is enough to show that the others have a cell too many.
  const hasExtraCell =
    header?.cells.length === sample.width - 1 &&
    filled === sample.width &&
    rows.every(({ cells }) => cells.length !== header.cells.length);
  const hasRowNames = hasExtraCell && read.rowNames !== false;
  const isAligned = !header || header.cells.length >= sample.width || hasExtraCell;
  const width = Math.max(written.length, isAligned ? filled : 0, 1);
  // A survey names only the first of a question's columns in the header, and each of them under it.
  const described = (column: number): string =>
    descriptions[0]?.cells.some(isSurveyCell) && column > 0 ? (descriptions[0].cells[column] ?? '') : '';
  const cells = range(width).map((column) => written[hasRowNames ? column - 1 : column] || described(column));
  const first = header ?? body[0];
  const named = uniqueNames(cells);
  const whole = rows.filter((row) => row.cells.length >= width).slice(0, 30);
  const kinds = range(width).map((column) => kindOf(whole.map((row) => row.cells[column])));
  const trailing = rows.every((row) => row.cells[width - 1] !== '') ? 'allowed' : 'never';
  const places = placeCells(first, sample.delimiter);
  return {
    delimiter: sample.delimiter,
    mostCells: Math.max(width, ...rows.map((row) => row.cells.length)),
    ...named,
    headerLine: first.line,
    places: hasRowNames ? [undefined, ...places] : places.slice(isCommented ? places.length - width : 0),
    dataLine: rows[0]?.line ?? lineAfter(body.at(-1) ?? first),
    hasHeader: !!header,
    titleLines: titles.map(({ line }) => line),
    descriptionLines: read.units ? [] : descriptions.map(({ line }) => line),
    isCommented,
    hasIndex: !!header && width > 1 && /^(Unnamed: 0)?$/.test(cells[0]),
    hasRowNames,
    provesRowNames: [first, ...rows].every((row) => row.written.text.startsWith('"')),
    trailing: sample.width > width && filled <= width ? 'always' : trailing,
    kinds,
    padsRows: read.pad !== false,
    endsAtHeader: !read.oneTable && !!header && kinds.includes('values'),
    mostRows: read.rows,
    spare: named.names.map((name, column) => kinds[column] === 'words' && !mentions(reading, name)),
    marks: cells.map((_, column) => plainMark(rows, column, read.decimal)),
  };
}

function kindOf(cells: string[]): Layout['kinds'][number] {
  const present = cells.filter((cell) => !mayMeanMissing(cell));
  const share = present.filter(isMeasure).length / present.length;
  if (share === 0) return 'words';
  return share >= 0.8 ? 'values' : 'either';
}

function isBinary(head: string): boolean {
  if (/^(PK\p{Cc}|%PDF-|PAR1\p{Cc}|\{\\rtf|<\?xml|\s*<!doctype html|\s*<html)/iu.test(head)) return true;
  // A stray NUL in a cell does not make a file binary.
  const start = head.slice(0, 8192);
  return start.split('\0').length - 1 > Math.max(2, start.length / 1000);
}

function uniqueNames(cells: string[]): Pick<Layout, 'names' | 'renamed'> {
  const written = new Set(cells);
  const used = new Set<string>();
  const suffixes = new Map<string, number>();
  const renamed: Layout['renamed'] = [];
  const names = cells.map((cell, column) => {
    const base = cell || `V${column + 1}`;
    let name = base;
    while (used.has(name) || (name !== cell && written.has(name))) {
      suffixes.set(base, (suffixes.get(base) ?? 0) + 1);
      name = `${base}_${suffixes.get(base)}`;
    }
    used.add(name);
    if (cell && name !== cell) renamed.push({ from: cell, to: name });
    return name;
  });
  return { names, renamed };
}

/** Only a guess at the fastest way to read the column: its type is decided from every cell. */
function plainMark(rows: SampleRow[], column: number, decimal?: DecimalMark): DecimalMark | null {
  const cells = rows.map((row) => row.cells[column]).filter(Boolean);
  const share = (mark: DecimalMark): number =>
    cells.filter((cell) => !Number.isNaN(parsePlain(cell, mark.charCodeAt(0)))).length / cells.length;
  const shares = { '.': share('.'), ',': share(',') };
  const mark = decimal ?? (shares[','] > shares['.'] ? ',' : '.');
  const isTicks = mark === ',' && mayBeTicks(cells.filter((cell) => !mayMeanMissing(cell)));
  return shares[mark] < 0.5 || isTicks ? null : mark;
}
