import type { Checkpoint } from '../base/checkpoint';
import { oncePer } from '../base/memoize';
import type { RowFilter } from '../design/rows/row-filter';
import { isFactor, isPresent, type Variable } from '../design/variable';
import { type Codes, gather, indicesWhere } from '../linalg/codes';
import { spreadRows } from '../linalg/shuffle';
import { addScaled, centredSquares, dot, largest, minus, range } from '../linalg/vector';
import { explainedByLevels, explainedByNumbers, type Outcomes } from '../rank/explained';
import type { Report } from '../report/report';
import { type Column, countsRows, isMissing, isNumeric } from '../table/column';
import type { Table } from '../table/table';

const leakShare = 0.9;
/** Of a number, an honest predictor can explain more than that. It does not explain this much, or follow from the target. */
const copyShare = 0.998;
const followsShare = 0.98;
const leastRows = 20;
/** Most columns are cleared by a glance at a few rows. The others get a closer look. */
const glanceRows = 96;
const glanceShare = 0.45;
const mostRows = 10_000;

export interface Leak {
  name: string;
  /** The column, or its gaps. */
  what: string;
  share: number;
}

/** Tells whether a column's values, or its gaps alone, all but give the target away. */
export function leakScreen(table: Table, target: Variable, { isFiltered }: RowFilter): (column: Column) => Leak | null {
  const kept = isFiltered && indicesWhere(table.rowCount, (row) => !isFiltered[row]);
  const rows = (kept ? gather(kept, spreadRows(kept.length, mostRows)) : spreadRows(table.rowCount, mostRows)).filter(
    (row) => isPresent(target, row),
  );
  if (rows.length < leastRows || (isFactor(target) && 2 * target.levels.length > rows.length)) return () => null;
  const cells = isFactor(target) ? target.codes : target.values;
  const outcomesOn = oncePer((some: Uint32Array) => outcomesOf(target, some));
  const glance = glanceAt(rows, cells);
  const judge = (column: Column): Leak | null => {
    if (column.type === 'text' || target.atom.sources.includes(column.name) || countsRows(column)) return null;
    const byValues = (some: Uint32Array, depth: number): number => {
      const present = column.missing ? some.filter((row) => !isMissing(column, row)) : some;
      return present.length < leastRows ? NaN : explainedBy(column, present, outcomesOn(present), depth);
    };
    const marks = (some: Uint32Array): Uint32Array => some.map((row) => Number(isMissing(column, row)));
    const byGaps = (some: Uint32Array): number =>
      column.missing ? explainedByLevels(marks(some), outcomesOn(some)) : 0;
    const gaps = byGaps(glance) < glanceShare ? 0 : byGaps(rows);
    if (gaps > leakShare) return { name: column.name, what: `the gaps in ${column.name}`, share: gaps };
    const isCleared =
      column.missing > 0.7 * table.rowCount ||
      (!isNumeric(column) && column.levels.length > rows.length) ||
      byValues(glance, 2) < glanceShare;
    const share = isCleared ? 0 : byValues(rows, 4);
    const isStrongOnly = (): boolean => !isFactor(target) && share < copyShare && !followsTarget(column, rows, target);
    return share > leakShare && !isStrongOnly() ? { name: column.name, what: column.name, share } : null;
  };
  return oncePer(judge);
}

/** Numbers are moved and scaled, so that their squares keep their digits. */
function outcomesOf(target: Variable, rows: Uint32Array): Outcomes {
  if (isFactor(target)) return { values: new Float64Array(gather(target.codes, rows)), isClasses: true };
  const moved = minus(gather(target.values, rows), target.values[rows[0]]);
  const scale = largest(moved) || 1;
  return { values: moved.map((value) => value / scale), isClasses: false };
}

function explainedBy(column: Column, rows: Uint32Array, outcomes: Outcomes, depth: number): number {
  return isNumeric(column)
    ? explainedByNumbers(gather(column.values, rows), outcomes, depth)
    : explainedByLevels(gather(column.codes, rows), outcomes);
}

/** A few of the rows. Where most have one value of the target, half are taken from the others. */
function glanceAt(rows: Uint32Array, cells: Codes | Float64Array): Uint32Array {
  const usual = gather(cells, rows).sort()[rows.length >> 1];
  const evenly = (some: Uint32Array, count: number): number[] =>
    range(Math.min(count, some.length)).map((at) => some[Math.floor(at * Math.max(1, some.length / count))]);
  const others = rows.filter((row) => cells[row] !== usual);
  if (2 * others.length > rows.length) return new Uint32Array(evenly(rows, glanceRows));
  return new Uint32Array(
    [others, rows.filter((row) => cells[row] === usual)].flatMap((some) => evenly(some, glanceRows / 2)),
  );
}

/** Whether a column is all but a function of the target, as its bands or a rescaled copy are: it seldom changes between rows that are neighbours by the target. */
function followsTarget(column: Column, all: Uint32Array, target: Variable): boolean {
  const rows = all.filter((row) => !isMissing(column, row));
  const { values } = outcomesOf(target, rows);
  const order = Uint32Array.from(values.keys()).sort((a, b) => values[a] - values[b]);
  const ordered = gather(rows, order);
  if (!isNumeric(column)) {
    const codes = gather(column.codes, ordered);
    const changes = codes.filter((code, at) => at > 0 && code !== codes[at - 1]).length;
    return changes < new Set(codes).size + (1 - followsShare) * rows.length;
  }
  // Half the mean square of successive differences (von Neumann 1941) is the variance that the target leaves.
  const numbers = gather(column.values, ordered);
  const steps = addScaled(numbers.slice(1), numbers, -1);
  return dot(steps, steps) / 2 < (1 - followsShare) * centredSquares(numbers);
}

/** What each column explains of a target by itself, most first: by its levels, or by a few ranges of its numbers. */
export function relationsTo(
  target: Variable,
  columns: Column[],
  checkpoint: Checkpoint,
): NonNullable<Report['relations']> {
  const cells = isFactor(target) ? target.codes : target.values;
  const known = spreadRows(cells.length, mostRows).filter((row) => isPresent(target, row));
  return columns
    .filter(({ name }) => !target.atom.sources.includes(name))
    .map((column) => {
      checkpoint('Checking dependencies');
      const rows = known.filter((row) => !isMissing(column, row));
      const share = rows.length && explainedBy(column, rows, outcomesOf(target, rows), 3);
      return {
        name: column.name,
        share: share > 0 ? (share * rows.length) / known.length : 0,
        missing: column.missing,
      };
    })
    .sort((a, b) => b.share - a.share);
}
