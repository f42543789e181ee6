import type { Classification } from './classifier';

export interface Coefficient {
  name: string;
  /** Where each class of the target has its own coefficients. */
  class?: string;
  estimate: number;
  estimable: boolean;
  stdError: number | null;
  statistic: number | null;
  pValue: number | null;
  low: number | null;
  high: number | null;
  /** Satterthwaite's, in a mixed model. */
  df?: number;
  /** exp(estimate): the odds ratio of a logistic model, the rate ratio of a Poisson one. */
  ratio?: number | null;
  ratioLow?: number | null;
  ratioHigh?: number | null;
  /** Set where separation drives the estimate to infinity, so that its size means nothing. */
  unbounded?: true;
}

export interface FitReport {
  title: string;
  /** The settings that its numbers depend on, such as α or the kind of errors. */
  details: string[];
  method: string;
  objective: string;
  converged: boolean;
  isLeastSquares: boolean;
  /** Its penalty sets some coefficients to zero. */
  selects: boolean;
  /** Whether its held-out score takes so little time that the command line gives it unbidden. */
  isQuickToHoldOut?: boolean;
  /** The columns, and the categories made of numbers, that have an effect. */
  effectNames?: string[];
  labels: FitLabels;
  /** What its kind has to say above the coefficients, of the design, and of the target. */
  notes: { coefficients?: string; design?: string; target?: string };
  /** The classes that count as 0 and as 1. */
  classes?: [string, string];
  /** Where each class has its own coefficients: all classes, and the one that the others are measured against, if any. */
  allClasses?: string[];
  referenceClass?: string;
  /** For durations: the time past which the chance of lasting is given. */
  horizon?: number;
  /** For durations: the value that says that one ended. */
  event?: string;
  descent?: DescentReport;
  crossValidation?: {
    curve: CrossValidated[];
    best: number;
    oneStandardError: number;
    path: { name: string; estimates: number[] }[];
  };
}

export interface Statistics extends Partial<Classification> {
  observations: number;
  rSquared: number | null;
  /** Whether R² compares with the mean, as it does when a constant lies in the design's span, or with zero. */
  centered: boolean;
  /** With absorbed factors: the share that the columns explain of what those leave. */
  withinRSquared?: number | null;
  adjustedRSquared: number | null;
  residualSd: number | null;
  dfResidual: number | null;
  fStatistic: number | null;
  deviance: number;
  nullDeviance: number;
  /** Pearson's χ² over its degrees of freedom. Not for least squares, nor for single outcomes of two classes. */
  dispersion?: number | null;
  /** Of the negative binomial, whose variance is μ + μ²/θ. Null where it is infinite. */
  theta?: number | null;
  logLikelihood: number | null;
  aic: number | null;
  bic: number | null;
  /** Of a model of durations. */
  events?: number;
  concordance?: number | null;
  /** The other figures are of the training rows. */
  heldOut?: HeldOut;
}

/** How well a model predicts rows that it was not fitted on. */
export interface HeldOut extends Partial<Classification> {
  rows: number;
  /** Which rows those are, in words. */
  split: string;
  rootMeanSquaredError?: number;
  meanAbsoluteError?: number;
  /** Against the mean of the training rows. */
  rSquared?: number | null;
  concordance?: number | null;
}

/** A column's part of what the model explains. */
export interface Share {
  name: string;
  share: number;
}

export interface TermTest {
  name: string;
  df: number;
  statistic: number | null;
  pValue: number | null;
  vif: number | null;
}

export interface CrossValidated {
  alpha: number;
  /** The held-out deviance per unit of weight; for least squares, the mean squared error. */
  error: number;
  stdError: number;
}

export interface DescentReport {
  iterations: number;
  /** The objective at iterations that are spaced evenly on a log scale. */
  curve: { iteration: number; loss: number }[];
}

/** What a fit's figures are called, which depends on its family. */
export interface FitLabels {
  coefficientTest: 't' | 'z';
  termTest: 'F' | 'χ²';
  /** What to know about its AIC and BIC, or why it has none. */
  aicNote?: string;
  /** Of a coefficient's `ratio`, such as "odds ratio". */
  ratio?: string;
  /** Of a coefficient that is not estimable. */
  undetermined: string;
  deviance: string;
  residuals: string;
}
