import type { Notice } from '../base/notice';
import type { Refusal } from '../base/refusal';
import type { AppliedDesign } from '../design/apply';
import type { DesignColumn } from '../design/columns/columns';
import type { Design } from '../design/design';
import type { ResolvedModel } from '../design/resolve';
import type { Variable } from '../design/variable';
import type { Likelihood } from '../family/likelihood';
import type { Sparse } from '../linalg/vector';
import type { Patch } from '../model/patch';
import type { Rank } from '../rank/rank';
import type { ComparedModel } from '../report/comparison';
import type { Coefficient, FitReport, HeldOut, Statistics, TermTest } from '../report/fit';
import type { Figure } from '../report/plots';
import type { Report } from '../report/report';
import type { Table } from '../table/table';
import type { Covariance } from './errors/covariance';
import type { Equations } from './errors/equations';
import type { Scored } from './scored';
import type { Split } from './split';

/** A fitted model of any kind: all that analysis, findings, effects and exports see of it. */
export interface Fit {
  /** The columns that have a coefficient: the design's, once for each class if each has its own. */
  columns: DesignColumn[];
  /** The rank decision on those columns. */
  rank: Rank;
  /** A coefficient for each column. */
  estimates: Float64Array;
  /** The same fit with the dependent columns at 0. */
  basicSolution: Float64Array;
  /** With its shape as estimated. */
  likelihood: Likelihood;
  /** Of the rows: precision times trials times frequency. */
  weights?: Float64Array;
  /** The independent parameters, whether or not they are listed. */
  parameterCount: number;
  /** What the fit chose for itself, such as a cross-validated α. */
  chosen: Patch;
  /** If the estimates are not final: what to do about it. */
  unfinished?: { advice: string; isUnbounded: boolean };
  /** It gives a number even to what the data do not determine, as a penalty does. */
  settlesUndetermined: boolean;
  /** The classes that each have a probability, if there are several such outcomes. */
  classes?: string[];
  /** What its one outcome is the probability of, if anything, such as `y = yes`. */
  event?: string;
  /** Whether its outcomes are the probabilities of classes, so that it has a log loss and an AUC. */
  isClassifier: boolean;
  /** It takes the target for its predictor plus errors of one variance, which the residuals can contradict. */
  assumesEqualVariance?: boolean;
  covariance?: Covariance;
  /** What the errors came from, for the checks of them. */
  equations?: Equations;

  coefficients(): Coefficient[];
  statistics(): Statistics;
  testTerms(): TermTest[];
  /** If so, the coefficients are shown without waiting for them. */
  areTestsSlow: boolean;
  /** The test that a χ² statistic stands for: F where the dispersion is estimated by least squares. */
  jointTest: (chiSquared: number, df: number) => JointTest;
  /** How it is set against a model that it contains. Absent if it cannot be. */
  nesting?: (hasSameColumns: boolean) => Nesting;
  /** Its likelihood as it must be taken beside a model with other columns, of its own kind or another, if that differs. */
  statisticsBeside?: (isOwnKind: boolean) => Partial<Statistics>;
  otherParameters?: () => Pick<Report, 'thresholds' | 'variances'>;
  /** Each pooled level's own intercept, named as its indicator would be. */
  levelEffects?: () => [string, number][];
  /** A mean deviance as Compare shows it. Absent where it is on no scale that other models share. */
  lossPerRow?: (deviance: number) => ComparedModel['crossValidated'];
  describe(): FitReport;
  notices(): Notice[];
  /** What a coefficient adds to, such as "the log odds of y = 1". */
  predictorInWords(column: number): string;

