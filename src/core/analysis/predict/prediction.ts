import { findName, suggestName } from '../../base/names';
import type { Notice, NoticeCode } from '../../base/notice';
import { isRefusal, type Refusal, refuse } from '../../base/refusal';
import { linesOf, listOf, plural } from '../../base/wording';
import type { Design } from '../../design/design';
import { cellNotices, mixedUnits } from '../../findings/notices/cell-notices';
import { fileNotices } from '../../findings/notices/file-notices';
import { ask, questionsAbout } from '../../findings/questions';
import { Survey } from '../../findings/survey';
import { columnsOutside } from '../../formula/syntax';
import { indicesWhere } from '../../linalg/codes';
import { extentOf } from '../../linalg/vector';
import type { Prediction, UnseenRule } from '../../report/prediction';
import { columnOn, isNumeric } from '../../table/column';
import { withTime } from '../../table/shifts';
import { allLines, columnNamed, linesOfRows, type Table } from '../../table/table';
import { formatValue, usedValues } from '../effects/settings';
import type { FittedModel } from '../fit';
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
    return refuse(
      'unknown-column',
      `The new file lacks ${listOf(lacking)}, which the model needs. ${suggestName(fresh.names, lacking[0])}`,
    );
  }
  const table = underNames(fresh, [...sources, ...timeline, ...design.roles.target.atom.sources]);
  const past = design.store.table;
  const blanks = sources
    .filter(isLacking)
    .map((name) => columnOn(columnNamed(past, name), new Uint32Array(table.rowCount).fill(past.rowCount)));
  const whole = {
    ...table,
    columns: [...table.columns, ...blanks],
    names: [...table.names, ...sources.filter(isLacking)],
  };
  const ofCells = cellNotices(new Survey(table), table.columns, design.model.stored);
  const question = questionsAbout(
    [...ofCells, ...bareShares(design, table)],
    [...needed],
    table,
    design.model.stored,
  ).at(0);
  if (question) return ask({ ...question, message: `In the new file: ${question.message}` });
  const prediction = predictKnown(fitted, withTime(whole, { time: timeline.at(0), unit: timeline.at(1) }, past), rule);
  const notices = [...fileNotices(new Survey(fresh), design.model.stored), ...ofCells].map((notice): Notice => ({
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
  const { fit, design, report } = fitted;
  const rows = fit.predict(table);
  if (isRefusal(rows)) return rows;

  const notes = new Array<string>(table.rowCount).fill('');
  const predictions = boundsOf(rows.means[0]);
  const notices: Notice[] = [];
  const flag = (
    code: NoticeCode,
    reasons: [number, string][],
    keepsValue: boolean,
    describe: (where: string, reasons: string) => string,
  ): void => {
    const flagged = reasons
      .filter(([row]) => predictions[row] !== null || code === 'rows-dropped')
      .sort(([a], [b]) => a - b);
    if (flagged.length === 0) return;
    for (const [row, reason] of flagged)
      [notes[row], predictions[row]] = [notes[row] || reason, keepsValue ? predictions[row] : null];
    const lines = linesOfRows(
      table,
      flagged.slice(0, 5).map(([row]) => row),
    );
    const message = describe(
      isTyped ? 'this row' : `${plural(flagged.length, 'row')} (${linesOf(lines, flagged.length)})`,
      listOf([...new Set(flagged.map(([, reason]) => reason))], 4),
    );
    notices.push({ code, message, sources: [], count: flagged.length, lines: isTyped ? undefined : lines });
  };
  const unseen = [...rows.unseen].map(([row, level]): [number, string] => [
    row,
    `${level} was not in the training rows`,
  ]);
  if (rule === 'error' && unseen.length > 0) {
    return refuse(
      'unseen-level',
      `${unseen[0][1]}${isTyped ? '' : ` (line ${linesOfRows(table, [unseen[0][0]])[0]} of the new file)`}. Such rows can be left without a prediction instead.`,
      { settings: ['unseen'] },
    );
  }
  flag(
    'rows-dropped',
    [...rows.missing].map(([row, name]) => [row, `${name} is missing or not finite`]),
    false,
    (where, reasons) => `No prediction for ${where}: ${reasons}.`,
  );
  const zeros =
    design.model.coding === 'treatment' ? 'Every indicator is 0, as for the reference level,' : 'Every indicator is 0';
  flag(
    'unseen-level',
    unseen,
    rule === 'zeros',
    (where, reasons) => `${rule === 'zeros' ? `${zeros} in` : 'No prediction for'} ${where}: ${reasons}.`,
  );
  flag(
    'new-group',
    [...(rows.averaged ?? [])].map(([row, level]) => [row, `${level} is new, and gets the average`]),
    true,
    (where, reasons) => `In ${where}, ${reasons}.`,
  );
  const held =
    listOf(
      report.dependencies.filter(({ cause }) => cause !== 'dummy-trap').map(({ title }) => title),
      3,
    ) || rows.whyUndetermined;
  if (!fit.settlesUndetermined) {
    flag(
      'not-estimable',
      [...rows.undetermined].map((row) => [row, 'not determined by the training rows']),
      false,
      (where) => `No prediction for ${where}, unlike anything in the training rows (${held}).`,
    );
  } else {
    const guessed = [...rows.undetermined].filter((row) => !rows.unseen.has(row));
    flag(
      'set-by-penalty',
      guessed.map((row) => [row, 'set by the penalty, not by the data']),
      true,
      (where) =>
        `The penalty, not the data, sets the prediction for ${where}, unlike anything in the training rows (${held}).`,
    );
  }

  flag(
    'beyond-knots',
    [...rows.beyond].map(([row, label]) => [row, `beyond the outer knots of ${label}`]),
    true,
    (where, reasons) => `The prediction for ${where} is a guess: it lies ${reasons}, where no data held the curve.`,
  );
  if (!isTyped)
    flag(
      'outside-data',
      farOutside(design, table),
      true,
      (where, reasons) => `The prediction for ${where} is a guess: ${reasons}.`,
    );
  const { error, notice } = testError(fitted, table, rows, predictions);
  return {
    ...valuesOf(fitted, rows, predictions),
    lines: allLines(table),
    isLeastSquares: !!report.fit?.isLeastSquares,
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

/** New rows often lie just outside the training rows. Further out than this share of their range, that is worth a word. */
const farShare = 0.25;

function farOutside(design: Design, table: Table): [number, string][] {
  return design.spec.sources.flatMap((name) => {
    const [own, fresh] = [design.store.table, table].map((each) => columnNamed(each, name));
    if (!isNumeric(own) || !isNumeric(fresh)) return [];
    const { low, high } = design.rowSet.rows ? extentOf(usedValues(design, own)) : own.extent;
    const isFar = (value: number): boolean => Math.max(low - value, value - high) > farShare * (high - low);
    if (!isFar(fresh.extent.low) && !isFar(fresh.extent.high)) return [];
    const reason = `${name} is far outside the training rows (${formatValue(own, low)} to ${formatValue(own, high)})`;
    return Array.from(
      indicesWhere(table.rowCount, (row) => isFar(fresh.values[row])),
      (row): [number, string] => [row, reason],
    );
  });
}
