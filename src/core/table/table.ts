import type { Refusal } from '../base/refusal';
import { plural } from '../base/wording';
import { countBelow } from '../linalg/vector';
import type { Group } from '../model/model';
import { type Column, isNumeric } from './column';
import { mentions, type Reading } from './reading';
import type { Layout } from './split/layout';
import type { LineTally, RowPlaces } from './split/part-reader';

export interface Table extends RowPlaces {
  layout: Layout;
  rowCount: number;
  /** Those of the file, then the groups that are read as one category. */
  columns: Column[];
  names: string[];
  groups: Group[];
  /** The rows of totals that were left out. */
  totals: LineTally;
  /** The rows whose label says total, but which stay, and the columns of those labels. */
  labelledTotals: { row: number; label: string; name: string; isSum: boolean }[];
  /** With a time: these columns in the row of the same unit so many steps before each. */
  earlier?: (steps: number, names: string[]) => Table | Refusal;
  /** In such a table: whether there is no row at that time. */
  isAbsent?: (row: number) => boolean;
  /** The columns that hold U+FFFD, with the first row that does; −1 is the header. */
  undecodable: { name: string; row: number }[];
}

/** The lines of some rows, counted from 1 as the user sees them. */
export function linesOfRows(table: Table, rows: Iterable<number>): number[] {
  return Array.from(rows, (row) => table.lines[row] + 1);
}

export function allLines({ lines }: Table): number[] {
  return new Array<number>(lines.length).fill(1).map((one, row) => lines[row] + one);
}

export function columnNamed(table: Table, name: string): Column {
  return table.columns[table.names.indexOf(name)];
}

/** The rows of the file that are not rows of the table, by why. */
export function unreadRows({ ragged, totals, layout }: Table): { lines: number[]; reason: string }[] {
  return [
    { lines: ragged.lines, reason: `it does not have the header's ${plural(layout.names.length, 'cell')}` },
    { lines: totals.lines, reason: 'it is a total of other rows' },
  ];
}

/** Why the row on a line, counted from 0, is not in the table. */
export function whyUnread(table: Table, line: number): string {
  return unreadRows(table).find(({ lines }) => lines[countBelow(lines, line)] === line)?.reason ?? '';
}

/** Whether the texts of a column that this reading needs were not kept. */
export function lacksTexts({ columns }: Table, reading: Reading): boolean {
  return columns.some(
    (column) => !isNumeric(column) && column.distinct !== undefined && mentions(reading, column.name),
  );
}
