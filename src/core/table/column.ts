import type { Codes } from '../linalg/codes';
import type { DateOrder } from './grammar/dates';
import type { DecimalMark } from './grammar/numbers';

export type Column = NumberColumn | CategoryColumn;

interface ColumnFacts {
  name: string;
  missing: number;
  /** The texts that were read as missing, other than the empty cell. */
  missingTokens: Sighting[];
}

/** A text, with how often and where it was first seen. */
export interface Sighting {
  text: string;
  count: number;
  rows: number[];
}

export interface NumberColumn extends ColumnFacts {
  type: 'number' | 'date';
  /** NaN where missing. A date is days since 1970-01-01 UTC. */
  values: Float64Array;
  /** Cells that are neither a value nor a sign for missing. `text` is the first of them. */
  unreadable?: Sighting;
  decimal: DecimalMark;
  dateOrder: DateOrder;
  /** A cell that reads in two ways, where nothing in the file or the options decided between them. */
  ambiguous?: string;
  /** Dates with a two-digit year that may belong to the century before. */
  doubtfulCentury?: Sighting;
  /** The currency and percent signs seen, with '' for cells that have none. */
  units: string[];
  /** Whether every value is written as a plain number, with no separators or signs of unit. */
  isPlain: boolean;
}

export interface CategoryColumn extends ColumnFacts {
  type: 'category' | 'text';
  /** Indices into `levels`, and `levels.length` where missing. */
  codes: Codes;
  /** Sorted by code point, or by value if all are numbers. */
  levels: string[];
  counts: number[];
}

export function isNumeric(column: Column): column is NumberColumn {
  return column.type === 'number' || column.type === 'date';
}
