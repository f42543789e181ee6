import { findName, suggestName } from '../../base/names';
import type { Notice } from '../../base/notice';
import { isRefusal, type Refusal, refuse } from '../../base/refusal';
import { linesOf, listOf, plural } from '../../base/wording';
import type { Design } from '../../design/design';
import { cellNotices, mixedUnits } from '../../findings/notices/cell-notices';
import { fileNotices } from '../../findings/notices/file-notices';
import { ask, questionsAbout } from '../../findings/questions';
import { Survey } from '../../findings/survey';
import { columnsOutside } from '../../formula/syntax';
import type { Prediction, UnseenRule } from '../../report/prediction';
import { columnOn, isNumeric } from '../../table/column';
import { withTime } from '../../table/shifts';
import { linesShown } from '../../table/split/part-reader';
import { allLines, columnNamed, linesOfRows, type Table } from '../../table/table';
import type { FittedModel } from '../fit';
import { doubtsAbout } from './doubts';
import { boundsOf, valuesOf } from './predicted-values';
import { testError } from './test-error';

/** `fresh` must have been read by the reading of the model's spec. */
export function predictTable(fitted: FittedModel, fresh: Table, rule: UnseenRule): Prediction | Refusal {
  const { design } = fitted;
  const { sources, timeline, variables } = design.spec;
  // What counts only at other times may be unknown in the new rows, as tomorrow's target is.
  const needed = new Set([...variables.flatMap(({ atom }) => columnsOutside(atom.expression, 'lag')), ...timeline]);
  const isLacking = (name: string): boolean => findName(fresh.names, name) < 0;
  const lacking = [...needed].filter(isLacking);
  if (lacking.length > 0) {
    const message = `The new file lacks ${listOf(lacking)}, which the model needs. ${suggestName(fresh.names, lacking[0])}`;
    return refuse('unknown-column', message);
  }
  const table = underNames(fresh, [...sources, ...timeline, ...design.roles.target.atom.sources]);
  const past = design.store.table;
  const blanks = sources
    .filter(isLacking)
    .map((name) => columnOn(columnNamed(past, name), new Uint32Array(table.rowCount).fill(past.rowCount)));
  const columns = [...table.columns, ...blanks];
  const whole = { ...table, columns, names: columns.map(({ name }) => name) };
  const { stored } = design.model;
  const ofCells = cellNotices(new Survey(table), table.columns, stored);
  const question = questionsAbout([...ofCells, ...bareShares(design, table)], [...needed], table, stored).at(0);
  if (question) return ask({ ...question, message: `In the new file: ${question.message}` });
  const prediction = predictKnown(fitted, withTime(whole, { time: timeline.at(0), unit: timeline.at(1) }, past), rule);
  const notices = [...fileNotices(new Survey(fresh), stored), ...ofCells].map((notice): Notice => ({
    ...notice,
    message: `In the new file: ${notice.message}`,
    fixes: undefined,
    settings: undefined,
  }));
  return isRefusal(prediction) ? prediction : { ...prediction, notices: [...notices, ...prediction.notices] };
}

/** `table` has the model's columns under their own names. A row that `isTyped` has no line. */
export function predictKnown(
  fitted: FittedModel,
  table: Table,
  rule: UnseenRule,
  isTyped = false,
): Prediction | Refusal {
  const rows = fitted.fit.predict(table);
  if (isRefusal(rows)) return rows;
  if (rule === 'error' && rows.unseen.size > 0) {
    const [[row, level]] = rows.unseen;
    const where = isTyped ? '' : ` (line ${linesOfRows(table, [row])[0]} of the new file)`;
    const message = `${level} was not in the training rows${where}. Such rows can be left without a prediction instead.`;
    return refuse('unseen-level', message, { settings: ['unseen'] });
  }
  const notes = new Array<string>(table.rowCount).fill('');
  const predictions = boundsOf(rows.means[0]);
  const notices: Notice[] = [];
  for (const { code, reasons, isWithheld, describe } of doubtsAbout(fitted, rows, rule, isTyped ? undefined : table)) {
    const flagged = reasons.filter(([row]) => predictions[row] !== null || code === 'rows-dropped');
    if (flagged.length === 0) continue;
    for (const [row, reason] of flagged.sort(([a], [b]) => a - b)) {
      notes[row] ||= reason;
      if (isWithheld) predictions[row] = null;
    }
    const first = flagged.slice(0, linesShown).map(([row]) => row);
    const lines = isTyped ? undefined : linesOfRows(table, first);
    const where = lines ? `${plural(flagged.length, 'row')} (${linesOf(lines, flagged.length)})` : 'this row';
    const message = describe(where, listOf([...new Set(flagged.map(([, reason]) => reason))], 4));
    notices.push({ code, message, sources: [], count: flagged.length, lines });
  }
  const { error, notice } = testError(fitted, table, rows, predictions);
  return {
    ...valuesOf(fitted, rows, predictions),
    lines: allLines(table),
    isLeastSquares: !!fitted.firstReport.fit?.isLeastSquares,
    notes,
    testError: error,
    notices: notice ? [...notices, notice] : notices,
  };
}

/** Training had 12%, and the new rows have 0.12, as a workbook stores it. */
function bareShares({ store, model: { stored } }: Design, table: Table): Notice[] {
  return table.columns.flatMap((fresh) => {
    const own = columnNamed(store.table, fresh.name);
    if (!isNumeric(own) || !isNumeric(fresh) || own.units.join() !== '%' || fresh.units.includes('%')) return [];
    const mixed = { ...fresh, units: ['%', ''], unitCells: [...(own.unitCells ?? []), ...(fresh.unitCells ?? [])] };
    return (fresh.units.length > 0 && fresh.extent.high <= 1 && mixedUnits(mixed, stored)) || [];
  });
}

/** The columns that match these names, under these names. */
function underNames(table: Table, wanted: string[]): Table {
  const columns = [...new Set(wanted)].flatMap((name) => {
    const index = findName(table.names, name);
    return index < 0 ? [] : { ...table.columns[index], name };
  });
  return { ...table, columns, names: columns.map(({ name }) => name) };
}
