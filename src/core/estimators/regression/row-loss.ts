import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import { crossWith } from '../../linalg/assemble';
import { Cholesky } from '../../linalg/cholesky';
import { CrossProducts } from '../../linalg/cross-products';
import { chunkLengthFor } from '../../linalg/dense/arena';
import { Chunks, multiplyInto, transposeMultiply } from '../../linalg/multiply';
import { addScaled, extentOf, mean, minus, product } from '../../linalg/vector';
import { type Coordinates, gramUnder, weightedGram } from '../../solve/coordinates';
import { type Loss, type Moments, quadraticLoss } from '../../solve/loss';
import { motionOf } from './motion';
import type { RowPoint, RowValues } from './regression';
import { devianceUnit, isLeastSquares, type Response } from './response';

type Pass = RowValues & { deviance: number; score: Float64Array };

/** The deviance, computed from the rows. */
export function rowLoss(coordinates: Coordinates, response: Response, checkpoint: Checkpoint): Loss<RowPoint> {
  const { matrix, kept, centre } = coordinates;
  const { likelihood, y, weights, offset } = response;
  const isQuadratic = isLeastSquares(likelihood);
  const fixedGram = once(() => gramUnder(coordinates, response.products, checkpoint));
  const scratch = [0, 1].map(() => new Float64Array(chunkLengthFor(y.length)));

  /** A row's classes are measured together, so there are no chunks. */
  const passInLayers = (working: Float64Array): Pass => {
    checkpoint('Fitting');
    const predictor = multiplyInto(new Float64Array(y.length), matrix.columns, working);
    const scores = new Float64Array(y.length);
    const deviance = likelihood.measure(y, predictor, weights, scores);
    return { deviance, predictor, scores, score: transposeMultiply(matrix.columns, product(scores, weights), kept) };
  };

  /** One pass over the rows gives the deviance, and either the score or each row's values. */
  const pass = (working: Float64Array, keepsRows: boolean): Pass => {
    const masked = kept ? working.map((weight, column) => weight * kept[column]) : working;
    if (response.layers) return passInLayers(masked);
    const chunks = new Chunks(matrix.columns, y.length, masked, !keepsRows && (kept ?? true));
    const [predictor, scores] = [0, 1].map(() => new Float64Array(keepsRows ? y.length : 0));
    let deviance = 0;
    let count = 0;
    chunks.forEach((chunk, start) => {
      if (count++ % 64 === 0) checkpoint('Fitting');
      const at = (values: Float64Array, from = start): Float64Array => values.subarray(from, from + chunk.length);
      chunk.fill(isQuadratic ? 0 : centre);
      if (!isQuadratic && offset) addScaled(chunk, at(offset));
      chunks.addProduct();
      // Least squares takes the centre off the target, where it costs no digits.
      const observed = isQuadratic ? minus(at(y), centre, at(scratch[0], 0)) : at(y);
      const errors = keepsRows ? at(scores) : at(scratch[1], 0);
      deviance += likelihood.measure(observed, chunk, weights && at(weights), errors);
      if (keepsRows) return predictor.set(chunk, start);
      if (weights) product(errors, at(weights), chunk);
      else chunk.set(errors);
      chunks.addTotals();
    });
    return { deviance, predictor, scores, score: Number.isNaN(deviance) ? chunks.totals().fill(NaN) : chunks.totals() };
  };

  return {
    isQuadratic,
    unit: once(() => (isQuadratic ? 0 : devianceUnit(response))),
    inRange: () =>
      startsOf(coordinates, response, checkpoint).find((working) => Number.isFinite(pass(working, false).deviance)),
    at(working, deviance) {
      const totals = once(() => pass(working, false));
      const rows = response.layers ? totals : once(() => pass(working, true));
      const products = once(() =>
        isQuadratic ? response.products : new CrossProducts(y.length, curvatureWeights(response, rows())),
      );
      const point: RowPoint = {
        deviance: deviance ?? totals().deviance,
        rows,
        products,
        score: () => totals().score,
        curvature: isQuadratic ? fixedGram : once(() => gramUnder(coordinates, products(), checkpoint)),
        motion: isQuadratic ? undefined : (step) => motionOf(coordinates, response, point, step, checkpoint),
      };
      return point;
    },
  };
}

/**
 * Working weights to try where a constant predictor is not at hand or, with an offset, leaves the mean's range: the
 * least-squares fits of a predictor near the data, and of constants that make up for the offset's extremes.
 */
function startsOf(coordinates: Coordinates, response: Response, checkpoint: Checkpoint): Float64Array[] {
  const { matrix, kept, centre } = coordinates;
  const { likelihood, y, weights, offset = new Float64Array(y.length) } = response;
  const average = mean(y, weights);
  const level = likelihood.link.predictor(average);
  const { low, high } = extentOf(offset);
  const fit = (target: Float64Array, under?: Float64Array): Float64Array => {
    const cross = transposeMultiply(matrix.columns, product(minus(target, centre), under), kept);
    return new Cholesky(weightedGram(coordinates, under, checkpoint), checkpoint).solve(cross);
  };
  const near = y.map((value) => likelihood.link.predictor(0.9 * value + 0.1 * average));
  const information = curvatureWeights(response, { predictor: near, scores: near.map(() => NaN) });
  const target = addScaled(near, offset, -1);
  return [fit(target, information), fit(target), ...[high, low].map((extreme) => fit(y.map(() => level - extreme)))];
}

/** The weights of IRLS: each row's expected information. */
export function curvatureWeights({ likelihood, weights }: Response, { scores, predictor }: RowValues): Float64Array {
  const information = new Float64Array(scores.length);
  for (let i = 0; i < information.length; i++) information[i] = likelihood.information(predictor[i], scores[i]);
  return product(information, weights);
}

export function momentsOf(coordinates: Coordinates, { blocks, products }: Response, checkpoint: Checkpoint): Moments {
  const { matrix, kept, centre, gram } = coordinates;
  const target = centre === 0 ? blocks.plain : blocks.centred;
  const cross = crossWith(matrix.columns, target, products, checkpoint);
  return {
    gram: gram?.products === products ? gram.value : gramUnder(coordinates, products, checkpoint),
    cross: cross.map((value, column) => (kept && !kept[column] ? 0 : value)),
    total: products.get(target, target) as number,
  };
}

/** The cheapest form of the loss, for solvers that evaluate it many times. */
export function quickLoss(coordinates: Coordinates, response: Response, checkpoint: Checkpoint): Loss {
  return isLeastSquares(response.likelihood)
    ? quadraticLoss(momentsOf(coordinates, response, checkpoint))
    : rowLoss(coordinates, response, checkpoint);
}
