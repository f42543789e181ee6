import { type Codes, countCodes, gather } from '../linalg/codes';
import { type Extent, extentOf } from '../linalg/vector';
import type { DateOrder } from './grammar/dates';
import type { DecimalMark } from './grammar/numbers';
import type { Rewrite } from './grammar/rewrite';
import type { Suffixes } from './grammar/suffixes';
import type { Convention } from './reading';

export type Column = NumberColumn | CategoryColumn;

interface ColumnFacts {
  name: string;
  missing: number;
  /** The texts that mean missing in it, beside the empty cell. */
  meansMissing: string[];
  /** The texts that were read as missing, other than the empty cell. */
  missingTokens: Sighting[];
  /** Words after its numbers. Unless they are mixed, a column of numbers has dropped them. */
  suffixes?: Suffixes;
}

/** A text, with how often and where it was first seen. */
export interface Sighting {
  text: string;
  count: number;
  rows: number[];
}

/** How a column's numbers or dates are written. */
export interface NumberStyle {
  type: 'number' | 'date';
  decimal: DecimalMark;
  dateOrder: DateOrder;
  /** Its mark or its order, if anything in the file or the options speaks for one. */
  convention: Convention;
  /** The file proves another convention than the one that it was expected to have. */
  departs?: boolean;
  /** A cell that reads in two ways, where nothing in the file or the options decided between them. */
  ambiguous?: string;
  /** A cell such as 1,2 that was read as a decimal, but may list ticked boxes. */
  ticks?: string;
  /** Its numbers are the seconds of durations. */
  isDuration?: boolean;
  /** Whether nothing at all speaks for one reading of `ambiguous`. */
  isOpen?: boolean;
}

export interface NumberColumn extends ColumnFacts, NumberStyle {
  /** NaN where missing. A date is days since 1970-01-01 UTC. */
  values: Float64Array;
  extent: Extent;
  /** Cells that are neither a value nor a sign for missing. `text` is the first of them. */
  unreadable?: Sighting;
  /** The first few of those that differ. */
  unreadableTexts: string[];
  /** Spellings such as 1.10 of numbers that are also written another way. */
  respelled: () => string[];
  /** Where two-digit years were put in a stretch that starts before 1969: its first date. */
  earlyYears?: Sighting;
  /** What the clock in each cell shows, in days, where some cell has an offset from UTC. */
  clock?: Float64Array;
  /** Cells of a new file with a unit that training did not have. They are gaps. */
  otherUnit?: Sighting;
  /** The text of a row's cell, if that could not be read. */
  unreadableAt: (row: number) => string | undefined;
  /** The currency and percent signs seen, with '' for cells that have none. */
  units: string[];
  /** A cell for each of those. */
  unitCells?: string[];
  /** Numbers that mean missing, however they are written. */
  sentinels: number[];
  /** Some date is written with a time of day. */
  hasTimes: boolean;
  /** What turns its cells into plain numbers or dates. */
  rewrites: Rewrite[];
}

export interface CategoryColumn extends ColumnFacts {
  type: 'category' | 'text' | 'tags';
  /** Its numbers are codes, for their leading zeros, such as this one. */
  padded?: string;
  /** Where levels are merged: a row's cell as the file has it. */
  writtenAt?: (row: number) => string;
  /** Its empty cells are a level, as in a tick box. */
  hasBlankLevel: boolean;
  /** Indices into `levels`, and `levels.length` where missing. */
  codes: Codes;
  /** Sorted by code point, or by value if all are numbers. */
  levels: string[];
  /** For text that no model uses, and that was too varied to keep: how many texts it has. `levels` has only some. */
  distinct?: number;
  counts: number[];
}

export function isNumeric(column: Column): column is NumberColumn {
  return column.type === 'number' || column.type === 'date';
}

export function isMissing(column: Column, row: number): boolean {
  return isNumeric(column) ? Number.isNaN(column.values[row]) : column.codes[row] === column.levels.length;
}

/** Numbers that only count the rows. */
export function countsRows(column: Column): boolean {
  if (column.type !== 'number') return false;
  const { values } = column;
  return values.length >= 10 && [0, 1].includes(values[0]) && values.every((value, row) => value === values[0] + row);
}

export function cellOf(column: Column, row: number): string | number {
  return isNumeric(column) ? column.values[row] : column.levels[column.codes[row]];
}

export function withValues(column: NumberColumn, values: Float64Array): NumberColumn {
  return { ...column, values, extent: extentOf(values), clock: undefined };
}

export function withCodes(column: CategoryColumn, codes: Codes): CategoryColumn {
  return { ...column, codes, counts: [...countCodes(codes, column.levels.length + 1)].slice(0, -1) };
}

/** A column on some rows. A row past its last is a gap. */
export function columnOn(column: Column, rows: Uint32Array): Column {
  const pick = <Cells extends Codes | Float64Array>(cells: Cells, gap: number): Cells => {
    const picked = gather(cells, rows);
    for (let at = 0; at < rows.length; at++) if (rows[at] >= cells.length) picked[at] = gap;
    return picked;
  };
  return isNumeric(column)
    ? { ...withValues(column, pick(column.values, NaN)), clock: column.clock && pick(column.clock, NaN) }
    : withCodes(column, pick(column.codes, column.levels.length));
}
