import type { Checkpoint } from '../base/checkpoint';
import { isRefusal } from '../base/refusal';
import { formatCount, formatNumber, listOf, quoted } from '../base/wording';
import type { Design } from '../design/design';
import { exclusionPatch } from '../design/rows/exclusions';
import { findGaps } from '../design/rows/gaps';
import { whyFiltered } from '../design/rows/row-filter';
import { gather } from '../linalg/codes';
import { countBelow } from '../linalg/vector';
import { applyPatch } from '../model/patch';
import type { LeftOutRows, RowLeftOut } from '../report/findings';
import { isNumeric } from '../table/column';
import { columnNamed, type Table, unreadRows, whyUnread } from '../table/table';
import type { DataSet } from './data-set';
import type { FittedModel } from './fit';

/** The rows that a model does not use, in the order of the file, each with its reasons. */
export function leftOutRows(
  { store: { table }, rowSet, unrestricted, model: { filter } }: Design,
  start: number,
  count: number,
): LeftOutRows {
  const gaps = findGaps(table, rowSet, unrestricted, filter);
  const rows = rowSet.leftOut(table.rowCount);
  const unread = unreadRows(table).flatMap(({ lines }) => lines);
  const lines = new Uint32Array(rows.length + unread.length);
  lines.set(gather(table.lines, rows));
  lines.set(unread, rows.length);
  const reasonFor = (line: number): string => {
    const row = countBelow(table.lines, line);
    if (table.lines[row] !== line) return whyUnread(table, line);
    const own = gaps.filter((gap) => gap.rows[countBelow(gap.rows, row)] === row);
    const reasons = own.map(({ reason, sources }) => unreadableCell(table, sources, row) ?? reason);
    return whyFiltered(filter, row) ?? listOf(reasons, 3);
  };
  const shown = lines.sort().subarray(start, start + count);
  return {
    total: lines.length,
    start,
    rows: Array.from(shown, (line) => ({ line: line + 1, reason: reasonFor(line) })),
  };
}

/** The patch that leaves out the row on a line, and what that does to the coefficients. */
export function leaveOutRow(data: DataSet, before: FittedModel, line: number, checkpoint: Checkpoint): RowLeftOut {
  const { stored } = before.design.model;
  const patch = exclusionPatch(data.table, stored, [line]);
  const after = data.fit(applyPatch(stored, patch), checkpoint);
  const now = new Map(isRefusal(after) ? [] : after.report.coefficients?.map((each) => [each.name, each]));
  const slopes = before.coefficients.filter((_, column) => before.fit.columns[column].piece.term >= 0);
  const hasErrors = slopes.some(({ stdError }) => stdError !== null);
  const moves = slopes.flatMap((was) => {
    const is = now.get(was.name);
    if (!is || [was, is].some(({ estimable, unbounded }) => !estimable || unbounded)) return [];
    const unit = hasErrors ? was.stdError : Math.max(Math.abs(was.estimate), Math.abs(is.estimate));
    return unit ? { was, is, size: Math.abs(is.estimate - was.estimate) / unit } : [];
  });
  const most = moves.sort((a, b) => b.size - a.size).at(0);
  const done = `Left out line ${formatCount(line)}.`;
  if (!most) return { patch, sentence: done };
  const errors = hasErrors ? `, by ${formatNumber(most.size, 2)} of its standard error` : '';
  const move = `from ${formatNumber(most.was.estimate)} to ${formatNumber(most.is.estimate)}${errors}`;
  return { patch, sentence: `${done} ${most.was.name} moved most: ${move}.` };
}

function unreadableCell(table: Table, [name, other]: string[], row: number): string | undefined {
  const column = name !== undefined && other === undefined ? columnNamed(table, name) : undefined;
  const text = column && isNumeric(column) ? column.unreadableAt(row) : undefined;
  return text && `${name} is ${quoted(text)}, which is no ${column?.type}`;
}
