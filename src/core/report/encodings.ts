import type { Patch } from '../model/patch';

export interface Encodings {
  verdict: string;
  /** Whether the largest shift is no more than rounding. */
  samePredictions: boolean;
  maxPredictionShift: number;
  /** The first design columns with every level kept. */
  names: string[];
  /** Whether the first of them is the intercept. */
  hasIntercept: boolean;
  variants: Variant[];
}

export interface Variant {
  title: string;
  patch: Patch;
  isCurrent: boolean;
  /** False for a reference class under a penalty, which is shown for contrast and cannot be chosen. */
  isOffered?: boolean;
  /** In the order of `names`; null for a dropped level. */
  estimates: (number | null)[];
  /** The most that a fitted value differs from the first variant's. */
  predictionShift: number;
}
