import type { Notice } from '../base/notice';
import type { Figure } from './plots';

/** What one column of the file does to the prediction, on average over the rows used. */
export interface Effect {
  /** The column; where each class of the target has a probability, `CLASS: column`. */
  name: string;
  column: string;
  class?: string;
  /** The column that splits it. */
  by?: string;
  /** For a category. */
  means?: LevelMean[];
  contrasts?: Contrast[];
  /** For a category with too many levels for all pairs, or for a mean of each: what is given instead. */
  shortened?: string;
  reference?: string;
  /** For a number: over all rows, and under each level of `by`. Null where it has none. */
  slope?: Tested | null;
  slopes?: (Tested & { name: string })[];
  /** For a positive number and a positive mean: the average of d log(mean) / d log(x), in the original target's terms. */
  elasticity?: Tested;
  /** For a number that enters only through its logarithm: the average change for 1% more of it. */
  perPercent?: Tested;
  /** With `by`: Wald's test that the effect is the same in each of its levels. */
  differs?: { statistic: number; df: number; pValue: number };
  /** With `by`: no term holds both columns, so the split says nothing of the data. */
  isForcedEqual?: true;
  /** Why some figure is missing. */
  reason?: string;
}

export interface Estimated {
  estimate: number | null;
  stdError: number | null;
  low: number | null;
  high: number | null;
}

export interface LevelMean extends Estimated {
  name: string;
  level: string;
  within?: string;
  /** The rows of that level, and their plain mean. */
  count: number;
  raw: number | null;
}

export interface Tested extends Estimated {
  pValue: number | null;
  /** For a logged target: what its original is multiplied by. */
  ratio: number | null;
  ratioLow: number | null;
  ratioHigh: number | null;
}

export interface Contrast extends Tested {
  name: string;
  /** The later level, then the earlier. */
  levels: [string, string];
  within?: string;
  adjustedPValue: number | null;
  /** For two positive means: their ratio less 1. */
  lift?: Omit<Estimated, 'stdError'>;
}

/** What the figures of effects are of. */
export interface EffectScale {
  /** Such as "the probability of survived = 1". */
  outcome: string;
  isProbability: boolean;
  logged?: Logged;
}

/** What undoes a logarithm: base ** value − shift. */
export interface Logged {
  base: number;
  shift: number;
  /** What it is the logarithm of. */
  label: string;
}

export interface EffectChoice {
  of?: string;
  by?: string;
  class?: string;
}

/** What the Effects tab shows of one column. */
export interface EffectView {
  /** How many levels the splitting column has. */
  splitCount?: number;
  effect: Effect;
  scale: EffectScale;
  /** For a number: the average prediction along it, under each level of `by`. */
  curves?: { within?: string; points: (Estimated & { x: number })[] }[];
  isDate: boolean;
  /** Where each class has a probability: all of them, at each level. */
  stacked?: Figure;
  notices: Notice[];
}

/** One made-up row, and what the model says of it. */
export interface WhatIf {
  fields: { name: string; value: string; levels?: string[]; problem?: string }[];
  /** One, or one for each class. For a logged target they are in its original units. */
  results: (Omit<Estimated, 'stdError'> & { label: string })[];
  isProbability: boolean;
  remarks: string[];
}
