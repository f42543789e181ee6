// What least squares, GLMs and multinomial models share, with or without a penalty or absorbed factors.
import type { Refusal } from '../../base/refusal';
import type { WorkingCovariance } from '../../inference/errors/covariance';
import type { Equations } from '../../inference/errors/equations';
import type { Fit } from '../../inference/fit';
import type { Cholesky } from '../../linalg/cholesky';
import type { CrossProducts } from '../../linalg/cross-products';
import { addScaled } from '../../linalg/vector';
import type { DescentReport } from '../../report/fit';
import type { Coordinates } from '../../solve/coordinates';
import type { Point } from '../../solve/loss';
import type { Choices, Estimator, Posed } from '../estimator';
import type { Optimum } from '../restriction';
import { isLeastSquares, type Response } from './response';

/** What a solver is given. Its design has a layer for each class, if each has a predictor. */
export interface Regression extends Posed {
  response: Response;
  /** The design and its rank for one class. */
  single: Posed;
  /** All that is estimated. NaN where that has no agreed number, as under a penalty. */
  parameterCount: number;
  /** How the corrections of errors count rows and parameters, if not as the fit does. */
  counts?: Pick<Equations, 'observations' | 'parameterCount' | 'countedRows'>;
}

export interface RowValues {
  /** See `Kernel`. For least squares they are the residuals. */
  scores: Float64Array;
  /** The linear predictor; for least squares, less the centre and the offset. */
  predictor: Float64Array;
}

export interface RowPoint extends Point {
  /** Computed on first use: most points are never asked. */
  rows: () => RowValues;
  /** Cross products under the weights of the curvature. */
  products: () => CrossProducts;
}

/** What a solver finds. */
export interface Solution {
  coefficients: Float64Array;
  /** The same fit before the null space was projected off. It uses independent columns only. */
  particular: Float64Array;
  deviance: number;
  rows: RowPoint['rows'];
  converged: boolean;
  /** How it was computed, in words. */
  method: string;
  /** Without a penalty: the factorised ZᵀWZ at the solution, in the rank decision's basis, and its cross products. */
  information?: { cholesky: Cholesky; products: CrossProducts };
  escape?: Escape;
  /** Where a smooth fit converged. */
  optimum?: Optimum<RowPoint> & { coordinates: Coordinates };
  descent?: DescentReport;
  /** With a penalty: the columns among which the solution can be moved at no cost, as a lasso's may. */
  tied?: Set<number>;
  /** The rows whose mean has come to rest on an end of its range, where no error or test holds. */
  onEdge?: Uint32Array;
}

/** The direction in which the coefficients kept growing, and what it adds to each row's predictor. */
export interface Escape {
  coefficients: Float64Array;
  predictor: Float64Array;
}

/** Where to go on from. `cholesky` solves for a step there, or for one that is too short by the factor `stretch`. */
export interface Start {
  working: Float64Array;
  cholesky: Cholesky;
  stretch?: number;
}

/** The term strength · Σ (scale · θ)² of a ridge objective. */
export interface Shrinkage {
  strength: number;
  scales: Float64Array;
}

export interface Separation {
  /** The rows that the model predicts with certainty, as rows of the row set. */
  rows: number[];
  isComplete: boolean;
  /** The columns whose coefficients grow without end. */
  growing: number[];
  /** Those that are enough to separate the rows, from columns of the file of which none can be spared. */
  culprits: number[];
  /** 1 for each coefficient that the remaining rows do not determine. */
  unbounded: Uint8Array;
}

/** A regression with its solution and, once it is concluded, with what follows from that. */
export interface Solved extends Regression {
  solution: Solution;
  separation?: Separation;
  equations?: Equations;
  covariance?: WorkingCovariance;
}

/** Finds the minimum. Starting near it, as from that of nearly the same regression, saves steps. */
export type Solver = (regression: Regression, start?: Start) => Solved | Refusal;

/** A kind that fits a family as it is, in the steps that penalties and absorbed factors build on. */
export interface RegressionKind extends Estimator {
  pose(posed: Posed): Regression | Refusal;
  /** Calls the solver, more than once if the family has a shape to estimate. */
  solve(regression: Regression, solver: Solver): Solved | Refusal;
  assemble(solved: Solved): Fit;
}

export function baseOf(kinds: RegressionKind[], choices: Choices): RegressionKind {
  return kinds.find((kind) => kind.applies(choices)) as RegressionKind;
}

/** Each row's fitted value, on the scale of the target. */
export function fittedValues({ likelihood, y, offset }: Response, rows: RowValues): Float64Array {
  if (!isLeastSquares(likelihood)) return likelihood.means(rows.predictor);
  const fitted = addScaled(y.slice(), rows.scores, -1);
  return offset ? addScaled(fitted, offset) : fitted;
}
