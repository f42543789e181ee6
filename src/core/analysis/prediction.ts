import type { Checkpoint } from '../base/checkpoint';
import { findName, suggestName } from '../base/names';
import type { Notice, NoticeCode } from '../base/notice';
import { isRefusal, refuse, type Refusal } from '../base/refusal';
import { linesOf, listOf, plural } from '../base/wording';
import { evaluate } from '../design/evaluate';
import { isFactor } from '../design/variable';
import { cellNotices } from '../findings/notices/cell-notices';
import { fileNotices } from '../findings/notices/file-notices';
import { Survey } from '../findings/survey';
import { predictRows } from '../inference/predict';
import { criticalValue } from '../linalg/distributions';
import { sum } from '../linalg/vector';
import type { Bounds, Prediction, TestError, UnseenRule } from '../report/prediction';
import { linesOfRows, type Table } from '../table/table';
import type { FittedModel } from './fit';

/** `fresh` must have been read by the reading of the model's spec. */
export function predictTable(
  fitted: FittedModel,
  fresh: Table,
  rule: UnseenRule,
  checkpoint: Checkpoint,
): Prediction | Refusal {
  const { regression, solution, design, report } = fitted;
  const { sources } = design.spec;
  const lacking = sources.filter((name) => findName(fresh.names, name) < 0);
  if (lacking.length > 0) {
    return refuse(
      'unknown-column',
      `The new file lacks ${listOf(lacking)}, which the model needs. ${suggestName(fresh.names, lacking[0])}`,
    );
  }
  const table = underNames(fresh, [...sources, ...design.roles.target.atom.sources]);
  const covariance = regression.response.likelihood.isLeastSquares ? fitted.covariance : undefined;
  const rows = predictRows(regression, solution, table, covariance, checkpoint);
  if (isRefusal(rows)) return rows;

  const notes = new Array<string>(table.rowCount).fill('');
  const predictions = boundsOf(rows.values);
  const notices = [
    ...fileNotices(new Survey(fresh), design.model.stored),
    ...cellNotices(new Survey(table), table.columns, design.model.stored),
  ].map((notice): Notice => ({
    ...notice,
    message: `In the new file: ${notice.message}`,
    fixes: undefined,
    settings: undefined,
  }));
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
      `${plural(flagged.length, 'row')} (${linesOf(lines, flagged.length)})`,
      listOf([...new Set(flagged.map(([, reason]) => reason))], 4),
    );
    notices.push({ code, message, sources: [], count: flagged.length, lines });
  };
  const unseen = [...rows.unseen].map(([row, level]): [number, string] => [
    row,
    `${level} was not in the training rows`,
  ]);
  if (rule === 'error' && unseen.length > 0) {
    return refuse(
      'unseen-level',
      `${unseen[0][1]} (line ${linesOfRows(table, [unseen[0][0]])[0]} of the new file). Such rows can be left without a prediction instead.`,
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
  const held =
    listOf(
      report.dependencies.filter(({ cause }) => cause !== 'dummy-trap').map(({ title }) => title),
      3,
    ) || 'indicators sum to 1';
  if (regression.alpha === 0) {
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
  const { variances } = rows;
  const critical = covariance ? criticalValue(covariance.df) : NaN;
  const bound = (sign: number, noise: number): Bounds => {
    const ends = new Float64Array(table.rowCount);
    for (let row = 0; variances && row < ends.length; row++)
      ends[row] = (predictions[row] ?? NaN) + sign * critical * Math.sqrt(variances[row] + noise);
    return boundsOf(ends);
  };
  const noise = (report.statistics?.residualSd ?? NaN) ** 2;
  const intervals = variances && {
    meanLow: bound(-1, 0),
    meanHigh: bound(1, 0),
    ...(design.roles.weights ? {} : { low: bound(-1, noise), high: bound(1, noise) }),
  };
  return {
    predictions,
    lines: Array.from(table.lines.map((line) => line + 1)),
    notes,
    intervals,
    testError: testError(fitted, table, predictions),
    notices,
  };
}

function boundsOf(values: Float64Array): Bounds {
  const bounds: Bounds = new Array<number>(values.length);
  for (let row = 0; row < values.length; row++) {
    if (Number.isFinite(values[row])) bounds[row] = values[row];
    else bounds[row] = null;
  }
  return bounds;
}

/** The columns that match these names, under these names. */
function underNames(table: Table, wanted: string[]): Table {
  const columns = [...new Set(wanted)].flatMap((name) => {
    const index = findName(table.names, name);
    return index < 0 ? [] : { ...table.columns[index], name };
  });
  return { ...table, columns, names: columns.map(({ name }) => name) };
}

function testError(
  { design, regression }: FittedModel,
  table: Table,
  predictions: (number | null)[],
): TestError | undefined {
  const { atom, lessons } = design.spec.target;
  const actual = atom.sources.every((name) => table.names.includes(name))
    ? evaluate(atom, { table, stored: design.model.stored, lessons })
    : undefined;
  if (!actual || isRefusal(actual)) return undefined;
  const { classes, likelihood } = regression.response;
  const errors: number[] = [];
  predictions.forEach((predicted, row) => {
    const cell = isFactor(actual) ? actual.levels[actual.codes[row]] : actual.values[row];
    const value = classes ? [NaN, 0, 1][classes.indexOf(String(cell)) + 1] : Number(cell);
    if (predicted !== null && Number.isFinite(value)) errors.push(Math.abs(value - predicted));
  });
  const rows = errors.length;
  const average = (measure: (error: number) => number): number => sum(errors.map(measure)) / rows;
  if (rows === 0) return undefined;
  if (classes && !likelihood.isLeastSquares)
    return {
      rows,
      logLoss: average((error) => -Math.log(Math.max(1 - error, 1e-15))),
      accuracy: average((error) => Number(error < 0.5)),
    };
  return {
    rows,
    rootMeanSquaredError: Math.sqrt(average((error) => error ** 2)),
    meanAbsoluteError: average((error) => error),
  };
}
