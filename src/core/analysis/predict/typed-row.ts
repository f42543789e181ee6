import { byColumn } from '../../base/names';
import { type Refusal, refuse } from '../../base/refusal';
import { quoted } from '../../base/wording';
import { findLevel } from '../../design/columns/references';
import type { Design } from '../../design/design';
import { copyRows, withColumn } from '../../design/rows/made-up-rows';
import { countBelow, largest } from '../../linalg/vector';
import {
  type CategoryColumn,
  type Column,
  isMissing,
  isNumeric,
  type NumberColumn,
  withCodes,
  withValues,
} from '../../table/column';
import { dateReader, parseDate, plainDate } from '../../table/grammar/dates';
import { parseDuration } from '../../table/grammar/durations';
import { parseNumber, plainNumber } from '../../table/grammar/numbers';
import { columnNamed, type Table } from '../../table/table';
import { blankLevel } from '../../table/to-categories';
import { formatValue, usedExtent } from '../effects/settings';

// One row whose cells the user types.

export type TypedCells = [name: string, text: string][];

/** The columns that a prediction needs, with the cells of a real row near the middle of all, which keeps their relations. */
export function typicalCells(design: Design): TypedCells {
  const { rowSet, spec } = design;
  const count = Math.min(rowSet.rowCount, 2000);
  const rows = new Uint32Array(count).map((_, at) => rowSet.tableRow(Math.floor((at * rowSet.rowCount) / count)));
  const sample = copyRows(design, rows);
  const distances = new Float64Array(count);
  for (const column of sample.columns) {
    const sorted = isNumeric(column) ? column.values.toSorted() : undefined;
    const most = isNumeric(column) ? 0 : largest(column.counts);
    distances.forEach((_, row) => {
      if (isMissing(column, row)) distances[row] += 1;
      else if (!isNumeric(column)) distances[row] += (1 - column.counts[column.codes[row]] / most) / 2;
      else if (sorted && column.values[row] !== sorted[count >> 1])
        distances[row] += Math.abs(countBelow(sorted, column.values[row]) / count - 0.5);
    });
  }
  const row = distances.indexOf(Math.min(...distances));
  const textOf = (column: Column): string =>
    isNumeric(column) ? formatValue(column, column.values[row]) : (column.levels[column.codes[row]] ?? '');
  return spec.sources.map((name, at) => [name, textOf(sample.columns[at])]);
}

/** A typed cell as a column of one row, or why it cannot be one. An empty text is a gap. */
export function readCell({ store: { table }, model }: Design, name: string, typed: string): Column | Refusal {
  const column = columnNamed(table, name);
  const text = typed.trim();
  const clean = { ...column, missing: 0, missingTokens: [] };
  if (!isNumeric(column)) {
    const merged =
      byColumn([name], model.stored.columns)[0]?.merge?.find(({ levels }) => levels.includes(text))?.into ?? text;
    const level = column.levels[findLevel(column.levels, merged)] ?? merged;
    const blank = column.hasBlankLevel ? [blankLevel] : [];
    return withCodes({ ...(clean as CategoryColumn), levels: text ? [level] : blank }, Uint8Array.of(0));
  }
  const isPlain = column.type === 'date' ? plainDate.test(text.replace('T', ' ')) : plainNumber.test(text);
  const moment =
    column.type === 'date'
      ? dateReader({ order: isPlain ? 'ymd' : column.dateOrder, firstYear: column.convention.firstYear })(text)
      : undefined;
  const value =
    moment?.days ??
    (column.isDuration && !isPlain ? parseDuration(text) : parseNumber(text, isPlain ? '.' : column.decimal));
  const readsBothWays =
    !!moment && !column.convention.dateOrder && Math.abs(parseDate(text, 'dmy') - parseDate(text, 'mdy')) > 0;
  const message = `${name} takes a ${column.type === 'date' ? 'date, such as 2021-09-01' : 'number'}, and ${quoted(text)} ${readsBothWays ? 'reads in two ways' : 'is none'}.`;
  if (text && (Number.isNaN(value) || readsBothWays)) return refuse('not-numeric', message);
  return {
    ...withValues(clean as NumberColumn, Float64Array.of(value)),
    clock: moment && Float64Array.of(value + moment.offset),
  };
}

/** Says so if a typed number lies outside those of the rows used. */
export function outsideData(design: Design, cell: Column): string | undefined {
  if (!isNumeric(cell)) return undefined;
  const { low, high } = usedExtent(design, columnNamed(design.store.table, cell.name) as NumberColumn);
  const [value] = cell.values;
  if (!(value < low || value > high)) return undefined;
  return `${formatValue(cell, value)} is outside the data, where ${cell.name} runs from ${formatValue(cell, low)} to ${formatValue(cell, high)}.`;
}

export function tableOfCells(design: Design, columns: Column[]): Table {
  return { ...columns.reduce(withColumn, copyRows(design, new Uint32Array(1))), lines: new Uint32Array(1) };
}
