import { allocateCodes, type Codes, countCodes, recodeInto } from '../../linalg/codes';
import type { Extent } from '../../linalg/vector';

/** What an expression comes to on every row of a table. */
export type Value = Numbers | Levels;

export interface Numbers {
  kind: 'number';
  /** Not finite where the row cannot be used. */
  values: Float64Array;
  /** The values are days since 1970-01-01. */
  isDate?: boolean;
  /** For dates with offsets from UTC: what the clock in each cell shows. */
  clock?: Float64Array;
  /** The values are 1 for true and 0 for false. */
  isCondition?: boolean;
  /** The values are shares of successes, and the parts count successes and failures. */
  isTrials?: boolean;
  /** The values are when each row stops, and the parts its start and its event. That is a place in `eventLevels`, if it has those. */
  isDuration?: boolean;
  eventLevels?: string[];
  /** For a spline: whether a row lies beyond its outer knots. */
  isBeyond?: (row: number) => boolean;
  /** For a number within levels: a row's level, if training lacked it. */
  unseenAt?: (row: number) => string | undefined;
  extent?: Extent;
  /** For a curve: its columns. */
  parts?: NamedColumn[];
  /** Where those are levels: the one that has none. */
  reference?: string;
}

export interface NamedColumn {
  name: string;
  /** In the design, unless that is `label[name]`. */
  label?: string;
  values: Float64Array;
}

export interface Levels {
  kind: 'factor';
  /** `levels.length` where missing. */
  codes: Codes;
  levels: string[];
  counts: number[];
  /** Its empty cells are a level, as in a tick box. */
  hasBlankLevel?: boolean;
  /** Each level lists tags. */
  isTags?: boolean;
  /** What each level counts as in arithmetic, as a month does. */
  numbers?: number[];
  /** What the formula says of its coding. */
  contrast?: { coding: 'treatment' | 'sum'; reference?: string };
}

export function numbersOf(values: Float64Array): Numbers {
  return { kind: 'number', values };
}

export function conditionOf(values: Float64Array): Numbers {
  return { kind: 'number', values, isCondition: true };
}

/** A curve of `input` with these columns. */
export function curveOf(input: Float64Array, columns: Float64Array[]): Numbers {
  return { kind: 'number', values: input, parts: columns.map((values, at) => ({ name: String(at + 1), values })) };
}

/** The levels among `names` that occur, in that order. A row is missing where `indexAt` gives no index of `names`. */
export function levelsOf(names: string[], rowCount: number, indexAt: (row: number) => number): Levels {
  const codes = allocateCodes(rowCount, names.length + 1);
  for (let row = 0; row < rowCount; row++) {
    const index = indexAt(row);
    codes[row] = index >= 0 && index < names.length ? index : names.length;
  }
  const counts = [...countCodes(codes, names.length + 1)].slice(0, -1);
  let next = 0;
  const mapping = Uint32Array.from([...counts, 1], (count) => (count > 0 ? next++ : 0));
  const levels = names.filter((_, level) => counts[level] > 0);
  return { kind: 'factor', codes: recodeInto(codes, codes, mapping), levels, counts: counts.filter(Boolean) };
}
