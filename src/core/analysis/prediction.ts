import type { Checkpoint } from '../base/checkpoint';
import { findName, suggestName } from '../base/names';
import { isRefusal, refuse, type Notice, type Refusal } from '../base/notice';
import { formatNumber, linesOf, listOf, plural } from '../base/wording';
import { columnNamed, evaluate, isFactor, sourcesOf } from '../design/variable';
import { cellNotices } from '../findings/cell-notices';
import { fileNotices } from '../findings/file-notices';
import { predictRows } from '../inference/predict';
import { finiteOrNull } from '../inference/statistics';
import { criticalValue } from '../linalg/distributions';
import { range, sum } from '../linalg/vector';
import type { ColumnChoice, Model } from '../model/model';
import { isNumeric } from '../table/column';
import { missingAmongLevels } from '../table/grammar/missing';
import { choicesByColumn, linesOfRows, type Table } from '../table/table';
import type { FittedModel } from './analyze';

export type UnseenRule = 'missing' | 'zeros' | 'error';

type Bounds = (number | null)[];

export interface Prediction {
  predictions: (number | null)[];
  /** Each row's line in the new file. */
  lines: number[];
  /** Why a row has no number, or should be read with care; otherwise empty. */
  notes: string[];
  /** For least squares: 95% intervals for the mean and, without precision weights, for a new observation. */
  intervals?: { meanLow: Bounds; meanHigh: Bounds; low?: Bounds; high?: Bounds };
  /** If the new file has the target. */
  testError?: TestError;
  notices: Notice[];
}

export interface TestError {
  rows: number;
  rootMeanSquaredError?: number;
  meanAbsoluteError?: number;
  logLoss?: number;
  accuracy?: number;
}

function neededColumns({ design: { roles } }: FittedModel): string[] {
  return sourcesOf([...roles.predictors, ...roles.offsets]);
}

/** How to read new data: each column as in training, whatever its own cells suggest. The layout is the new file's own. */
export function readingOfNewData(fitted: FittedModel): Model {
  const { model, store, roles } = fitted.design;
  const { names } = store.table.layout;
  const choices = choicesByColumn(names, model);
  const columns = [...new Set([...neededColumns(fitted), ...roles.target.atom.sources])].map((name): ColumnChoice => {
    const column = columnNamed(store.table, name);
    const choice = choices[names.indexOf(name)];
    if (isNumeric(column)) return { ...choice, name, type: column.type };
    return { ...choice, name, type: 'category', na: choice?.na ?? model.read?.na ?? missingAmongLevels(column.levels) };
  });
  return { version: 1, read: { ...model.read, delimiter: undefined, skip: undefined, units: undefined }, columns };
}

/** `fresh` must have been read by `readingOfNewData`. */
export function predictTable(
  fitted: FittedModel,
  fresh: Table,
  rule: UnseenRule,
  checkpoint: Checkpoint,
): Prediction | Refusal {
  const { regression, solution, design, report } = fitted;
  const sources = neededColumns(fitted);
  const lacking = sources.filter((name) => findName(fresh.layout.names, name) < 0);
  if (lacking.length > 0) {
    return refuse(
      'unknown-column',
      `The new file lacks ${listOf(lacking)}, which the model needs. ${suggestName(fresh.layout.names, lacking[0])}`,
    );
  }
  const table = underNames(fresh, [...sources, ...design.roles.target.atom.sources]);
  const covariance = regression.response.family.name === 'gaussian' ? fitted.covariance : undefined;
  const rows = predictRows(regression, solution, table, covariance, checkpoint);
  if (isRefusal(rows)) return rows;

  const notes = new Array<string>(table.rowCount).fill('');
  const predictions = Array.from(rows.values, finiteOrNull);
  const notices = [...fileNotices(fresh, design.model), ...cellNotices(table, table.columns, design.model)].map(
    (notice): Notice => ({ ...notice, message: `In the new file: ${notice.message}`, fixes: undefined }),
  );
  const flag = (
    code: string,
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
      `${unseen[0][1]} (line ${linesOfRows(table, [unseen[0][0]])[0]} of the new file). Use --unseen missing to leave such rows without a prediction.`,
    );
  }
  flag(
    'rows-dropped',
    [...rows.missing].map(([row, name]) => [row, `${name} is missing or not finite`]),
    false,
    (where, reasons) => `No prediction for ${where}: ${reasons}.`,
  );
  const zeros =
    design.coding === 'treatment' ? 'Every indicator is 0, as for the reference level,' : 'Every indicator is 0';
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

  const { variances } = rows;
  const critical = covariance ? criticalValue(covariance.df) : NaN;
  const bound = (sign: number, noise: number): Bounds =>
    predictions.map((value, row) =>
      value === null ? null : value + sign * critical * Math.sqrt((variances?.[row] ?? NaN) + noise),
    );
  const noise = (report.statistics?.residualSd ?? NaN) ** 2;
  const intervals = variances && {
    meanLow: bound(-1, 0),
    meanHigh: bound(1, 0),
    ...(design.roles.weights ? {} : { low: bound(-1, noise), high: bound(1, noise) }),
  };
  return {
    predictions,
    lines: linesOfRows(table, range(table.rowCount)),
    notes,
    intervals,
    testError: testError(fitted, table, predictions),
    notices,
  };
}

/** The columns that match these names, under these names. */
function underNames(table: Table, wanted: string[]): Table {
  const columns = [...new Set(wanted)].flatMap((name) => {
    const index = findName(table.layout.names, name);
    return index < 0 ? [] : { ...table.columns[index], name };
  });
  return { ...table, columns, layout: { ...table.layout, names: columns.map(({ name }) => name) } };
}

function testError(
  { design, regression }: FittedModel,
  table: Table,
  predictions: (number | null)[],
): TestError | undefined {
  const { atom } = design.roles.target;
  const actual = atom.sources.every((name) => table.layout.names.includes(name))
    ? evaluate(atom, table, design.model)
    : undefined;
  if (!actual || isRefusal(actual)) return undefined;
  const { classes, family } = regression.response;
  const errors = predictions.flatMap((predicted, row) => {
    const cell = isFactor(actual) ? actual.levels[actual.codes[row]] : actual.values[row];
    const value = classes ? [NaN, 0, 1][classes.indexOf(String(cell)) + 1] : Number(cell);
    return predicted === null || !Number.isFinite(value) ? [] : Math.abs(value - predicted);
  });
  const rows = errors.length;
  const average = (measure: (error: number) => number): number => sum(errors.map(measure)) / rows;
  if (rows === 0) return undefined;
  if (family.name === 'binomial')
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

export function describeTestError({
  rows,
  rootMeanSquaredError,
  meanAbsoluteError,
  logLoss,
  accuracy,
}: TestError): string {
  const measures =
    accuracy === undefined
      ? `RMSE ${formatNumber(rootMeanSquaredError)}, mean absolute error ${formatNumber(meanAbsoluteError)}`
      : `log loss ${formatNumber(logLoss)}, accuracy ${formatNumber(100 * accuracy, 3)}%`;
  return `Test error on ${plural(rows, 'row')}: ${measures}.`;
}
