import { indicesBy } from '../../base/memoize';
import type { Notice } from '../../base/notice';
import { isRefusal } from '../../base/refusal';
import { linesOf, listOf, plural, quoted } from '../../base/wording';
import { classIndices } from '../../design/classes';
import type { Design } from '../../design/design';
import { evaluate } from '../../design/evaluate';
import { isFactor, isPresent, type Variable } from '../../design/variable';
import { classify, commonestClass } from '../../inference/classification';
import type { PredictedRows } from '../../inference/fit';
import { gather, indicesWhere } from '../../linalg/codes';
import { range } from '../../linalg/vector';
import type { Bounds, TestError } from '../../report/prediction';
import { cellOf, type Column } from '../../table/column';
import { linesShown } from '../../table/split/part-reader';
import { columnNamed, linesOfRows, type Table } from '../../table/table';
import type { FittedModel } from '../fit';
import { errorsOfMeans, scoredFrom } from '../held-out';

/** Fewer rows of two files can be alike by chance. */
const leastSharedRows = 20;

/** How well the predictions match the target, in the new rows that have it and that the model was not fitted on. */
export function testError(
  { design, fit }: FittedModel,
  table: Table,
  predicted: PredictedRows,
  means: Bounds,
): { error?: TestError; notice?: Notice } {
  const { atom, lessons } = design.spec.target;
  const actual = atom.sources.every((name) => table.names.includes(name))
    ? evaluate(atom, { table, stored: design.model.stored, lessons })
    : undefined;
  if (!actual || isRefusal(actual) || fit.judge) return {};
  const numbers = isFactor(actual) ? undefined : actual.values;
  const observed = design.model.classes ? classIndices(design.model, actual) : numbers;
  if (!observed) return {};
  const wasFitted = fittedRowsIn(design, table);
  const scored = indicesWhere(
    table.rowCount,
    (row) => !wasFitted[row] && means[row] !== null && isPresent(actual, row),
  );
  const rows = scored.filter((row) => Number.isFinite(observed[row]));
  const unknown = scored.filter((row) => Number.isNaN(observed[row]));
  const notice = unseenClass(actual, table, unknown);
  if (rows.length === 0) return { notice };
  const known = scoredFrom(fit, predicted, rows, gather(observed, rows));
  if (!fit.isClassifier) return { notice, error: { rows: rows.length, ...errorsOfMeans(known) } };
  const figures = classify(
    { ...known, missed: unknown.length },
    design.model.stored.threshold,
    commonestClass(fit.onRows()),
  );
  return { notice, error: { rows: scored.length, ...figures } };
}

function unseenClass(target: Variable, table: Table, rows: Uint32Array): Notice | undefined {
  if (rows.length === 0) return undefined;
  const nameAt = (row: number): string =>
    isFactor(target) ? quoted(target.levels[target.codes[row]]) : String(target.values[row]);
  const names = [...new Set(Array.from(rows, nameAt))];
  const lines = linesOfRows(table, rows.subarray(0, linesShown));
  const message = `${target.atom.label} is ${listOf(names, 3)} in ${plural(rows.length, 'row')} of the new file (${linesOf(lines, rows.length)}), and never in the training rows. Those count as wrongly predicted. If that is another spelling, correct it.`;
  return { code: 'unseen-class', message, sources: target.atom.sources, count: rows.length, lines };
}

/**
 * 1 for each row that the model was fitted on. A table has those if it starts as the training table does, cell for
 * cell, or has the same rows in another order.
 */
function fittedRowsIn({ store, rowSet }: Design, table: Table): Uint8Array {
  const count = Math.min(store.table.rowCount, table.rowCount);
  const own = table.columns.map(({ name }) => columnNamed(store.table, name));
  const startsAlike = (column: Column, at: number): boolean =>
    indicesWhere(count, (row) => !Object.is(cellOf(own[at], row), cellOf(column, row)), 1).length === 0;
  const marks = new Uint8Array(table.rowCount);
  if (count < Math.min(leastSharedRows, store.table.rowCount)) return marks;
  const places = table.columns.every(startsAlike)
    ? range(count)
    : store.table.rowCount === table.rowCount && placesIn(table.columns, own, count);
  for (let row = 0; places && row < rowSet.rowCount && rowSet.tableRow(row) < count; row++)
    marks[places[rowSet.tableRow(row)]] = 1;
  return marks;
}

/** Where each row of the second columns is in the first, if all are. */
function placesIn(columns: Column[], others: Column[], rowCount: number): number[] | undefined {
  const keyOf = (some: Column[], row: number): string => JSON.stringify(some.map((column) => cellOf(column, row)));
  const rows = indicesBy(range(rowCount), (row) => keyOf(columns, row));
  const places = range(rowCount).flatMap((row) => rows.get(keyOf(others, row))?.pop() ?? []);
  return places.length === rowCount ? places : undefined;
}
