import type { Checkpoint } from '../base/checkpoint';
import { largest } from '../linalg/vector';
import type { Basis } from '../rank/rank';
import type { Coordinates } from './coordinates';
import { momentsOf, quadraticLoss, rowLoss, type Loss, type RowPoint } from './loss';
import { preciseDeviance } from './moment-error';
import { newton, type NewtonResult } from './newton';
import type { Ridge } from './penalty';
import { quasiNewton } from './quasi-newton';
import type { Response } from './response';

/** Minimises the deviance, plus a ridge term if there is one, with as few passes over the rows as it can. */
export function minimize(
  coordinates: Coordinates,
  basis: Basis,
  response: Response,
  ridge: Ridge | undefined,
  checkpoint: Checkpoint,
): NewtonResult<RowPoint> & { isFromMoments?: boolean } {
  const loss = rowLoss(coordinates, response, checkpoint);
  const zero = new Float64Array(coordinates.recipes.length);
  const known = ridge || response.weights ? undefined : basis.cholesky;
  if (!loss.isQuadratic) {
    const near = known && approach(loss, zero, known, coordinates.centre, response);
    return newton(loss, near?.working ?? zero, { ridge, point: near?.point }, checkpoint);
  }
  const moments = momentsOf(coordinates, response, checkpoint);
  const { working, cholesky } = known
    ? { working: known.solve(moments.cross), cholesky: known }
    : newton(quadraticLoss(moments), zero, { ridge }, checkpoint);
  const deviance = preciseDeviance(moments, cholesky, working, response.y.length);
  if (deviance === undefined) return newton(loss, working, { ridge, cholesky }, checkpoint);
  const point = loss.at(working, deviance);
  return { working, point, cholesky, step: zero, gain: 0, outcome: 'converged', isFromMoments: true };
}

/** Gets near the minimum on the unweighted Gram matrix alone. Near separation it leaves the whole way to Newton's method. */
function approach(
  loss: Loss<RowPoint>,
  start: Float64Array,
  cholesky: Basis['cholesky'],
  centre: number,
  { likelihood }: Response,
): { working: Float64Array; point: RowPoint } | undefined {
  const stretch = likelihood.family.variance(likelihood.link.mean(centre)) / likelihood.link.slope(centre) ** 2;
  // Well within the point where Newton's method stops, so that it needs one Gram matrix only.
  const found = quasiNewton(
    loss,
    start,
    (slope) => cholesky.solve(slope),
    stretch,
    (deviance) => 2e-18 * (deviance + 1),
  );
  return found && largest(found.point.rows().predictor) < 20 ? found : undefined;
}
