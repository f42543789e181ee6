import type { Design } from '../design/design';
import { multiplyInto } from '../linalg/multiply';
import type { Cholesky } from '../linalg/cholesky';
import type { CrossProducts } from '../linalg/cross-products';
import { orthonormalize, projectOff } from '../linalg/orthogonal';
import { addScaled, dot, largest } from '../linalg/vector';
import type { Checkpoint } from '../model/checkpoint';
import { penaltyOf } from '../model/model';
import { refuse, type Refusal } from '../model/notice';
import { decideRank, type Rank } from '../rank/rank';
import {
  basisCoordinates,
  centredCoordinates,
  plainCoordinates,
  ridgeCoordinates,
  toCoefficients,
  type Coordinates,
} from './coordinates';
import { descend, type Descent } from './descent';
import { interchangeableColumns, netPenalty, solveNet } from './lasso';
import { quickLoss, rowLoss, type RowPoint } from './loss';
import { minimize } from './minimize';
import { solveNormalEquation } from './normal-equation';
import { lassoShare, penaltyScales, ridgeTerm } from './penalty';
import { centreOf, totalWeight, type Target } from './response';

export interface Problem {
  design: Design;
  rank: Rank;
  target: Target;
  /** The strength of the penalty; 0 if there is none. */
  alpha: number;
}

export interface Fit {
  coefficients: Float64Array;
  /** The same fit before the null space was projected off. It uses independent columns only. */
  particular: Float64Array;
  deviance: number;
  rows: RowPoint['rows'];
  converged: boolean;
  /** Least squares that needed no refinement on the rows. */
  isFromMoments?: boolean;
  /** Without a penalty: the factorised ZᵀWZ at the solution, in the rank decision's basis, and its cross products. */
  information?: { factor: Cholesky; products: CrossProducts };
  /** The direction in which the coefficients kept growing, and what it adds to each row's predictor. */
  escape?: { coefficients: Float64Array; predictor: Float64Array };
  descent?: Omit<Descent, 'working'>;
  /** The columns among which a lasso solution can be moved at no cost. */
  interchangeable?: number[];
}

export function fitModel(problem: Problem, checkpoint: Checkpoint): Fit | Refusal {
  const { design, target, alpha } = problem;
  const penalty = penaltyOf(design.model);
  const scales =
    alpha > 0 ? penaltyScales(design, penalty, target.weights) : new Float64Array(design.columns.length).fill(1);
  if (alpha > 0 && lassoShare(penalty) > 0) return fitNet(problem, scales, checkpoint);
  // An elastic net without a lasso share is ridge on another scale.
  const strength = penalty.kind === 'elastic-net' ? alpha * totalWeight(target) : alpha;
  const exact = fitSmooth(problem, strength, scales, checkpoint);
  if ('error' in exact) return exact;
  if (design.model.solver === 'gradient-descent') return fitByDescent(problem, exact, strength, scales, checkpoint);
  if (design.model.solver !== 'normal-equation') return exact;

  const coefficients = solveNormalEquation(
    design,
    target,
    scales.map((scale) => strength * scale ** 2),
    checkpoint,
  );
  if (coefficients && agree(problem, coefficients, exact.coefficients, 1e-7)) return { ...exact, coefficients };
  const message =
    'The normal equation loses most of its digits on this design, because its columns are nearly dependent or far from zero. Use the auto solver, which does not.';
  return refuse('ill-conditioned', message, { fixes: [{ title: 'Use the auto solver', patch: { solver: null } }] });
}

function fitSmooth(
  { rank, target }: Problem,
  strength: number,
  scales: Float64Array,
  checkpoint: Checkpoint,
): Fit | Refusal {
  const coordinates =
    strength > 0 ? ridgeCoordinates(rank, centreOf(target), scales) : basisCoordinates(rank, centreOf(target));
  const ridge = strength > 0 ? ridgeTerm(coordinates, strength, scales) : undefined;
  const { working, point, factor, step, outcome, isFromMoments } = minimize(
    coordinates,
    rank,
    target,
    ridge,
    checkpoint,
  );
  if (
    outcome !== 'diverging' &&
    factor.rank < (ridge ? scales.length : rank.rank) &&
    (ridge || target.family.name === 'gaussian')
  ) {
    const message =
      'The penalty or the weights leave too few digits to fit this design. Centre and rescale columns that are far from zero, leave the intercept unpenalised, or use less extreme weights.';
    return refuse('ill-conditioned', message);
  }
  const particular = toCoefficients(coordinates, working);
  const fit = { ...measures(point), particular, converged: outcome === 'converged', isFromMoments };
  if (ridge) return { ...fit, coefficients: particular };
  const escape = outcome === 'converged' ? undefined : escapeAlong(coordinates, step);
  return {
    ...fit,
    coefficients: leastNorm(rank, particular, scales),
    information: { factor, products: point.products() },
    escape,
  };
}

