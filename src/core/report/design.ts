export interface Level {
  name: string;
  count: number;
}

export interface DesignReport {
  rows: number;
  /** The rows that the condition and the excluded lines take away. */
  filtered?: number;
  /** Of those, the rows that are held out by a condition. */
  heldOut?: number;
  columns: number;
  rank: number;
  /** Runs of design columns that belong to one term. */
  groups: { term: string; sources: string[]; start: number; count: number; reference?: string; isSumCoded?: true }[];
  /** Runs of design columns that cross the same factors: each one's index in `factors`, and its level in each column; and which parts of curves or tags they hold. */
  blocks: { start: number; factors: { factor: number; levels: number[] }[]; parts?: string[] }[];
  /** The columns that the model omits. */
  omitted: { name: string; term: string; levels: string[] }[];
  /** Whether the first column is the intercept. */
  hasIntercept: boolean;
  factors: FactorReport[];
  /** The factors after the bar, and how many independent columns their indicators are, or are at most. */
  absorbed?: { factors: { name: string; levels: number }[]; rank: number; isExact: boolean; groups: number };
  /** The columns of the file that `.` stands for, the target among them. */
  dot: string[];
}

export interface FactorReport {
  name: string;
  /** The `columns` entry of the model that holds its reference level. */
  column: string;
  /** In the rows used. */
  levels: Level[];
  reference: string;
}

export interface WindowPlace {
  row: number;
  rowCount: number;
  column: number;
  columnCount: number;
}

/** The part of the design matrix that is on screen. */
export interface DesignWindow {
  row: number;
  column: number;
  /** Each row's line in the file, counted from 1. */
  lines: number[];
  values: number[][];
  isIndicator: boolean[];
}

/** A design column's level of each of its factors. */
export function levelsOfColumn({ blocks, factors }: DesignReport, column: number): string[] {
  const block = blocks.findLast(({ start }) => start <= column);
  const own =
    block?.factors.map(({ factor, levels }) => factors[factor].levels[levels[column - block.start]].name) ?? [];
  return [...own, ...(block?.parts ?? [])];
}

/** Last columns that an exported design matrix can have. */
export interface DesignExtras {
  withLine?: boolean;
  withTarget?: boolean;
}