  /** The rows used, as it fits them. */
  onRows(): Scored;
  /** A quick way to the rows of a split, each as predicted without its fold. Otherwise each fold is fitted anew. */
  heldOut?: (split: Split) => Scored[];
  /** Whether that way takes no time that anyone notices. */
  isQuickToHoldOut?: boolean;
  /** Its score on held-out rows, where that is no error of a mean and no figure of classes. */
  judge?: (folds: { rows: Uint32Array; predictor: Float64Array }[]) => Pick<HeldOut, 'concordance'>;
  residuals?: () => Residuals;
  /** What only its kind has to draw. */
  figures?: () => Figure[];
  /** `table` has the model's predictors, under the same names and types. */
  predict(table: Table): PredictedRows | Refusal;
  averaging: Averaging;

  /** Other ways to write the target, which Encodings sets beside the codings. */
  alternatives?: () => Alternative[];
  /** A quick way to the fit with some coefficients held at zero. It gives undefined where it cannot be trusted. */
  restricted?: () =>
    ((columns: number[]) => { estimates: Float64Array; means: Float64Array[] } | undefined) | undefined;
}

export interface JointTest {
  /** Such as F(2, 97). */
  name: string;
  statistic: number;
  pValue: number;
}

export interface Nesting {
  /** Its fall from a smaller model, over the larger one's dispersion, is χ². */
  loss: number;
  dispersion: number;
  test: Fit['jointTest'];
  /** What else the two must share, and what the larger must have all of. */
  scale?: string;
  parts?: string[];
  /** The figure by which the two are described. */
  measure: { name: string; text: string };
}

export interface Residuals {
  /** y − μ for least squares, otherwise Pearson's. */
  plain: Float64Array;
  /** Studentised internally. NaN where the leverage is 1 or the fit is perfect. */
  standardized: Float64Array;
  leverage?: Float64Array;
  areNormal: boolean;
}

export interface PredictedRows extends Pick<AppliedDesign, 'missing' | 'unseen' | 'beyond'> {
  /** For each outcome, on the scale of the target and on that of the link. NaN where a predictor is missing. */
  means: Float64Array[];
  predictors: Float64Array[];
  /** The rows that break a relation that held in training, so that the data alone do not determine their value. */
  undetermined: Set<number>;
  /** Why, where no dependency says it. */
  whyUndetermined: string;
  intervals?: () => Intervals;
  /** The rows of a group that training lacked, which get the average, and its name. */
  averaged?: Map<number, string>;
  /** Of durations. */
  medians?: () => Float64Array;
}

/** At 95%, for a single outcome: of the mean and, where there is one, of a new observation. */
export type Intervals = Record<'meanLow' | 'meanHigh', Float64Array> & Partial<Record<'low' | 'high', Float64Array>>;

/** What effects need in order to average predictions over the rows. */
export interface Averaging {
  /** The mean is the predictor itself. */
  isLinear: boolean;
  /** What each row's predictor has beside its columns and offset, such as its fixed effects, when some variables are replaced. */
  ownEffects?: (twinOf: (own: Variable) => Variable) => Float64Array;
  /**
   * An average for each outcome. With `slopes`, the predictor's derivative in each row, it is the average derivative of
   * the mean. The `shares` of the rows sum to 1.
   */
  averages: (predictor: Float64Array, shares: Float64Array, slopes?: Float64Array) => Average[];
  /** By the delta method. `byRow` is the derivative by each row's own effect. NaN where it would mean nothing. */
  variance(gradient: Sparse, byRow: Float64Array | undefined, isMean: boolean): number;
  /** Its columns and their rank decision, had the design these columns. */
  columnsFor(design: Design, rank: Rank): Pick<Fit, 'columns' | 'rank'> | undefined;
}

export interface Average {
  value: number;
  /** Its derivative by each row's predictor, and by that predictor's own slope. */
  byPredictor: Float64Array;
  bySlope?: Float64Array;
  /** Its derivative by the fit's other parameters. `variance` gets it in the place of `byRow`. */
  byOthers?: Float64Array;
}

export interface Alternative {
  /** Completes "All levels, …". */
  title: string;
  model: ResolvedModel;
  patch: Patch;
  isCurrent: boolean;
  /** Otherwise it is shown for contrast only. */
  isOffered: boolean;
}
