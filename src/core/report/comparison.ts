import type { Statistics } from './fit';

export type Estimate = number | 'undetermined' | null;

export interface Comparison {
  models: ComparedModel[];
  /** `estimates` has one entry for each model: null where it lacks the coefficient. */
  coefficients: { name: string; estimates: Estimate[]; changesSign: boolean }[];
  /** Whether the models would become comparable, or more so, on the rows that they share. */
  offersCommonRows: boolean;
}

export interface ComparedModel {
  formula: string;
  title?: string;
  /** Why it could not be fitted. */
  error?: string;
  rows?: number;
  rank?: number;
  statistics?: Statistics;
  aicNote?: string;
  /** Ten-fold: the root mean squared error for least squares, otherwise the mean deviance. */
  crossValidated?: { measure: 'RMSE' | 'deviance'; value: number };
  /** Why its figures cannot be set against the first model's. */
  notComparable?: Difference;
  /** Against the nearest earlier model that it contains, or that contains it. */
  test?: { against: number; statistic: number; df: number; pValue: number; sentence: string };
}

export interface Difference {
  of: 'target' | 'family' | 'weights' | 'rows';
  /** Completes "it has …". */
  text: string;
}
