import { formatNumber } from '../base/wording';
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
  /** With a category's levels pooled, or no longer pooled. That is another model, so the verdict leaves it out. */
  pooling?: Variant;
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

export function poolingSentence({ title, predictionShift }: Variant): string {
  return `Pooling shrinks a category's levels towards their average. "${title}" moves a prediction by up to ${formatNumber(predictionShift, 3)}.`;
}
