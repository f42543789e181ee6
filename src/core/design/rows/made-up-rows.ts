import type { Design } from '../../design/design';
import { allocateCodes, type Codes, countCodes, gather } from '../../linalg/codes';
import { extentOf } from '../../linalg/vector';
import { type CategoryColumn, type Column, isNumeric, type NumberColumn } from '../../table/column';
import { columnNamed, type Table } from '../../table/table';

/** A table of the columns that a prediction needs, with copies of some of the file's rows. */
export function copyRows({ store: { table }, spec }: Design, rows: Uint32Array, sources = spec.sources): Table {
  const columns = sources.map((name): Column => {
    const column = columnNamed(table, name);
    return isNumeric(column)
      ? { ...withValues(column, gather(column.values, rows)), clock: column.clock && gather(column.clock, rows) }
      : withCodes(column, gather(column.codes, rows));
  });
  return { ...table, rowCount: rows.length, columns, names: sources, lines: gather(table.lines, rows) };
}

export function withColumn(table: Table, column: Column): Table {
  return { ...table, columns: table.columns.map((own) => (own.name === column.name ? column : own)) };
}

export function withValues(column: NumberColumn, values: Float64Array): NumberColumn {
  return { ...column, values, extent: extentOf(values), clock: undefined };
}

export function withCodes(column: CategoryColumn, codes: Codes): CategoryColumn {
  return { ...column, codes, counts: [...countCodes(codes, column.levels.length + 1)].slice(0, -1) };
}

/** A table of the rows used, with at least these columns. */
export function usedRows(design: Design, sources: string[]): Table {
  const { rows } = design.rowSet;
  return rows ? copyRows(design, rows, [...new Set(sources)]) : design.store.table;
}

/** A column like this one, with these cells: numbers, or the codes of levels. */
export function filled(column: Column, rowCount: number, cellAt: (row: number) => number): Column {
  const cells = isNumeric(column) ? new Float64Array(rowCount) : allocateCodes(rowCount, column.levels.length + 1);
  for (let row = 0; row < rowCount; row++) cells[row] = cellAt(row);
  return isNumeric(column) ? withValues(column, cells as Float64Array) : withCodes(column, cells as Codes);
}
