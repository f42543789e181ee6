import type { Checkpoint } from '../../base/checkpoint';
import type { Cholesky } from '../../linalg/cholesky';
import { largest } from '../../linalg/vector';
import type { Basis } from '../../rank/rank';
import { basisCoordinates, type Coordinates } from '../coordinates';
import { type Loss, momentsOf, quadraticLoss, rowLoss, type RowPoint } from '../loss';
import type { Ridge } from '../penalty';
import { centreOf, type Response } from '../response';
import { preciseDeviance } from './moment-error';
import { newton, type NewtonResult } from './newton';
import { quasiNewton } from './quasi-newton';

/** Where to go on from. `cholesky` solves for a step there, or for one that is too short by the factor `stretch`. */
export interface Start {
  working: Float64Array;
  cholesky: Cholesky;
  stretch?: number;
}

/** Minimises the deviance, plus a ridge term if there is one, with as few passes over the rows as it can. It may go on from an `earlier` fit. */
export function minimize(
  coordinates: Coordinates,
  basis: Basis,
  response: Response,
  ridge: Ridge | undefined,
  checkpoint: Checkpoint,
  earlier?: Start,
): NewtonResult<RowPoint> & { isFromMoments?: boolean } {
  const loss = rowLoss(coordinates, response, checkpoint);
  const zero = new Float64Array(coordinates.recipes.length);
  const known = ridge || response.weights ? undefined : basis.cholesky;
  if (!loss.isQuadratic) {
    const start = earlier ?? (known && firstStart(coordinates, known, response));
    // Well within the point where Newton's method stops, so that it needs one Gram matrix only.
    const near = start && !ridge ? approach(loss, start, 2e-18, response) : undefined;
    return newton(loss, (near ?? start)?.working ?? zero, { ridge, point: near?.point }, checkpoint);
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

/** Gets near the minimum of an unpenalised deviance without a new Gram matrix, where that can be done. */
export function roughMinimum(
  basis: Basis,
  response: Response,
  checkpoint: Checkpoint,
  earlier?: Start,
): (Start & { point: RowPoint }) | undefined {
  if (response.weights) return undefined;
  const coordinates = basisCoordinates(basis, centreOf(response));
  const first = firstStart(coordinates, basis.cholesky, response);
  const start = { ...first, working: (earlier ?? first).working };
  const near = approach(rowLoss(coordinates, response, checkpoint), start, 1e-9, response);
  return near && { ...start, ...near };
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
 * Steps on a Gram matrix that is known already, until less than this `share` of the deviance is left to gain. Near
 * separation it leaves the whole way to Newton's method.
 */
function approach(
  loss: Loss<RowPoint>,
  { working, cholesky, stretch = 1 }: Start,
  share: number,
  { likelihood }: Response,
): { working: Float64Array; point: RowPoint } | undefined {
  const found = quasiNewton(
    loss,
    working,
    (slope) => cholesky.solve(slope),
    stretch,
    (deviance) => share * (deviance + loss.unit()),
  );
  return found && (likelihood.link.hasUnits ?? largest(found.point.rows().predictor) < 20) ? found : undefined;
}
