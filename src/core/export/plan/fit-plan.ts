import type { FittedModel } from '../../analysis/fit';
import { isFactor, partsOf, type Variable } from '../../design/variable';
import type { Likelihood } from '../../family/likelihood';
import type { Link } from '../../family/links';
import { type ErrorKind, errorKindOf } from '../../inference/errors/kinds';
import { range, sum } from '../../linalg/vector';
import { penaltyOf } from '../../model/options';
import { penaltyScales } from '../../solve/penalty-scales';

/** How a script gets from the design matrix to the coefficients. */
export interface FitPlan {
  /** At the shape that was estimated, if the family has one. */
  likelihood: Likelihood;
  isLeastSquares: boolean;
  /** Where each class has a predictor: those that have coefficients, and the one that has none. */
  layers?: { classes: string[]; reference?: string };
  /** Whether the target counts successes and failures. It is then their share, weighted by their sum. */
  hasTrials: boolean;
  /** Whether the target is not two classes or whole counts, although the family is one of counts. */
  isFractional: boolean;
  /** Fullrank's coefficients by name, under a link from whose usual start a library may leave the mean's range. */
  start?: Map<string, number>;
  isWeighted: boolean;
  /** The frequencies, if rows are repeated by them, which gives the right degrees of freedom. Otherwise they are weights. */
  repeats?: Variable;
  /** Whether an offset is left to the fit. Least squares can subtract it from the target instead. */
  hasOffset: boolean;
  /** Whether the first column is an intercept that no penalty touches. */
  hasFreeIntercept: boolean;
  penalty?: PenaltyPlan;
  /** Without a penalty: columns that the others span, and the others that take part in spanning them. */
  dependent: string[];
  involved: string[];
  errors?: ErrorKind;
  /** The coefficients whose errors Fullrank gives. */
  tested: string[];
  /** Fullrank's R², where it is measured from the mean although the model has no intercept. */
  centredRSquared?: number;
  /** Where a lasso has many solutions, the coefficients that differ among them, as Fullrank has them. */
  tied: { name: string; estimate: number }[];
}

export interface PenaltyPlan {
  alpha: number;
  isCrossValidated: boolean;
  /** The share of α that goes to the absolute values. */
  l1Ratio: number;
  /** Whether the loss is the deviance over 2n, as for lasso and elastic net, and not the deviance itself. */
  isPerRow: boolean;
  /** The columns that are penalised at unit SD. */
  standardized: string[];
  objective: string;
}

/** The most cells of a dense design matrix that a script is asked to hold: 2 GB. */
export const mostCells = 250_000_000;

export function planFit(fitted: FittedModel): FitPlan {
  const { design, rank, fit, report } = fitted;
  const { columns, model, roles } = design;
  const { likelihood, classes: layers, covariance } = fit;
  const { family, link } = likelihood;
  const isLeastSquares = !!report.fit?.isLeastSquares;
  const hasTrials = !isFactor(roles.target) && !!roles.target.isTrials;
  const stated = model.penalty;
  const alpha = Number(penaltyOf(report.model).alpha);
  const names = columns.map(({ name }) => name);
  const allNames = fit.columns.map(({ name }) => name);
  const scales = alpha > 0 && stated.standardize ? penaltyScales(design, stated, fit.weights) : undefined;
  const penalty: PenaltyPlan = {
    alpha,
    isCrossValidated: stated.alpha === 'cv',
    l1Ratio: stated.lassoShare,
    isPerRow: stated.isPerRow,
    standardized: names.filter((_, column) => scales && columns[column].piece.term >= 0 && scales[column] !== 1),
    objective: report.fit?.objective ?? '',
  };
  const repeatsRows =
    covariance !== undefined &&
    !!roles.frequency?.values.every(Number.isInteger) &&
    sum(roles.frequency.values) * columns.length <= mostCells / 25;
  const hasIntercept = columns[0].piece.term < 0;
  const dependent = new Set(rank.dependent);
  const isBounded =
    !isLeastSquares && !layers && (!!link.hasUnits || family.range.some((end) => limitsPredictor(link, end)));
  const isWhole = (value: number): boolean => Math.abs(value - Math.round(value)) < wholeWithin;
  return {
    likelihood,
    isLeastSquares,
    layers: layers && {
      classes: layers.filter((_, index) => index !== model.referenceClass),
      reference: layers[model.referenceClass ?? -1],
    },
    hasTrials,
    isFractional:
      !!family.target.countsEvents &&
      !model.classes &&
      partsOf(roles.target).some((counts) => !isFactor(counts) && !counts.values.every(isWhole)),
    start: isBounded ? new Map(allNames.map((name, column) => [name, fit.basicSolution[column]])) : undefined,
    isWeighted: hasTrials || !!roles.weights || (!!roles.frequency && !repeatsRows),
    repeats: repeatsRows ? roles.frequency : undefined,
    hasOffset: roles.offsets.length > 0 && !isLeastSquares,
    hasFreeIntercept: hasIntercept && !(alpha > 0 && stated.intercept),
    penalty: alpha > 0 ? penalty : undefined,
    dependent: alpha > 0 ? [] : rank.dependent.map((column) => names[column]),
    involved: alpha > 0 ? [] : names.filter((_, column) => !rank.estimable[column] && !dependent.has(column)),
    errors: covariance && (repeatsRows || !roles.frequency) ? errorKindOf(model) : undefined,
    tested: allNames.filter((_, column) => fitted.coefficients[column].stdError !== null),
    centredRSquared:
      (!hasIntercept && !design.projection && report.statistics?.centered && report.statistics.rSquared) || undefined,
    tied: tiedColumns(fitted).map((column) => ({ name: allNames[column], estimate: fit.estimates[column] })),
  };
}

/** Whether an end of the mean's range is anywhere but at an infinite predictor. */
function limitsPredictor(link: Link, end: number): boolean {
  return end !== Infinity && Math.abs(link.predictor(end)) !== Infinity;
}

/** R's families warn of a count that is further from a whole number. */
const wholeWithin = 1e-7;

/** The names of the coefficients of some columns: once for each class that has them. */
export function inEachClass(labels: string[], { layers }: FitPlan): string[] {
  return layers ? layers.classes.flatMap((name) => labels.map((label) => `${name}: ${label}`)) : labels;
}

/**
 * Adding one amount to a column's coefficient in every class changes no probability, and among an even number of
 * classes it may not change a lasso's penalty either. So with several classes a tie can reach any coefficient.
 */
function tiedColumns(fitted: FittedModel): number[] {
  const { columns, classes, settlesUndetermined } = fitted.fit;
  const all = range(settlesUndetermined ? columns.length : 0);
  const tied = all.filter((column) => !fitted.coefficients[column].estimable);
  const reachesAll =
    classes && fitted.design.model.penalty.lassoShare === 1 && (tied.length > 0 || classes.length % 2 === 0);
  return reachesAll ? all : tied;
}
