import { indicesWhere } from '../linalg/codes';
import { isNumeric } from './column';
import { characterOf } from './split/row-splitter';
import type { Table } from './table';

/** The rows with a quoted cell whose lines have the shape of the table's rows. */
export function findSwallowing({ columns, layout, rowCount }: Table): number[] {
  if (columns.length < 2) return [];
  const rows = columns.flatMap((column, index) => {
    const holdsRows = (cell: string): boolean => {
      if (!cell.includes('\n')) return false;
      // The cell would hold the end of its own row, whole rows, and the start of the last one.
      const widths = cell.split('\n').map((line) => line.split(characterOf(layout.delimiter)).length);
      const inner = widths.slice(1, -1).every((width) => width === columns.length);
      return inner && widths[0] === columns.length - index && widths.at(-1) === index + 1;
    };
    if (isNumeric(column))
      return column.unreadable && holdsRows(column.unreadable.text) ? [column.unreadable.rows[0]] : [];
    const flags = column.levels.map(holdsRows);
    return flags.includes(true) ? [...indicesWhere(rowCount, (row) => flags[column.codes[row]])] : [];
  });
  return [...new Set(rows)].sort((a, b) => a - b);
}
