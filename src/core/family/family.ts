import type { Link } from './links';

/** A distribution of the target, and all that the rest of the program needs to know of it. It knows nothing of solvers. */
export interface Family {
  /** As in the model and after `--family`. */
  name: string;
  title: string;
  /** The default first. */
  links: LinkOption[];
  target: TargetRule;
  /** The ends of the mean's range. Rows that lie on one can be separated from the others. */
  range: [low: number, high: number];
  variance(mean: number): number;
  /** One row's deviance. */
  deviance(y: number, mean: number): number;
  /** Otherwise the dispersion is 1. */
  estimatesDispersion: boolean;
  /** Absent where the family has no likelihood. */
  logLikelihood?(fit: FittedRows): number;
  spelling: FamilySpelling;
}

/** A link, with what is particular to it under one family. */
export interface LinkOption {
  link: Link;
  /** What exp(coefficient) multiplies, such as the odds. */
  ratio?: string;
  /** The deviance is the residual sum of squares, so one solve fits the model. */
  isLeastSquares?: true;
  /** A quicker or more precise form of the general one. */
  kernel?: Kernel;
}

/** The inner loops of a fit. They work on a run of rows. */
export interface Kernel {
  /** Returns the deviance, and writes each row's score (y − μ) μ′ / V(μ), which under a canonical link is y − μ. */
  measure(y: Float64Array, predictor: Float64Array, weights: Float64Array | undefined, scores: Float64Array): number;
  /** A row's expected information μ′² / V(μ). */
  information(predictor: number, score: number): number;
}

/** The targets that a family takes. */
export interface TargetRule {
  /** Completes "Poisson regression needs …". */
  needs: string;
  /** Whether it takes two classes, as 0 and 1: if the target is a category, or even if it is a number. */
  classes?: 'category' | 'always';
  /** The numbers that it takes; without this, all. */
  admits?(value: number): boolean;
  /** What to do about a number that it does not take. */
  advice?: string;
}

/** What a log-likelihood is computed from. */
export interface FittedRows {
  deviance: number;
  observations: number;
  /** Whether there are precision weights. */
  isWeighted: boolean;
  /** Σ over the observations of `term`, which is given each one's target and precision weight. */
  sum: (term: (y: number, weight: number) => number) => number;
}

/** Its name in each library that has it. */
export interface FamilySpelling {
  /** R's family function. */
  r: string;
  glmnet?: string;
  /** The class in `sm.families`. */
  statsmodels?: string;
  /** The estimator that fits it under its default link. */
  sklearn?: 'LinearRegression' | 'LogisticRegression' | 'PoissonRegressor' | 'GammaRegressor';
}
