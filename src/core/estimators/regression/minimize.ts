import type { Checkpoint } from '../../base/checkpoint';
import type { Cholesky } from '../../linalg/cholesky';
import { largest } from '../../linalg/vector';
import type { Basis } from '../../rank/rank';
import type { Coordinates } from '../../solve/coordinates';
import { quadraticLoss, type Loss } from '../../solve/loss';
import { preciseDeviance } from '../../solve/moment-error';
import { newton, type NewtonResult } from '../../solve/newton';
import { quasiNewton } from '../../solve/quasi-newton';
import type { Ridge } from '../../solve/ridge';
import { tolerances } from '../../solve/tolerances';
import type { Start } from './regression';
import type { Response } from './response';
import { momentsOf, rowLoss } from './row-loss';
import type { RowPoint } from './row-point';

/** Minimises the deviance, plus a ridge term if there is one, with as few passes over the rows as it can. It may go on from an `earlier` fit. */
export function minimize(
  coordinates: Coordinates,
  basis: Basis,
  response: Response,
  ridge: Ridge | undefined,
  checkpoint: Checkpoint,
  earlier?: Start,
): NewtonResult<RowPoint> & { method: string } {
  const loss = rowLoss(coordinates, response, checkpoint);
  const zero = new Float64Array(coordinates.recipes.length);
  const known = ridge || response.weights ? undefined : basis.cholesky;
  if (!loss.isQuadratic) {
    const start = earlier ?? (known && firstStart(coordinates, known, response));

    const near = start && !ridge ? approach(loss, start, response) : undefined;
    return {
      ...newton(loss, (near ?? start)?.working ?? zero, { ridge, point: near?.point }, checkpoint),
      method: "Newton's method",
    };
  }
  const moments = momentsOf(coordinates, response, checkpoint);
  const { working, cholesky } = known
    ? { working: known.solve(moments.cross), cholesky: known }
    : newton(quadraticLoss(moments), zero, { ridge }, checkpoint);
  const deviance = preciseDeviance(moments, cholesky, working, response.y.length);
  if (deviance === undefined)
    return { ...newton(loss, working, { ridge, cholesky }, checkpoint), method: 'Cholesky, refined on the rows' };
  const point = loss.at(working, deviance);
  return { working, point, cholesky, step: zero, gain: 0, outcome: 'converged', method: 'Cholesky' };
}

/** At a constant predictor, the curvature is a multiple of the unweighted Gram matrix. */
function firstStart(
  { recipes, centre }: Coordinates,
  cholesky: Cholesky,
  { likelihood: { family, link }, layers }: Response,
): Start {
  const stretch = layers?.length ?? family.variance(link.mean(centre)) / link.slope(centre) ** 2;
  return { working: new Float64Array(recipes.length), cholesky, stretch };
}

/**
 * Steps on a Gram matrix that is known already, until next to nothing is left to gain. Near
 * separation it leaves the whole way to Newton's method.
 */
function approach(
  loss: Loss<RowPoint>,
  { working, cholesky, stretch = 1 }: Start,
  { likelihood }: Response,
): { working: Float64Array; point: RowPoint } | undefined {
  const found = quasiNewton(
    loss,
    working,
    (slope) => cholesky.solve(slope),
    stretch,
    (deviance) => tolerances.handOverGain * (deviance + loss.unit()),
  );
  return found && (likelihood.link.hasUnits ?? largest(found.point.rows().predictor) < 20) ? found : undefined;
}
