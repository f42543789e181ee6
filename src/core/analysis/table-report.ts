import type { Checkpoint } from '../base/checkpoint';
import { memoize } from '../base/memoize';
import { formatNumber } from '../base/wording';
import type { Survey } from '../findings/survey';
import { histogram, sum } from '../linalg/vector';
import type { Level } from '../report/design';
import type { ColumnReport, TableReport } from '../report/report';
import { type Column, isNumeric, type NumberColumn } from '../table/column';
import { formatDate } from '../table/grammar/dates';
import { unreadRows } from '../table/table';

const binCount = 12;

export function describeTable({ table, groups }: Survey, checkpoint: Checkpoint): TableReport {
  const { delimiter, headerLine, hasHeader, hasRowNames, stored } = table.layout;
  return {
    rows: table.rowCount,
    fileRows: table.rowCount + sum(unreadRows(table).map(({ lines }) => lines.length)),
    delimiter,
    headerLine: headerLine + 1,
    hasHeader,
    hasRowNames,
    stored: stored && { format: stored.format, sheet: stored.sheet, sheets: stored.sheets },
    groups: [
      ...table.groups.map((group) => ({ ...group, isCollapsed: true })),
      ...groups().map((group) => ({ ...group, isCollapsed: false })),
    ],
    columns: table.columns.map((column) => {
      checkpoint('Reading', 1);
      return describeColumn(column);
    }),
  };
}

const levelLists = new WeakMap<string[], WeakMap<number[], Level[]>>();

/** A factor that has lost no row shares its list with its column. */
export function listLevels({ levels, counts }: { levels: string[]; counts: number[] }): Level[] {
  const lists = memoize(levelLists, levels, () => new WeakMap<number[], Level[]>());
  return memoize(lists, counts, () => levels.map((name, level) => ({ name, count: counts[level] })));
}

function describeColumn(column: Column): ColumnReport {
  const { name, type, missing } = column;
  if (isNumeric(column)) return { name, type, missing, ...describeValues(column) };
  return type === 'text'
    ? { name, type, missing, distinct: column.distinct ?? column.levels.length }
    : { name, type, missing, levels: listLevels(column) };
}

function describeValues({ values, type, extent }: NumberColumn): Pick<ColumnReport, 'range' | 'histogram'> {
  const { low, high } = extent;
  if (low > high) return {};
  const spell = (value: number): string => (type === 'date' ? formatDate(value) : formatNumber(value, 6));
  return { range: [spell(low), spell(high)], histogram: histogram(values, low, high, binCount) };
}
