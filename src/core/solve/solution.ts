import type { Checkpoint } from '../base/checkpoint';
import { isRefusal, refuse, type Refusal } from '../base/refusal';
import { autoSolverFix } from '../design/common-fixes';
import type { Design } from '../design/design';
import type { Cholesky } from '../linalg/cholesky';
import type { CrossProducts } from '../linalg/cross-products';
import { orthonormalize, projectOff } from '../linalg/dense/orthogonal';
import { multiplyInto } from '../linalg/multiply';
import { addScaled, dot, largest } from '../linalg/vector';
import { decideRank, type Rank } from '../rank/rank';
import type { DescentReport } from '../report/fit';
import {
  basisCoordinates,
  centredCoordinates,
  plainCoordinates,
  ridgeCoordinates,
  toCoefficients,
  type Coordinates,
} from './coordinates';
import { descend } from './descent';
import { netPenalty, solveNet } from './lasso/lasso';
import { interchangeableColumns } from './lasso/ties';
import { quickLoss, rowLoss, type RowPoint } from './loss';
import { minimize } from './minimize';
import { solveNormalEquation } from './normal-equation';
import { penaltyScales, ridgeTerms } from './penalty';
import { centreOf, totalWeight, type Response } from './response';
import type { Optimum } from './restriction';

/** What a solver is given. */
export interface Regression {
  design: Design;
  rank: Rank;
  response: Response;
  /** The strength of the penalty; 0 if there is none. */
  alpha: number;
}

/** What a solver finds. */
export interface Solution {
  coefficients: Float64Array;
  /** The same fit before the null space was projected off. It uses independent columns only. */
  particular: Float64Array;
  deviance: number;
  rows: RowPoint['rows'];
  converged: boolean;
  /** Least squares that needed no refinement on the rows. */
  isFromMoments?: boolean;
  /** Without a penalty: the factorised ZᵀWZ at the solution, in the rank decision's basis, and its cross products. */
  information?: { cholesky: Cholesky; products: CrossProducts };
  escape?: Escape;
  optimum?: Optimum;
  descent?: DescentReport;
  /** The columns among which a lasso solution can be moved at no cost. */
  interchangeable?: number[];
}

/** The direction in which the coefficients kept growing, and what it adds to each row's predictor. */
export interface Escape {
  coefficients: Float64Array;
  predictor: Float64Array;
}

export function fitModel(regression: Regression, checkpoint: Checkpoint): Solution | Refusal {
  const { design, response, alpha } = regression;
  const { penalty } = design.model;
  const scales =
    alpha > 0 ? penaltyScales(design, penalty, response.weights) : new Float64Array(design.columns.length).fill(1);
  if (design.model.solver === 'coordinate-descent') return fitNet(regression, scales, checkpoint);
  // An elastic net without a lasso share is ridge on another scale.
  const strength = penalty.isPerRow ? alpha * totalWeight(response) : alpha;
  const exact = fitSmooth(regression, strength, scales, checkpoint);
  if (isRefusal(exact)) return exact;
  if (design.model.solver === 'gradient-descent') return fitByDescent(regression, exact, strength, scales, checkpoint);
  if (design.model.solver !== 'normal-equation') return exact;

  const coefficients = solveNormalEquation(
    design,
    response,
    scales.map((scale) => strength * scale ** 2),
    checkpoint,
  );
  if (coefficients && agree(regression, coefficients, exact.coefficients, 1e-7)) return { ...exact, coefficients };
  const message =
    'The normal equation loses most of its digits on this design, because its columns are nearly dependent or far from zero. Use the auto solver, which does not.';
  return refuse('ill-conditioned', message, { fixes: [autoSolverFix] });
}

function fitSmooth(
  { rank, response }: Regression,
  strength: number,
  scales: Float64Array,
  checkpoint: Checkpoint,
): Solution | Refusal {
  const coordinates =
    strength > 0
      ? ridgeCoordinates(rank, centreOf(response), scales, checkpoint)
      : basisCoordinates(rank, centreOf(response));
  const ridge = strength > 0 ? ridgeTerms(coordinates, scales)(strength) : undefined;
  const { working, point, cholesky, step, outcome, isFromMoments } = minimize(
    coordinates,
    rank,
    response,
    ridge,
    checkpoint,
  );
  if (
    outcome !== 'diverging' &&
    cholesky.rank < (ridge ? scales.length : rank.rank) &&
    (ridge || response.likelihood.isLeastSquares)
  ) {
    const message =
      'The penalty or the weights leave too few digits to fit this design. Centre and rescale columns that are far from zero, leave the intercept unpenalised, or use less extreme weights.';
    return refuse('ill-conditioned', message);
  }
  const particular = toCoefficients(coordinates, working);
  const optimum = { coordinates, working, cholesky, ridge };
  const fit = { ...measures(point), particular, converged: outcome === 'converged', isFromMoments, optimum };
  if (ridge) return { ...fit, coefficients: particular };
  const escape = outcome === 'converged' ? undefined : escapeAlong(coordinates, step);
  return {
    ...fit,
    coefficients: leastNorm(rank, particular, scales, checkpoint),
    information: { cholesky, products: point.products() },
    escape,
  };
}