function measures({ deviance, rows }: RowPoint): Pick<Fit, 'deviance' | 'rows'> {
  return { deviance, rows };
}

function escapeAlong(coordinates: Coordinates, step: Float64Array): Fit['escape'] {
  const { rowCount, columns } = coordinates.matrix;
  return {
    coefficients: toCoefficients({ ...coordinates, centre: 0 }, step),
    predictor: multiplyInto(new Float64Array(rowCount), columns, step),
  };
}

/** Among the coefficients that give the same fit, those with the least Σ (scale · θ)². */
function leastNorm({ nullVectors }: Rank, coefficients: Float64Array, scales: Float64Array): Float64Array {
  const metric = scales.map((scale) => scale ** 2);
  return projectOff(coefficients.slice(), orthonormalize(nullVectors, metric), metric);
}

/** A small gradient does not prove that descent has arrived, so the exact solution is the judge of that. */
function fitByDescent(
  problem: Problem,
  exact: Fit,
  strength: number,
  scales: Float64Array,
  checkpoint: Checkpoint,
): Fit {
  const { design, rank, target } = problem;
  const coordinates = centredCoordinates(design, centreOf(target));
  const ridge = strength > 0 ? ridgeTerm(coordinates, strength, scales) : undefined;
  const { working, ...descent } = descend(quickLoss(coordinates, target, checkpoint), scales.length, ridge, checkpoint);
  const coefficients = leastNorm(rank, toCoefficients(coordinates, working), scales);
  const converged = exact.converged && agree(problem, coefficients, exact.coefficients, 1e-6);
  if (converged) return { ...exact, coefficients, descent };
  return {
    ...exact,
    ...measures(rowLoss(coordinates, target, checkpoint).at(working)),
    coefficients,
    descent,
    converged,
  };
}

/** Whether each coefficient is right to the tolerance, or too small for its column to matter. */
function agree({ design, target }: Problem, found: Float64Array, exact: Float64Array, tolerance: number): boolean {
  const size = target.family.name === 'gaussian' ? Math.sqrt(dot(target.y, target.y) / target.y.length) : 1;
  return addScaled(found.slice(), exact, -1).every((error, column) => {
    const { values } = design.columns[column].block;
    return (
      Math.abs(error) <= tolerance * Math.abs(exact[column]) ||
      Math.abs(error) * (values ? largest(values) : 1) <= 1e-3 * tolerance * size
    );
  });
}

function fitNet({ design, target, alpha }: Problem, scales: Float64Array, checkpoint: Checkpoint): Fit {
  const share = lassoShare(penaltyOf(design.model));
  const penalty = netPenalty(alpha, share, scales, totalWeight(target));
  const coordinates = plainCoordinates(design, centreOf(target), penalty.hasFreeIntercept);
  const { working, converged, problem } = solveNet(
    quickLoss(coordinates, target, checkpoint),
    new Float64Array(scales.length),
    penalty,
    checkpoint,
  );
  const coefficients = toCoefficients(coordinates, working);
  const tied = share === 1 && converged ? [...new Set(interchangeableColumns(problem, working, checkpoint))] : [];
  const interchangeable = penalty.hasFreeIntercept && movesIntercept(design, tied, checkpoint) ? [0, ...tied] : tied;
  return {
    ...measures(rowLoss(coordinates, target, checkpoint).at(working)),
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
export function fittedValues({ target }: Problem, { rows }: Fit): Float64Array {
  const fitted = addScaled(target.y.slice(), rows().residuals, -1);
  return target.offset && target.family.name === 'gaussian' ? addScaled(fitted, target.offset) : fitted;
}
