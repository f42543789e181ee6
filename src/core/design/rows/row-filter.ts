import { columnAtom } from '../../formula/atom';
import { countBelow } from '../../linalg/vector';
import type { Table } from '../../table/table';
import type { Variable } from '../variable';
import type { Excluded } from './exclusions';
import type { RowSet } from './row-set';

/** The rows that the user chose to do without, before any gap counts. */
export interface RowFilter {
  /** Equal for filters that keep the same rows of a table. */
  key: string;
  /** The condition that rows must meet, with what it learned from all of them. */
  where?: Variable;
  excluded: Excluded[];
  /** 1 for each row of the table that is filtered out. Absent if none is. */
  isFiltered?: Uint8Array;
  count: number;
  /** Of those, the rows that are held out to be scored. */
  heldOut?: Uint32Array;
}

export const noFilter: RowFilter = { key: '', excluded: [], count: 0 };

/** Why a row is filtered out, if it is. */
export function whyFiltered({ isFiltered, excluded, where, heldOut }: RowFilter, row: number): string | undefined {
  if (!isFiltered?.[row]) return undefined;
  if (heldOut?.[countBelow(heldOut, row)] === row) return 'it is held out, to score the model';
  return excluded.some((each) => each.row === row)
    ? 'it was left out by its line'
    : `it does not meet ${where?.atom.label}`;
}

/** The rows that are lost although the filter keeps them. */
export function lostRows(table: Table, rowSet: RowSet, { isFiltered }: RowFilter): Uint32Array {
  const leftOut = rowSet.leftOut(table.rowCount);
  return isFiltered ? leftOut.filter((row) => !isFiltered[row]) : leftOut;
}

/** The filter as a variable that is present in the rows that it keeps, so that another model can be held to them. */
export function presenceOf({ key, isFiltered }: RowFilter): Variable | undefined {
  if (!isFiltered) return undefined;
  const atom = { ...columnAtom(''), key };
  return { kind: 'factor', atom, codes: isFiltered, levels: ['kept'], counts: [], hasGaps: true, lessons: new Map() };
}

let presences = 0;

/** A variable that is present in just these rows. */
export function presenceIn(rows: Uint32Array, rowCount: number): Variable {
  const isFiltered = new Uint8Array(rowCount).fill(1);
  for (const row of rows) isFiltered[row] = 0;
  return presenceOf({ ...noFilter, key: `rows ${presences++}`, isFiltered }) as Variable;
}
