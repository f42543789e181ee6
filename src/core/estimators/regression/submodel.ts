import type { Checkpoint } from '../../base/checkpoint';
import { memoize } from '../../base/memoize';
import type { Submodel } from '../../inference/term-tests';
import { assembleGram, crossWith } from '../../linalg/assemble';
import type { Block } from '../../linalg/block-matrix';
import { Cholesky } from '../../linalg/cholesky';
import { maskGram } from '../../linalg/gram';
import { addScaled, dot } from '../../linalg/vector';
import type { Basis } from '../../rank/rank';
import { basisCoordinates, toCoefficients } from '../../solve/coordinates';
import { mostCancellation } from '../../solve/moment-error';
import { newton } from '../../solve/newton';
import { quasiNewton } from '../../solve/quasi-newton';
import type { Regression, Solution } from './regression';
import { constantPredictor, isLeastSquares, totalWeight, type Response } from './response';
import { restrictedFits } from './restriction';
import { momentsOf, rowLoss } from './row-loss';

/** Unpenalised least squares on a basis, from the cached cross products wherever those leave enough digits. */
export function fitByMoments(
  basis: Basis,
  response: Response,
  checkpoint: Checkpoint,
): { deviance: number; coefficients: Float64Array; cholesky: Cholesky } {
  const coordinates = basisCoordinates(basis, constantPredictor(response));
  const { gram, cross, total } = momentsOf(coordinates, response, checkpoint);
  const cholesky = response.weights ? new Cholesky(gram, checkpoint) : basis.cholesky;
  const working = cholesky.solve(cross);
  const deviance = total - dot(working, cross);
  if (deviance > total / mostCancellation)
    return { deviance, coefficients: toCoefficients(coordinates, working), cholesky };
  const refined = newton(rowLoss(coordinates, response, checkpoint), working, { cholesky }, checkpoint);
  return { deviance: refined.point.deviance, coefficients: toCoefficients(coordinates, refined.working), cholesky };
}

/** Holding a coefficient at zero costs a solve. Past this much work, a factorisation of the rest is cheaper. */
const mostHoldingWork = 4e8;
/** A refit ends when this share of its test statistic is left to gain. Past 1000 the p-value is about 0 either way. */
const tightShare = 3e-7;
const looseShare = 1e-5;
/** A smaller statistic has a p-value of about 1, and needs no more digits than this one. */
const leastStatistic = 1e-3;

/** Gives the least deviance of models within an unpenalised fit. That fit's curvature sets the start and the steps. */
export function submodelDeviances(
  regression: Regression,
  whole: Solution,
  dispersion: number,
  checkpoint: Checkpoint,
): (submodel: Submodel) => number {
  const { rank, response } = regression;
  const restricted = isLeastSquares(response.likelihood) ? undefined : restrictedFits(regression, whole, checkpoint);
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
  // The gain that is left is estimated and subtracted, so the statistic is closer still.
  const enough = (deviance: number): number => {
    const statistic = Math.max((deviance - whole.deviance) / dispersion, leastStatistic);
    return (statistic > 1000 ? looseShare : tightShare) * statistic * dispersion;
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
    if (isLeastSquares(response.likelihood)) return fitByMoments(basis, response, checkpoint).deviance;
    // With no column left, every class is as likely as any other.
    if (response.layers && basis.recipes.length === 0)
      return 2 * totalWeight(response) * Math.log(response.layers.length);
    const coordinates = basisCoordinates(basis, constantPredictor(response));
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
