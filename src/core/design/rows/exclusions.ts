import { isRefusal, type Refusal, refuse } from '../../base/refusal';
import { indicesWhere } from '../../linalg/codes';
import { countBelow } from '../../linalg/vector';
import type { Exclusion, Model } from '../../model/model';
import type { Patch } from '../../model/patch';
import { cellOf, type Column, countsRows, isMissing, isNumeric } from '../../table/column';
import { linesOfRows, type Table, whyUnread } from '../../table/table';

/** A row that the model leaves out, as it is found in the table now. */
export interface Excluded {
  stored: Exclusion;
  /** Absent if no row is the one that was meant, or if that one was not read. */
  row?: number;
  /** Its line has come to hold another row. */
  isStale: boolean;
}

const mostCells = 6;

/** The entry that leaves out the row on a line, with enough of its cells to know it again. */
export function exclusionOf(table: Table, line: number): Exclusion {
  const row = rowOnLine(table, line);
  if (row === undefined) return { line };
  const telling = table.columns.filter(
    (column) => column.type !== 'text' && !isMissing(column, row) && !countsRows(column),
  );
  const cells = telling
    .toSorted((a, b) => variety(b) - variety(a))
    .slice(0, mostCells)
    .map((column): [string, string | number] => [column.name, writtenCell(column, row)])
    .filter(([, cell]) => cell !== Infinity && cell !== -Infinity);
  return { line, cells };
}

/** The rows that are left out already get the lines that they are on now. */
export function exclusionPatch(table: Table, model: Model, lines: number[]): Patch {
  const found = findExcluded(table, model);
  const earlier = isRefusal(found) ? [] : found;
  const lost = earlier.filter(({ row }) => row === undefined).map(({ stored }) => stored);
  const rows = earlier.flatMap(({ row }) => row ?? []);
  const all = new Set([...linesOfRows(table, rows), ...lines]);
  return { excluded: [...lost, ...[...all].map((line) => exclusionOf(table, line))].sort((a, b) => a.line - b.line) };
}

function writtenCell(column: Column, row: number): string | number {
  return (isNumeric(column) ? undefined : column.writtenAt?.(row)) ?? cellOf(column, row);
}

/** A row that has moved is followed if only one has its cells. Another row that has taken its line is never left out. */
export function findExcluded(table: Table, model: Model): Excluded[] | Refusal {
  const { excluded = [] } = model;
  const stray = excluded.find(
    ({ line, cells }) => !cells && rowOnLine(table, line) === undefined && !whyUnread(table, line - 1),
  );
  if (stray) {
    const [first, last] = linesOfRows(table, [0, table.rowCount - 1]);
    const patch = { excluded: excluded.filter((each) => each !== stray) };
    const message = `No row starts on line ${stray.line}. The rows are on lines ${first} to ${last}.`;
    return refuse('unknown-line', message, { fixes: [{ title: `Forget line ${stray.line}`, patch }] });
  }

  return excluded.map((stored) => {
    // A cell says nothing once its column is gone, or is read in another way.
    const cells = (stored.cells ?? []).flatMap(([name, cell]) => {
      const column = table.columns[table.names.indexOf(name)] as Column | undefined;
      return column && isNumeric(column) === (typeof cell === 'number') ? { column, cell } : [];
    });
    const holds = ({ column, cell }: (typeof cells)[number], row: number): boolean =>
      writtenCell(column, row) === cell || cellOf(column, row) === cell;
    const isSame = (row: number): boolean => cells.every((each) => isMissing(each.column, row) || holds(each, row));
    const row = rowOnLine(table, stored.line);
    if (row === undefined ? !stored.cells : isSame(row)) return { stored, row, isStale: false };
    const twins = indicesWhere(table.rowCount, (other) => cells.every((each) => holds(each, other)), 2);
    return { stored, row: twins.length === 1 ? twins[0] : undefined, isStale: true };
  });
}

function rowOnLine({ lines }: Table, line: number): number | undefined {
  const row = countBelow(lines, line - 1);
  return lines[row] === line - 1 ? row : undefined;
}

function variety(column: Column): number {
  return new Set((isNumeric(column) ? column.values : column.codes).subarray(0, 200)).size;
}
