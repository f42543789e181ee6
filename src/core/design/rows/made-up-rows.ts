import { isRefusal } from '../../base/refusal';
import { allocateCodes, type Codes, gather, indicesWhere } from '../../linalg/codes';
import { largest } from '../../linalg/vector';
import {
  type CategoryColumn,
  cellOf,
  type Column,
  columnOn,
  isMissing,
  isNumeric,
  withCodes,
  withValues,
} from '../../table/column';
import { columnNamed, type Table } from '../../table/table';
import type { Design } from '../design';
import { quantilesOf } from '../transforms/sample';
import { sourcesOf } from '../variable';

/** A table of the columns that a prediction needs, with copies of some of the file's rows. */
export function copyRows({ store: { table }, spec }: Design, rows: Uint32Array, sources = spec.sources): Table {
  return tableOn(table, rows, sources);
}

function tableOn(table: Table, rows: Uint32Array, names: string[]): Table {
  const { isAbsent } = table;
  return {
    ...table,
    rowCount: rows.length,
    columns: names.map((name) => columnOn(columnNamed(table, name), rows)),
    names,
    lines: gather(table.lines, rows),
    isAbsent: isAbsent && ((row) => isAbsent(rows[row])),
    earlier: atAllTimes(table, (then) => tableOn(then, rows, then.names)),
  };
}

/** The `earlier` of a table that is changed in this way. */
function atAllTimes({ earlier }: Table, change: (then: Table) => Table): Table['earlier'] {
  return (
    earlier &&
    ((steps, names) => {
      const then = earlier(steps, names);
      return isRefusal(then) ? then : change(then);
    })
  );
}

/** The column has these cells at earlier times too, so that its lags count in its effect. */
export function withColumn(table: Table, column: Column): Table {
  const columns = table.columns.map((own) => (own.name === column.name ? column : own));
  return { ...table, columns, isAbsent: undefined, earlier: atAllTimes(table, (then) => withColumn(then, column)) };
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

/** New rows with the median or the commonest level of training in the gaps of columns that had none there. */
export function withUsualCells({ store, rowSet, roles, model }: Design, table: Table): Table {
  if (model.stored.missing !== 'fill') return table;
  const inputs = sourcesOf([...roles.predictors, ...roles.absorbed]);
  const columns = table.columns.map((column) => {
    if (!inputs.includes(column.name) || !indicesWhere(table.rowCount, (row) => isMissing(column, row), 1).length)
      return column;
    const whole = columnNamed(store.table, column.name);
    const own = rowSet.rows ? columnOn(whole, rowSet.rows) : whole;
    if (indicesWhere(rowSet.rowCount, (row) => isMissing(own, row), 1).length) return column;
    if (isNumeric(own)) {
      const [median] = quantilesOf({ values: own.values, frequencies: roles.frequency?.values }, [0.5]);
      return filled(column, table.rowCount, (row) => (isMissing(column, row) ? median : Number(cellOf(column, row))));
    }
    const { levels, codes } = column as CategoryColumn;
    const usual = own.levels[own.counts.indexOf(largest(own.counts))];
    const all = [...new Set([...levels, usual])];
    return filled({ ...(column as CategoryColumn), levels: all }, table.rowCount, (row) =>
      codes[row] < levels.length ? codes[row] : all.indexOf(usual),
    );
  });
  return { ...table, columns };
}
