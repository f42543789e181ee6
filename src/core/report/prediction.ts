import type { Notice } from '../base/notice';
import { formatNumber, plural } from '../base/wording';

export type UnseenRule = 'missing' | 'zeros' | 'error';

export type Bounds = (number | null)[];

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
