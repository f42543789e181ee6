import type { Checkpoint } from '../base/checkpoint';
import { isRefusal, type Refusal, refuse } from '../base/refusal';
import { autoSolverFix } from '../design/common-fixes';
import type { Cholesky } from '../linalg/cholesky';
import type { CrossProducts } from '../linalg/cross-products';
import { orthonormalize, projectOff } from '../linalg/dense/orthogonal';
import { addScaled, dot, largest } from '../linalg/vector';
import type { Rank } from '../rank/rank';
import type { DescentReport } from '../report/fit';
import type { AbsorbedEffects } from './absorbed/absorbed-effects';
import {
  basisCoordinates,
  centredCoordinates,
  type Coordinates,
  ridgeCoordinates,
  toCoefficients,
} from './coordinates';
import { centreIntercepts, checkRange } from './finish';
import { fitNet } from './lasso/fit-net';
import { quickLoss, rowLoss, type RowPoint } from './loss';
import { penaltyScales, ridgeTerms } from './penalty';
import type { Regression } from './regression';
import { centreOf, type Response, rowWeights, totalWeight } from './response';
import type { Optimum } from './restriction';
import { descend } from './steps/descent';
import { minimize, type Start } from './steps/minimize';
import { movesOf } from './steps/motion';
import { solveNormalEquation } from './steps/normal-equation';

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
  /** The rows whose mean has come to rest on an end of its range, where no error or test holds. */
  onEdge?: Uint32Array;
  absorbed?: AbsorbedEffects;
}

/** The direction in which the coefficients kept growing, and what it adds to each row's predictor. */
export interface Escape {
  coefficients: Float64Array;
  predictor: Float64Array;
}

/** Starting near the solution, as from that of nearly the same regression, saves steps. */
export function fitModel(regression: Regression, checkpoint: Checkpoint, earlier?: Start): Solution | Refusal {
  const solution = runSolver(regression, checkpoint, earlier);
  return isRefusal(solution) ? solution : checkRange(regression, centreIntercepts(regression, solution));
}

function runSolver(regression: Regression, checkpoint: Checkpoint, earlier?: Start): Solution | Refusal {
  const { design, response, alpha } = regression;
  const { penalty } = design.model;
  const scales =
    alpha > 0 ? penaltyScales(design, penalty, rowWeights(response)) : new Float64Array(design.columns.length).fill(1);
  if (design.model.solver === 'coordinate-descent') return fitNet(regression, scales, checkpoint);
  // An elastic net without a lasso share is ridge on another scale.
  const strength = penalty.isPerRow ? alpha * totalWeight(response) : alpha;
  const exact = fitSmooth(regression, strength, scales, checkpoint, earlier);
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
  earlier?: Start,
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
    earlier,
  );
  const wanted = ridge ? coordinates.recipes.filter(({ indices }) => indices.length > 0).length : rank.rank;
  if (outcome !== 'diverging' && cholesky.rank < wanted && (ridge || response.likelihood.isLeastSquares)) {
    const message =
      'The penalty or the weights leave too few digits to fit this design. Centre and rescale columns that are far from zero, leave the intercept unpenalised, or use less extreme weights.';
    return refuse('ill-conditioned', message);
  }
  const particular = toCoefficients(coordinates, working);
  const optimum = { coordinates, working, cholesky, ridge };
  const fit = { ...measures(point), particular, converged: outcome === 'converged', isFromMoments, optimum };
  if (ridge) return { ...fit, coefficients: particular };
  const escape = outcome === 'converged' ? undefined : escapeAlong(coordinates, response, step);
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

export function escapeAlong(coordinates: Coordinates, response: Response, step: Float64Array): Escape {
  return {
    coefficients: toCoefficients({ ...coordinates, centre: 0 }, step),
    predictor: movesOf(coordinates.matrix, response, step),
  };
}

/** Among the coefficients that give the same fit, those with the least Σ (scale · θ)². */
export function leastNorm(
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

/** Each row's fitted value, on the scale of the target. */
export function fittedValues(
  { response: { likelihood, y, offset } }: Regression,
  { rows }: Pick<Solution, 'rows'>,
): Float64Array {
  if (!likelihood.isLeastSquares) return likelihood.means(rows().predictor);
  const fitted = addScaled(y.slice(), rows().scores, -1);
  return offset ? addScaled(fitted, offset) : fitted;
}
