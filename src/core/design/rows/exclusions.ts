import { byColumn } from '../../base/names';
import { type Refusal, refuse } from '../../base/refusal';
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
    .map((column): [string, string | number] => [column.name, cellOf(column, row)])
    .filter(([, cell]) => cell !== Infinity && cell !== -Infinity);
  return { line, cells };
}

export function exclusionPatch(table: Table, model: Model, lines: number[]): Patch {
  const others = (model.excluded ?? []).filter(({ line }) => !lines.includes(line));
  return { excluded: [...others, ...lines.map((line) => exclusionOf(table, line))].sort((a, b) => a.line - b.line) };
}

/** A row that has moved is followed if only one has its cells. Another row that has taken its line is never left out. */
export function findExcluded(table: Table, model: Model): Excluded[] | Refusal {
  const { excluded = [] } = model;
  const stray = excluded.find(
    ({ line, cells }) => !cells && rowOnLine(table, line) === undefined && !whyUnread(table, line - 1),
  );
  if (stray) {
    const [first, last] = linesOfRows(table, [0, table.rowCount - 1]);
    const fixes = [
      { title: `Forget line ${stray.line}`, patch: { excluded: excluded.filter((each) => each !== stray) } },
    ];
    return refuse('unknown-line', `No row starts on line ${stray.line}. The rows are on lines ${first} to ${last}.`, {
      fixes,
    });
  }
  const choices = byColumn(table.names, model.columns);
  return excluded.map((stored) => {
    // A cell says nothing once its column is gone, or is read in another way.
    const cells = (stored.cells ?? []).flatMap(([name, cell]) => {
      const at = table.names.indexOf(name);
      const column = at < 0 || choices[at]?.merge ? undefined : table.columns[at];
      return column && isNumeric(column) === (typeof cell === 'number') ? { column, cell } : [];
    });
    const isSame = (row: number): boolean =>
      cells.every(({ column, cell }) => isMissing(column, row) || cellOf(column, row) === cell);
    const row = rowOnLine(table, stored.line);
    if (row === undefined ? !stored.cells : isSame(row)) return { stored, row, isStale: false };
    const twins = indicesWhere(
      table.rowCount,
      (each) => cells.every(({ column, cell }) => cellOf(column, each) === cell),
      2,
    );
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
