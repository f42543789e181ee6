import { memoize, once } from '../base/memoize';
import { findName } from '../base/names';
import { isRefusal, type Refusal, refuse } from '../base/refusal';
import { linesOf, listOf } from '../base/wording';
import { groupingOf, oneGroup } from '../linalg/codes';
import { concatenate } from '../linalg/vector';
import type { Model } from '../model/model';
import {
  type CategoryColumn,
  type Column,
  columnOn,
  isNumeric,
  type NumberColumn,
  withCodes,
  withValues,
} from './column';
import { columnNamed, linesOfRows, type Table } from './table';
import { gridOf, stepsOn, Timeline } from './timeline';

// A table as it was some steps earlier, which is what lags are computed on.

/** Gives a table its `earlier`. New rows look into the `past`, the table of training, where they have no row themselves. */
export function withTime(table: Table, { time, unit }: Pick<Model, 'time' | 'unit'>, past?: Table): Table {
  if (time === undefined) return table;
  const own = (name: string): string => table.names[findName(table.names, name)] ?? name;
  const whole = past ? stacked(table, past) : table;
  const timeline = once(() => timelineOf(whole, own(time), unit && own(unit), past));
  const known = new Map<number, Uint32Array>();
  const earlier = (steps: number, names: string[]): Table | Refusal => {
    const found = timeline();
    if (isRefusal(found)) return found;
    const rows = memoize(known, steps, () => found.earlier(steps).subarray(0, table.rowCount));
    return {
      ...table,
      names,
      columns: names.map((name) => columnOn(columnNamed(whole, name), rows)),
      isAbsent: (row) => rows[row] === whole.rowCount,
      earlier: (more, others) => earlier(steps + more, others),
    };
  };
  return { ...table, earlier };
}

export function timeColumn(table: Table, name: string): NumberColumn | Refusal {
  const column = columnNamed(table, name);
  const message = `The time must be dates, periods such as 2021-Q3, or numbers, and ${name} is text. Choose another column, or correct its cells.`;
  return isNumeric(column)
    ? column
    : refuse('unsuitable-time', message, { fixes: [{ title: 'Use no time', patch: { time: null } }] });
}

function timelineOf(table: Table, time: string, unit: string | undefined, past?: Table): Timeline | Refusal {
  const column = timeColumn(table, time);
  if (isRefusal(column)) return column;
  const steps = stepsOn(gridOf(past ? (columnNamed(past, time) as NumberColumn) : column), column);
  const stray = steps.findIndex((step) => Math.abs(step % 1) > 0);
  if (stray >= 0) {
    const [line] = linesOfRows(table, [stray]);
    const message = `${time} has no regular step: the time on line ${line} lies between two usual ones, so a lag has no meaning. Round the times, or number them in a column of their own.`;
    return refuse('irregular-time', message, { line });
  }
  const { codes, size } = unit === undefined ? oneGroup(table.rowCount) : groupingOf(columnNamed(table, unit));
  const timeline = new Timeline(steps, codes, size);
  // New rows may repeat those of training, and then come first.
  const repeat = timeline.repeat(table.rowCount - (past?.rowCount ?? 0));
  if (!repeat) return timeline;
  const lines = linesOfRows(table, repeat);
  const message = `The rows on ${linesOf(lines, 2)} have the same ${listOf([time, unit ?? []].flat())}, so a lag could be either. ${unit === undefined ? "Name a panel's units, or keep" : 'Keep'} one row for each time.`;
  return refuse('repeated-time', message, { line: lines[1], settings: unit === undefined ? ['unit'] : [] });
}

/** The rows of one table, then those of another, in the columns of the first. */
function stacked(first: Table, second: Table): Table {
  const columns = first.columns.map((column): Column => {
    const other = columnNamed(second, column.name);
    if (isNumeric(column)) {
      const { values, clock } = other as NumberColumn;
      const clocks = (column.clock ?? clock) && concatenate([column.clock ?? column.values, clock ?? values]);
      return { ...withValues(column, concatenate([column.values, values])), clock: clocks };
    }
    const levels = [...new Set([column, other as CategoryColumn].flatMap((each) => each.levels))];
    const places = new Map(levels.map((level, at) => [level, at]));
    const codes = [column, other as CategoryColumn].flatMap((each) =>
      Array.from(each.codes, (code) => places.get(each.levels[code]) ?? levels.length),
    );
    return withCodes({ ...column, levels }, Uint32Array.from(codes));
  });
  const lines = Uint32Array.from([...first.lines, ...second.lines]);
  return { ...first, columns, rowCount: lines.length, lines };
}
