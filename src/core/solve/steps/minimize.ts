import type { Checkpoint } from '../../base/checkpoint';
import { largest } from '../../linalg/vector';
import type { Basis } from '../../rank/rank';
import type { Coordinates } from '../coordinates';
import { type Loss, momentsOf, quadraticLoss, rowLoss, type RowPoint } from '../loss';
import type { Ridge } from '../penalty';
import type { Response } from '../response';
import type { Optimum } from '../restriction';
import { preciseDeviance } from './moment-error';
import { newton, type NewtonResult } from './newton';
import { quasiNewton } from './quasi-newton';

/** Minimises the deviance, plus a ridge term if there is one, with as few passes over the rows as it can. It may go on from an `earlier` fit. */
export function minimize(
  coordinates: Coordinates,
  basis: Basis,
  response: Response,
  ridge: Ridge | undefined,
  checkpoint: Checkpoint,
  earlier?: Optimum,
): NewtonResult<RowPoint> & { isFromMoments?: boolean } {
  const loss = rowLoss(coordinates, response, checkpoint);
  const zero = new Float64Array(coordinates.recipes.length);
  const known = ridge || response.weights ? undefined : basis.cholesky;
  if (!loss.isQuadratic) {
    const start = earlier?.working ?? zero;
    const near =
      earlier && !ridge
        ? approach(loss, start, earlier.cholesky, 1, response)
        : known && approach(loss, start, known, stretchOf(response, coordinates.centre), response);
    return newton(loss, near?.working ?? start, { ridge, point: near?.point }, checkpoint);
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

/** How much less the curvature is at a constant predictor than the unweighted Gram matrix. */
function stretchOf({ likelihood: { family, link }, layers }: Response, centre: number): number {
  return layers?.length ?? family.variance(link.mean(centre)) / link.slope(centre) ** 2;
}

/** Gets near the minimum on a Gram matrix that is known already. Near separation it leaves the whole way to Newton's method. */
function approach(
  loss: Loss<RowPoint>,
  start: Float64Array,
  cholesky: Basis['cholesky'],
  stretch: number,
  { likelihood }: Response,
): { working: Float64Array; point: RowPoint } | undefined {
  // Well within the point where Newton's method stops, so that it needs one Gram matrix only.
  const found = quasiNewton(
    loss,
    start,
    (slope) => cholesky.solve(slope),
    stretch,
    (deviance) => 2e-18 * (deviance + loss.unit()),
  );
  return found && (likelihood.link.hasUnits ?? largest(found.point.rows().predictor) < 20) ? found : undefined;
}
