import type { Checkpoint } from '../../base/checkpoint';
import { isRefusal, refuse, type Refusal } from '../../base/refusal';
import { autoSolverFix } from '../../design/common-fixes';
import { addScaled, dot, largest } from '../../linalg/vector';
import { basisCoordinates, leastNorm, ridgeCoordinates, toCoefficients } from '../../solve/coordinates';
import { descend } from '../../solve/descent';
import { ridgeTerms } from '../../solve/ridge';
import { tolerances } from '../../solve/tolerances';
import { normalEquation } from '../least-squares/normal-equation';
import { centredCoordinates } from './design-coordinates';
import { minimize } from './minimize';
import { escapeAlong } from './motion';
import type { Regression, Solution, Start } from './regression';
import { constantPredictor, isLeastSquares } from './response';
import { quickLoss, rowLoss } from './row-loss';

/** The term strength · Σ (scale · θ)² of a ridge objective. */
export interface Shrinkage {
  strength: number;
  scales: Float64Array;
}

/** Minimises the deviance, or that plus a ridge term, with the solver that the model names. */
export function solveSmooth(
  regression: Regression,
  shrinkage: Shrinkage | undefined,
  checkpoint: Checkpoint,
  start?: Start,
): Solution | Refusal {
  const { columns, model } = regression.design;
  const given = shrinkage ?? { strength: 0, scales: new Float64Array(columns.length).fill(1) };
  const exact = solveExactly(regression, given, checkpoint, start);
  if (isRefusal(exact) || model.solver === 'auto') return exact;
  const solveAgain = model.solver === 'gradient-descent' ? solveByDescent : solveNormalEquation;
  const found = solveAgain(regression, exact, given, checkpoint);
  return isRefusal(found) ? found : { ...found, method: model.solver.replace('-', ' ') };
}

function solveExactly(
  { rank, response }: Regression,
  { strength, scales }: Shrinkage,
  checkpoint: Checkpoint,
  start?: Start,
): Solution | Refusal {
  const centre = constantPredictor(response);
  const coordinates =
    strength > 0 ? ridgeCoordinates(rank, centre, scales, checkpoint) : basisCoordinates(rank, centre);
  const ridge = strength > 0 ? ridgeTerms(coordinates, scales)(strength) : undefined;
  const { working, point, cholesky, step, outcome, method } = minimize(
    coordinates,
    rank,
    response,
    ridge,
    checkpoint,
    start,
  );
  const wanted = ridge ? coordinates.recipes.filter(({ indices }) => indices.length > 0).length : rank.rank;
  if (outcome !== 'diverging' && cholesky.rank < wanted && (ridge || isLeastSquares(response.likelihood))) {
    const message =
      'The penalty or the weights leave too few digits to fit this design. Centre and rescale columns that are far from zero, leave the intercept unpenalised, or use less extreme weights.';
    return refuse('ill-conditioned', message);
  }
  const particular = toCoefficients(coordinates, working);
  const optimum = { coordinates, working, cholesky, ridge };
  const fit = {
    deviance: point.deviance,
    rows: point.rows,
    particular,
    converged: outcome === 'converged',
    method,
    optimum,
  };
  if (ridge) return { ...fit, coefficients: particular };
  return {
    ...fit,
    coefficients: leastNorm(rank, particular, scales, checkpoint),
    information: { cholesky, products: point.products() },
    escape: outcome === 'converged' ? undefined : escapeAlong(coordinates, response, step),
  };
}

/** A small gradient does not prove that descent has arrived, so the exact solution is the judge of that. */
function solveByDescent(
  regression: Regression,
  exact: Solution,
  { strength, scales }: Shrinkage,
  checkpoint: Checkpoint,
): Solution {
  const { design, rank, response } = regression;
  const coordinates = centredCoordinates(design, constantPredictor(response));
  const ridge = strength > 0 ? ridgeTerms(coordinates, scales)(strength) : undefined;
  const { working, ...descent } = descend(
    quickLoss(coordinates, response, checkpoint),
    scales.length,
    ridge,
    checkpoint,
  );
  const coefficients = leastNorm(rank, toCoefficients(coordinates, working), scales, checkpoint);
  const converged = exact.converged && agree(regression, coefficients, exact.coefficients, tolerances.descentAgreement);
  if (converged) return { ...exact, coefficients, descent };
  const { deviance, rows } = rowLoss(coordinates, response, checkpoint).at(working);
  return { ...exact, deviance, rows, coefficients, descent, converged };
}

function solveNormalEquation(
  regression: Regression,
  exact: Solution,
  { strength, scales }: Shrinkage,
  checkpoint: Checkpoint,
): Solution | Refusal {
  const strengths = scales.map((scale) => strength * scale ** 2);
  const coefficients = normalEquation(regression, strengths, checkpoint);
  if (isRefusal(coefficients)) return coefficients;
  if (coefficients && agree(regression, coefficients, exact.coefficients, tolerances.normalEquationAgreement))
    return { ...exact, coefficients };
  const message =
    'The normal equation loses most of its digits on this design, because its columns are nearly dependent or far from zero. Use the auto solver, which does not.';
  return refuse('ill-conditioned', message, { fixes: [autoSolverFix] });
}

/** Whether each coefficient is right to the tolerance, or too small for its column to matter. */
function agree({ design, response }: Regression, found: Float64Array, exact: Float64Array, tolerance: number): boolean {
  const size = isLeastSquares(response.likelihood) ? Math.sqrt(dot(response.y, response.y) / response.y.length) : 1;
  return addScaled(found.slice(), exact, -1).every((error, column) => {
    const { values } = design.columns[column].block;
    return (
      Math.abs(error) <= tolerance * Math.abs(exact[column]) ||
      Math.abs(error) * (values ? largest(values) : 1) <= (tolerance * size) / 1000
    );
  });
}
