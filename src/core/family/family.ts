import type { Link } from './links';

/** A distribution of the target, and all that the rest of the program needs to know of it. It knows nothing of solvers. */
export interface Family {
  /** As in the model and after `--family`. */
  name: string;
  title: string;
  /** Where the title holds for the default link only. */
  titleUnderOtherLinks?: string;
  /** What it is for, in plain words. */
  purpose: string;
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
  /** The families to offer for a target that varies more than this one allows. */
  looser?: string[];
  shape?: Shape;
  spelling: FamilySpelling;
}

/** A parameter of the variance that is estimated with the coefficients: the negative binomial's θ. */
export interface Shape {
  value: number;
  /** The family at another value. */
  at(value: number): Family;
  /** The likeliest value under these means. It may be infinite. */
  estimate(y: Float64Array, means: Float64Array, weights: Float64Array | undefined): number;
}

/** A link, with what is particular to it under one family. */
export interface LinkOption {
  link: Link;
  /** What exp(coefficient) multiplies, such as the odds. */
  ratio?: string;
  /** A quicker or more precise form of the general one. */
  kernel?: Kernel;
  /** The same, for a target that is read as so many classes. */
  classKernel?: (classCount: number) => Kernel;
}

/** The inner loops of a fit. They work on a chunk of rows. */
export interface Kernel {
  /** Returns the deviance, and writes each row's score (y − μ) μ′ / V(μ), which under a canonical link is y − μ. */
  measure(y: Float64Array, predictor: Float64Array, weights: Float64Array | undefined, scores: Float64Array): number;
  /** A row's expected information μ′² / V(μ). */
  information(predictor: number, score: number): number;
  /** Every row's mean, where that does not follow from its own predictor alone. */
  means?(predictor: Float64Array): Float64Array;
}

/** The targets that a family takes. */
export interface TargetRule {
  /** Completes "Poisson regression needs …". */
  needs: string;
  /** Whether it takes classes: if the target is a category, or even if it is a number. */
  classes?: 'category' | 'always';
  /** It has a predictor for each class. Otherwise one class counts as 1, and the others as 0. */
  isPerClass?: true;
  /** Its classes are in an order. */
  isOrdered?: true;
  /** It takes successes out of trials. */
  takesTrials?: true;
  /** The numbers that it takes; without this, all. */
  admits?(value: number): boolean;
  /** Its classical errors hold for counts only: whole numbers, or shares of trials. */
  countsEvents?: true;
  /** What to do about a number that it does not take. */
  advice?: string;
  /** Whether it is worth offering. */
  suits(target: TargetFacts): boolean;
}

/** As much of a target as decides which families suit it. */
export interface TargetFacts {
  kind: 'category' | 'number' | 'trials' | 'duration';
  /** Its levels or distinct values, counted only until they are too many for classes. */
  distinct: number;
  /** NaN for a category. */
  low: number;
  high: number;
  isWhole: boolean;
}

/** What a log-likelihood is computed from. */
export interface FittedRows {
  deviance: number;
  observations: number;
  /** Whether there are precision weights. */
  isWeighted: boolean;
  /** Whether each row is one of two classes. */
  isBinary: boolean;
  /** Σ over the observations of `term`, which is given each one's target, its precision weight times its trials, and its trials. */
  sum: (term: (y: number, weight: number, trials: number) => number) => number;
}

/** Its name in each library that has it. */
export interface FamilySpelling {
  /** R's family function. */
  r: string;
  /** The function that fits it in R, if that is not `glm`. */
  rFitter?: string;
  /** R's family for a target that is not whole counts, on which the usual one warns of each row. */
  rForAmounts?: string;
  glmnet?: string;
  /** The class in `sm.families` or, with a predictor for each class, the function in `smf`. */
  statsmodels?: string;
  /** The estimator that fits it under its default link. */
  sklearn?: 'LinearRegression' | 'LogisticRegression' | 'PoissonRegressor' | 'GammaRegressor';
  /** Its name in Spark's `GeneralizedLinearRegression`, and the links that it takes there. */
  spark?: { family: 'gaussian' | 'binomial' | 'poisson' | 'gamma'; links: string[] };
}
