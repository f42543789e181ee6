import { transposeMultiply } from '../linalg/block-matrix';
import { Cholesky } from '../linalg/cholesky';
import { assembleGram, maskGram } from '../linalg/gram';
import { addScaled, dot, minus, product } from '../linalg/vector';
import type { Checkpoint } from '../model/checkpoint';
import type { Basis } from '../rank/rank';
import { basisCoordinates, toCoefficients } from './coordinates';
import type { Fit } from './fit';
import { momentsOf, rowLoss } from './loss';
import { newton } from './newton';
import { centreOf, type Response } from './response';

/** Unpenalised least squares on a basis, from the cached cross products wherever those leave enough digits. */
export function leastSquares(
  basis: Basis,
  response: Response,
  checkpoint: Checkpoint,
): { deviance: number; coefficients: Float64Array } {
  const coordinates = basisCoordinates(basis, centreOf(response));
  const { gram, cross, total } = momentsOf(coordinates, response, checkpoint);
  const factor = response.weights ? new Cholesky(gram, checkpoint) : basis.factor;
  const working = factor.solve(cross);
  const deviance = total - dot(working, cross);
  if (deviance > 1e-3 * total) return { deviance, coefficients: toCoefficients(coordinates, working) };
  const refined = newton(rowLoss(coordinates, response, checkpoint), working, { factor }, checkpoint);
  return { deviance: refined.point.deviance, coefficients: toCoefficients(coordinates, refined.working) };
}

/** The least deviance of a model within an unpenalised fit. That fit's curvature gives the start and the first steps. */
export function submodelDeviance(basis: Basis, response: Response, whole: Fit, checkpoint: Checkpoint): number {
  if (response.family.name === 'gaussian') return leastSquares(basis, response, checkpoint).deviance;
  const coordinates = basisCoordinates(basis, centreOf(response));
  const loss = rowLoss(coordinates, response, checkpoint);
  const products = whole.converged ? whole.information?.products : undefined;
  if (!products) return newton(loss, new Float64Array(basis.recipes.length), {}, checkpoint).point.deviance;
  const factor = new Cholesky(
    maskGram(assembleGram(basis.matrix, products, checkpoint), basis.factor.kept),
    checkpoint,
  );
  const wanted = minus(whole.predictor, coordinates.centre);
  if (response.offset) addScaled(wanted, response.offset, -1);
  const start = factor.solve(transposeMultiply(basis.matrix.columns, product(wanted, products.weights)));
  const enough = (deviance: number): number => 1e-7 * Math.max(deviance - whole.deviance, 1e-3);
  const { point, gain } = newton(loss, start, { factor, enough }, checkpoint);
  return point.deviance - gain;
}
