import type { Checkpoint } from '../base/checkpoint';
import { memoize } from '../base/memoize';
import { assembleGram, crossWith } from '../linalg/assemble';
import type { Block } from '../linalg/block-matrix';
import { Cholesky } from '../linalg/cholesky';
import { maskGram } from '../linalg/gram';
import { addScaled, dot } from '../linalg/vector';
import type { Basis } from '../rank/rank';
import { basisCoordinates, toCoefficients } from './coordinates';
import { momentsOf, rowLoss } from './loss';
import type { Regression } from './regression';
import { centreOf, type Response, totalWeight } from './response';
import { restrictedFits } from './restriction';
import type { Solution } from './solution';
import { newton } from './steps/newton';
import { quasiNewton } from './steps/quasi-newton';

/** Unpenalised least squares on a basis, from the cached cross products wherever those leave enough digits. */
export function leastSquares(
  basis: Basis,
  response: Response,
  checkpoint: Checkpoint,
): { deviance: number; coefficients: Float64Array; cholesky: Cholesky } {
  const coordinates = basisCoordinates(basis, centreOf(response));
  const { gram, cross, total } = momentsOf(coordinates, response, checkpoint);
  const cholesky = response.weights ? new Cholesky(gram, checkpoint) : basis.cholesky;
  const working = cholesky.solve(cross);
  const deviance = total - dot(working, cross);
  if (deviance > 1e-3 * total) return { deviance, coefficients: toCoefficients(coordinates, working), cholesky };
  const refined = newton(rowLoss(coordinates, response, checkpoint), working, { cholesky }, checkpoint);
  return { deviance: refined.point.deviance, coefficients: toCoefficients(coordinates, refined.working), cholesky };
}

/** A model within an unpenalised fit: the columns that it lacks, and a basis of the rest. */
export interface Submodel {
  lacks: number[];
  basis: () => Basis;
}

/** Holding a coefficient at zero costs a solve. Past this much work, a factorisation of the rest is cheaper. */
const mostHoldingWork = 4e8;

/** Gives the least deviance of models within an unpenalised fit. That fit's curvature sets the start and the steps. */
export function submodelDeviances(
  regression: Regression,
  whole: Solution,
  dispersion: number,
  checkpoint: Checkpoint,
): (submodel: Submodel) => number {
  const { rank, response } = regression;
  const restricted = response.likelihood.isLeastSquares ? undefined : restrictedFits(regression, whole, checkpoint);
  const predictors = new Map<number, Block>();
  const predictorAbout = (shift: number): Block =>
    memoize(predictors, shift, () => {
      const { predictor } = whole.rows();
      return {
        size: 1,
        shift,
        values: response.offset ? addScaled(predictor.slice(), response.offset, -1) : predictor,
      };
    });
  // The gain that is left is estimated and subtracted, so the statistic is closer still. Past 1000 its p-value is about 0.
  const enough = (deviance: number): number => {
    const statistic = Math.max((deviance - whole.deviance) / dispersion, 1e-3);
    return (statistic > 1000 ? 1e-5 : 3e-7) * statistic * dispersion;
  };
  const { run, width } = rank.cholesky.gram;
  return ({ lacks, basis: findBasis }) => {
    if (lacks.length === 0) return whole.deviance;
    const canHold =
      lacks.length <= Math.min(256, mostHoldingWork / (width * (width + run.count))) &&
      lacks.every((column) => rank.estimable[column]);
    const held = canHold ? restricted?.(lacks, enough) : undefined;
    if (held) return held.point.deviance - held.gain;
    const basis = findBasis();
    if (response.likelihood.isLeastSquares) return leastSquares(basis, response, checkpoint).deviance;
    // With no column left, every class is as likely as any other.
    if (response.layers && basis.recipes.length === 0)
      return 2 * totalWeight(response) * Math.log(response.layers.length);
    const coordinates = basisCoordinates(basis, centreOf(response));
    const loss = rowLoss(coordinates, response, checkpoint);
    const products = restricted && !canHold && !response.layers ? whole.information?.products : undefined;
    if (products) {
      const cholesky = new Cholesky(
        maskGram(assembleGram(basis.matrix, products, checkpoint), basis.cholesky.kept),
        checkpoint,
      );
      const start = cholesky.solve(
        crossWith(basis.matrix.columns, predictorAbout(coordinates.centre), products, checkpoint),
      );
      const found = quasiNewton(loss, start, (slope) => cholesky.solve(slope), 1, enough);
      if (found) return found.point.deviance - found.gain;
    }
    return newton(loss, new Float64Array(basis.recipes.length), {}, checkpoint).point.deviance;
  };
}
