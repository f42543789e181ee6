import type { Checkpoint } from '../../base/checkpoint';
import { isRefusal, type Refusal, refuse } from '../../base/refusal';
import { Cholesky } from '../../linalg/cholesky';
import { dot, largest, transpose } from '../../linalg/vector';
import type { Basis } from '../../rank/rank';
import {
  basisCoordinates,
  type Coordinates,
  leastNorm,
  ridgeCoordinates,
  toCoefficients,
} from '../../solve/coordinates';
import { type Loss, quadraticLoss } from '../../solve/loss';
import { mostCancellation, preciseDeviance } from '../../solve/moment-error';
import { newton, type NewtonResult } from '../../solve/newton';
import { type Approach, quasiNewton } from '../../solve/quasi-newton';
import { ridgeIn } from '../../solve/ridge';
import { tolerances } from '../../solve/tolerances';
import { escapeAlong } from './motion';
import type { Regression, RowPoint, Shrinkage, Solution, Solved, Start } from './regression';
import { constantPredictor, type Response } from './response';
import { momentsOf, rowLoss } from './row-loss';
import { solveByDescent, solveNormalEquation } from './textbook-solvers';

/** Minimises the deviance, or that plus a ridge term, with the solver that the model names. */
export function solveSmooth(regression: Regression, start?: Start, shrinkage?: Shrinkage): Solved | Refusal {
  const { columns, model } = regression.design;
  const given = shrinkage ?? { strength: 0, scales: new Float64Array(columns.length).fill(1) };
  const solution = solveExactly(regression, given, start);
  if (isRefusal(solution)) return solution;
  const exact = { ...regression, solution };
  if (model.solver === 'auto') return exact;
  const found = (model.solver === 'gradient-descent' ? solveByDescent : solveNormalEquation)(exact, given);
  return isRefusal(found) ? found : { ...regression, solution: { ...found, method: model.solver.replace('-', ' ') } };
}

function solveExactly(regression: Regression, { strength, scales }: Shrinkage, start?: Start): Solution | Refusal {
  const { rank, response, checkpoint } = regression;
  const hasRidge = strength > 0;
  const centre = constantPredictor(response);
  const coordinates = hasRidge ? ridgeCoordinates(rank, centre, scales, checkpoint) : basisCoordinates(rank, centre);
  const addRidge = ridgeIn(coordinates, scales);
  const loss = addRidge(rowLoss(coordinates, response, checkpoint), strength);
  const known = hasRidge || response.weights ? undefined : rank.cholesky;
  const zero = new Float64Array(scales.length);

  /** With as few passes over the rows as it can. */
  const byMoments = (): Minimum => {
    const moments = momentsOf(coordinates, response, checkpoint);
    const { working, cholesky } = known
      ? { working: known.solve(moments.cross), cholesky: known }
      : newton(addRidge(quadraticLoss(moments), strength), zero, {}, checkpoint);
    const deviance = preciseDeviance(moments, cholesky, working, response.y.length);
    return deviance === undefined
      ? { ...newton(loss, working, { cholesky }, checkpoint), method: 'Cholesky, refined on the rows' }
      : { working, point: loss.at(working, deviance), cholesky, step: zero, outcome: 'converged', method: 'Cholesky' };
  };
  const bySteps = (): Minimum => {
    const first = start ?? (known && constantStart(coordinates, known, response));
    const near = first && !hasRidge ? approach(loss, first, response) : undefined;
    const found = newton(loss, (near ?? first)?.working ?? zero, { point: near?.point }, checkpoint);
    return { ...found, method: "Newton's method" };
  };
  const { working, point, cholesky, step, outcome, method } = loss.isQuadratic ? byMoments() : bySteps();

  const wanted = hasRidge ? coordinates.recipes.filter(({ indices }) => indices.length > 0).length : rank.rank;
  if (outcome !== 'diverging' && cholesky.rank < wanted && (hasRidge || loss.isQuadratic)) {
    const message =
      'The penalty or the weights leave too few digits to fit this design. Centre and rescale columns that are far from zero, leave the intercept unpenalised, or use less extreme weights.';
    return refuse('ill-conditioned', message);
  }
  const converged = outcome === 'converged';
  const coefficients = toCoefficients(coordinates, working);
  const coefficientRows = hasRidge ? () => transpose(coordinates.recipes) : rank.coefficientRows;
  const optimum = converged ? { coordinates, loss, working, cholesky, coefficients, coefficientRows } : undefined;
  const deviance = point.unpenalized ?? point.deviance;
  const fit = { deviance, rows: point.rows, coefficients, particular: coefficients, converged, method, optimum };
  if (hasRidge) return { ...fit, tied: new Set() };
  return {
    ...fit,
    coefficients: leastNorm(rank, coefficients, checkpoint, scales),
    information: { cholesky, products: point.products() },
    escape: converged ? undefined : escapeAlong(coordinates, response, step),
  };
}

/** Unpenalised least squares on a basis, from the cached cross products wherever those leave enough digits. */
export function fitByMoments(
  basis: Basis,
  response: Response,
  checkpoint: Checkpoint,
): Pick<Solution, 'deviance' | 'particular'> {
  const coordinates = basisCoordinates(basis, constantPredictor(response));
  const { gram, cross, total } = momentsOf(coordinates, response, checkpoint);
  const cholesky = response.weights ? new Cholesky(gram, checkpoint) : basis.cholesky;
  const working = cholesky.solve(cross);
  const deviance = total - dot(working, cross);
  if (deviance > total / mostCancellation) return { deviance, particular: toCoefficients(coordinates, working) };
  const refined = newton(rowLoss(coordinates, response, checkpoint), working, { cholesky }, checkpoint);
  return { deviance: refined.point.deviance, particular: toCoefficients(coordinates, refined.working) };
}

type Minimum = NewtonResult<RowPoint> & Pick<Solution, 'method'>;

/** At a constant predictor, the curvature is a multiple of the unweighted Gram matrix. */
function constantStart({ recipes, centre }: Coordinates, cholesky: Cholesky, { likelihood, layers }: Response): Start {
  const { family, link } = likelihood;
  const stretch = layers?.length ?? family.variance(link.mean(centre)) / link.slope(centre) ** 2;
  return { working: new Float64Array(recipes.length), cholesky, stretch };
}

/** A predictor beyond this is near separation. */
const farPredictor = 20;

/**
 * Steps on a Gram matrix that is known already, until next to nothing is left to gain. Near
 * separation it leaves the whole way to Newton's method.
 */
function approach(loss: Loss<RowPoint>, start: Start, { likelihood }: Response): Approach<RowPoint> | undefined {
  const enough = (deviance: number): number => tolerances.handOverGain * (deviance + loss.unit());
  const found = quasiNewton(loss, start.working, (slope) => start.cholesky.solve(slope), enough, start.stretch);
  const isSafe = found && (likelihood.link.hasUnits ?? largest(found.point.rows().predictor) < farPredictor);
  return isSafe ? found : undefined;
}
