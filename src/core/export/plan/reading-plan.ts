import { plural } from '../../base/wording';
import { isNumeric } from '../../table/column';
import { literalPattern } from '../../table/grammar/rewrite';
import type { StoredLayout } from '../../table/split/layout';
import { characterOf, spaceRuns } from '../../table/split/row-splitter';
import { cleanCell } from '../../table/split/rows';
import type { Table } from '../../table/table';
import { needsNoCleaning, type SourceColumn } from './source-plan';

/** How a script gets from the file to the text of the cells that the model reads. */
export interface ReadingPlan extends ScriptFile {
  /** Whether the language's own CSV reader gives the model's columns as they are needed, with no cleaning. */
  isPlain: boolean;
  /** A name that both Python's codecs and iconv know. */
  encoding: string;
  /** Whether some bytes may not be valid in that encoding. */
  mayBeUndecodable: boolean;
  delimiter: string;
  /** The lines above the first row, and what they are. */
  skip: number;
  skipped: string;
  width: number;
  /** The further lines that hold no row of the table, counted from 1. */
  leftOut: number[];
  /** If the model reads only the file's first rows: how many. */
  firstRows?: number;
  /** Matches a cell: its text if quoted, its text if bare, and what ends it. */
  cellPattern: string;
  /** Where the texts of the file's cells have quotes, which CSV readers treat each in its own way. */
  quotes: 'none' | 'inside' | 'leading';
  stored?: StoredRows;
  /** In the file's order, counted from 0. */
  positions: number[];
  names: string[];
}

/** A file that is no text: what it is, and the rows of the table among its own, counted from 1. */
export type StoredRows = StoredLayout & { firstRow: number; lastRow: number };

export function planReading(table: Table, sources: SourceColumn[], file: ScriptFile): ReadingPlan {
  const { delimiter, names, dataLine, hasHeader, stored } = table.layout;
  const written = sources.filter(({ group, isClock }) => !group && !isClock);
  const positions = written.map(({ column }) => names.indexOf(column.name));
  const texts = table.columns.flatMap((column) =>
    (isNumeric(column) ? [column.unreadable?.text ?? ''] : column.levels).filter((text) => text.includes('"')),
  );
  const blanks = `[${[' ', '\\t'].filter((_, at) => characterOf(delimiter) !== ' \t'[at]).join('')}]*`;
  const end = { '\t': '\\t', [spaceRuns]: ' +' }[delimiter] ?? literalPattern(delimiter);
  return {
    ...file,
    isPlain: file.text !== undefined && sources.every(needsNoCleaning) && isOrdinary(file.text, table, positions),
    encoding: codecOf(file.encoding),
    mayBeUndecodable: table.undecodable.length > 0 || table.ragged.lines.length > 0 || dataLine > Number(hasHeader),
    delimiter,
    skip: dataLine,
    skipped:
      hasHeader && dataLine === 1 ? 'Skip the header.' : `Skip the ${plural(dataLine, 'line')} above the first row.`,
    width: table.layout.mostCells,
    leftOut: [table.ragged, table.totals]
      .flatMap(({ lines, innerLines }) => [...lines, ...innerLines])
      .map((line) => line + 1)
      .sort((a, b) => a - b),
    firstRows: (table.layout.mostRows ?? table.secondTable) && table.rowCount,
    cellPattern: `(?:${blanks}"([^"]*(?:""[^"]*)*)"${blanks}|([^\\n]*?))(${end}|\\n)`,
    quotes: texts.some((text) => text.startsWith('"')) ? 'leading' : texts.length > 0 ? 'inside' : 'none',
    stored: stored && { ...stored, firstRow: table.lines[0] + 1, lastRow: table.lines[table.rowCount - 1] + 1 },
    positions,
    names: written.map(({ column }) => column.name),
  };
}

/** Fullrank decodes as browsers do, for which several names mean a wider Windows code page. */
const codecs: [RegExp, string][] = [
  [/^utf-?8(bom)?$/, 'UTF-8'],
  [/^utf-?16-?be$/, 'UTF-16BE'],
  [/^utf-?16(-?le)?$/, 'UTF-16LE'],
  [/^(latin-?1|iso-?8859-?1|(us-)?ascii)$/, 'CP1252'],
  [/^(?:windows-?|cp)(\d+)$/, 'CP$1'],
  [/^(shift[-_]?jis|sjis)$/, 'CP932'],
  [/^euc-?kr$/, 'CP949'],
  [/^(gbk|gb2312)$/, 'GB18030'],
  [/^big5$/, 'BIG5-HKSCS'],
  [/^x-mac-cyrillic$/, 'MAC-CYRILLIC'],
  [/^iso-8859-8-i$/, 'ISO-8859-8'],
];

function codecOf(encoding: string): string {
  const name = encoding.trim().toLowerCase();
  const known = codecs.find(([pattern]) => pattern.test(name));
  return known ? name.replace(...known) : name.toUpperCase();
}

export interface ScriptFile {
  path: string;
  encoding: string;
  isGzipped?: boolean;
  /** Its content, if that is small enough to look through and is UTF-8 without a byte-order mark. */
  text?: string;
}

/**
 * Whether every CSV reader finds the table's rows in this text, and the table's own texts in these columns: a header on
 * the first line, the same number of cells in each row, quotes only around whole cells, and nothing to trim.
 */
export function isOrdinary(text: string, { layout, rowCount }: Table, positions: number[]): boolean {
  const { delimiter, names } = layout;
  if (!/^[,;|\t]$/.test(delimiter) || !layout.hasHeader || layout.dataLine !== 1) return false;
  if (layout.renamed.length > 0 || text.includes('\0')) return false;
  const cell = new RegExp(
    `(?:"([^"]*(?:""[^"]*)*)"|([^"\\r\\n${delimiter}]*))(?:([${delimiter}])|(?:\\r?\\n)+|$)`,
    'y',
  );
  const used = new Set(positions);
  let row = -1;
  for (; cell.lastIndex < text.length; row++) {
    let isEmpty = true;
    for (let position = 0; position < names.length; position++) {
      const found = cell.exec(text);
      if (!found || (found[3] === undefined) !== (position === names.length - 1)) return false;
      const written = found[1]?.replaceAll('""', '"') ?? found[2];
      isEmpty &&= written.trim() === '';
      if (!used.has(position)) continue;
      if (row < 0 ? written !== names[position] : !isVerbatim(written)) return false;
    }
    if (isEmpty) return false;
  }
  return row === rowCount;
}

function isVerbatim(cell: string): boolean {
  return /^[!-~]*$/.test(cell) || (cleanCell(cell) === cell && !cell.includes('\r'));
}