function measures({ deviance, rows }: RowPoint): Pick<Solution, 'deviance' | 'rows'> {
  return { deviance, rows };
}

export function escapeAlong(coordinates: Coordinates, step: Float64Array): Escape {
  const { rowCount, columns } = coordinates.matrix;
  return {
    coefficients: toCoefficients({ ...coordinates, centre: 0 }, step),
    predictor: multiplyInto(new Float64Array(rowCount), columns, step),
  };
}

/** Among the coefficients that give the same fit, those with the least Σ (scale · θ)². */
function leastNorm(
  { nullVectors }: Rank,
  coefficients: Float64Array,
  scales: Float64Array,
  checkpoint: Checkpoint,
): Float64Array {
  const metric = scales.map((scale) => scale ** 2);
  return projectOff(coefficients.slice(), orthonormalize(nullVectors, metric, checkpoint), metric);
}

/** A small gradient does not prove that descent has arrived, so the exact solution is the judge of that. */
function fitByDescent(
  regression: Regression,
  exact: Solution,
  strength: number,
  scales: Float64Array,
  checkpoint: Checkpoint,
): Solution {
  const { design, rank, response } = regression;
  const coordinates = centredCoordinates(design, centreOf(response));
  const ridge = strength > 0 ? ridgeTerms(coordinates, scales)(strength) : undefined;
  const { working, ...descent } = descend(
    quickLoss(coordinates, response, checkpoint),
    scales.length,
    ridge,
    checkpoint,
  );
  const coefficients = leastNorm(rank, toCoefficients(coordinates, working), scales, checkpoint);
  const converged = exact.converged && agree(regression, coefficients, exact.coefficients, 1e-6);
  if (converged) return { ...exact, coefficients, descent };
  return {
    ...exact,
    ...measures(rowLoss(coordinates, response, checkpoint).at(working)),
    coefficients,
    descent,
    converged,
  };
}

/** Whether each coefficient is right to the tolerance, or too small for its column to matter. */
function agree({ design, response }: Regression, found: Float64Array, exact: Float64Array, tolerance: number): boolean {
  const size = response.likelihood.isLeastSquares ? Math.sqrt(dot(response.y, response.y) / response.y.length) : 1;
  return addScaled(found.slice(), exact, -1).every((error, column) => {
    const { values } = design.columns[column].block;
    return (
      Math.abs(error) <= tolerance * Math.abs(exact[column]) ||
      Math.abs(error) * (values ? largest(values) : 1) <= 1e-3 * tolerance * size
    );
  });
}

function fitNet({ design, response, alpha }: Regression, scales: Float64Array, checkpoint: Checkpoint): Solution {
  const share = design.model.penalty.lassoShare;
  const penalty = netPenalty(alpha, share, scales, totalWeight(response));
  const coordinates = plainCoordinates(design, centreOf(response), penalty.hasFreeIntercept);
  const { working, converged, system } = solveNet(quickLoss(coordinates, response, checkpoint), penalty, checkpoint);
  const coefficients = toCoefficients(coordinates, working);
  const tied = share === 1 && converged ? [...new Set(interchangeableColumns(system, working, checkpoint))] : [];
  const interchangeable = penalty.hasFreeIntercept && movesIntercept(design, tied, checkpoint) ? [0, ...tied] : tied;
  return {
    ...measures(rowLoss(coordinates, response, checkpoint).at(working)),
    coefficients,
    particular: coefficients,
    converged,
    interchangeable,
  };
}

/** Tied columns that add up to a constant, as the levels of a factor do, trade weight with the intercept too. */
function movesIntercept(design: Design, tied: number[], checkpoint: Checkpoint): boolean {
  const columns = [0, ...tied.toSorted((a, b) => a - b)].map((column) => design.columns[column]);
  return tied.length > 0 && !decideRank({ ...design, columns }, checkpoint).estimable[0];
}

/** Each row's fitted value, on the scale of the target. */
export function fittedValues(
  { response: { likelihood, y, offset } }: Regression,
  { rows }: Pick<Solution, 'rows'>,
): Float64Array {
  if (!likelihood.isLeastSquares) return rows().predictor.map((predictor) => likelihood.link.mean(predictor));
  const fitted = addScaled(y.slice(), rows().scores, -1);
  return offset ? addScaled(fitted, offset) : fitted;
}
