import { memoize } from '../model/memoize';
import { formatNumber } from '../model/wording';
import { isNumeric, type Column, type NumberColumn } from '../table/column';
import { formatDate } from '../table/dates';
import type { Table } from '../table/table';
import type { ColumnReport, Level, TableReport } from './report';

const described = new WeakMap<Table, TableReport>();
const binCount = 12;

export function describeTable(table: Table): TableReport {
  const { delimiter, headerLine, hasHeader, hasRowNames } = table.layout;
  return memoize(described, table, () => ({
    rows: table.rowCount,
    delimiter,
    headerLine: headerLine + 1,
    hasHeader,
    hasRowNames,
    columns: table.columns.map(describeColumn),
  }));
}

export function listLevels({ levels, counts }: { levels: string[]; counts: number[] }): Level[] {
  return levels.map((name, level) => ({ name, count: counts[level] }));
}

function describeColumn(column: Column): ColumnReport {
  const { name, type, missing } = column;
  if (isNumeric(column)) return { name, type, missing, ...describeValues(column) };
  return type === 'text'
    ? { name, type, missing, distinct: column.levels.length }
    : { name, type, missing, levels: listLevels(column) };
}

function describeValues({ values, type }: NumberColumn): Pick<ColumnReport, 'range' | 'histogram'> {
  let low = Infinity;
  let high = -Infinity;
  for (let row = 0; row < values.length; row++) {
    if (values[row] < low && values[row] > -Infinity) low = values[row];
    if (values[row] > high && values[row] < Infinity) high = values[row];
  }
  if (low > high) return {};
  const counts = new Int32Array(binCount);
  const scale = high > low ? (binCount - 1e-9) / (high - low) : 0;
  for (let row = 0; row < values.length; row++)
    if (Number.isFinite(values[row])) counts[((values[row] - low) * scale) | 0]++;
  const spell = (value: number): string => (type === 'date' ? formatDate(value) : formatNumber(value, 6));
  return { range: [spell(low), spell(high)], histogram: [...counts] };
}
