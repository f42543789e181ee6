import type { Notice } from '../base/notice';
import { formatNumber, plural } from '../base/wording';
import { skillFigures } from './classifier';
import type { HeldOut } from './fit';

export type UnseenRule = 'missing' | 'zeros' | 'error';

export type Bounds = (number | null)[];

export interface Prediction {
  /** The mean or, where each class has a probability, the likeliest class. */
  predictions: (number | string | null)[];
  /** For two classes, where the model has a threshold. */
  predictedClasses?: (string | null)[];
  probabilities?: (Record<string, number> | null)[];
  /** For a logged target: the prediction with the logarithm undone, and that times Duan's smearing factor. */
  originalPredictions?: Bounds;
  originalMeans?: Bounds;
  /** Of durations: when the chance of lasting falls to a half, if it does within the data. */
  medians?: Bounds;
  isLeastSquares: boolean;
  /** Each row's line in the new file. */
  lines: number[];
  /** Why a row has no number, or should be read with care; otherwise empty. */
  notes: string[];
  /** 95% intervals for the mean and, for least squares without precision weights, for a new observation. */
  intervals?: { meanLow: Bounds; meanHigh: Bounds; low?: Bounds; high?: Bounds };
  /** If the new file has the target. */
  testError?: TestError;
  notices: Notice[];
}

export type TestError = Omit<HeldOut, 'split'>;

export function describeErrors({ rootMeanSquaredError, meanAbsoluteError }: TestError): string {
  return `RMSE ${formatNumber(rootMeanSquaredError)}, mean absolute error ${formatNumber(meanAbsoluteError)}`;
}

export function describeTestError(error: TestError): string {
  const skills = skillFigures(error).map((figure) => figure.join(' '));
  return `Test error on ${plural(error.rows, 'row')}: ${error.accuracy === undefined ? describeErrors(error) : skills.join(', ')}.`;
}
