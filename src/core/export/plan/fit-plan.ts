import type { FittedModel } from '../../analysis/fit';
import type { Likelihood } from '../../family/likelihood';
import type { ErrorKind } from '../../model/options';
import { penaltyScales } from '../../solve/penalty';

/** How a script gets from the design matrix to the coefficients. */
export interface FitPlan {
  likelihood: Likelihood;
  isWeighted: boolean;
  /** Whether rows are repeated by their frequencies, which gives the right degrees of freedom. Otherwise those are weights. */
  repeatsRows: boolean;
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
  const { design, rank, regression, solution, search, covariance, report } = fitted;
  const { columns, model, roles } = design;
  const { response, alpha } = regression;
  const { likelihood } = model;
  const stated = model.penalty;
  const names = columns.map(({ name }) => name);
  const scales = alpha > 0 && stated.standardize ? penaltyScales(design, stated, response.weights) : undefined;
  const penalty: PenaltyPlan = {
    alpha,
    isCrossValidated: search !== undefined,
    l1Ratio: stated.lassoShare,
    isPerRow: stated.isPerRow,
    standardized: names.filter((_, column) => scales && columns[column].block.values && scales[column] !== 1),
    objective: report.fit?.objective ?? '',
  };
  const repeatsRows =
    covariance !== undefined &&
    !!roles.frequency?.values.every(Number.isInteger) &&
    response.observations * columns.length <= mostCells / 25;
  const hasIntercept = columns[0].piece.term < 0;
  const dependent = new Set(rank.dependent);
  return {
    likelihood,
    isWeighted: !!roles.weights || (!!roles.frequency && !repeatsRows),
    repeatsRows,
    hasOffset: roles.offsets.length > 0 && !likelihood.isLeastSquares,
    hasFreeIntercept: hasIntercept && !(alpha > 0 && stated.intercept),
    penalty: alpha > 0 ? penalty : undefined,
    dependent: alpha > 0 ? [] : rank.dependent.map((column) => names[column]),
    involved: alpha > 0 ? [] : names.filter((_, column) => !rank.estimable[column] && !dependent.has(column)),
    errors: covariance && model.errors !== 'none' && (repeatsRows || !roles.frequency) ? model.errors : undefined,
    tested: names.filter((_, column) => report.coefficients?.[column].stdError !== null),
    centredRSquared: (!hasIntercept && report.statistics?.centered && report.statistics.rSquared) || undefined,
    tied: (solution.interchangeable ?? [])
      .toSorted((a, b) => a - b)
      .map((column) => ({ name: names[column], estimate: solution.coefficients[column] })),
  };
}
