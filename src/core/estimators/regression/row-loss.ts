import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import { assembleGram, crossWith } from '../../linalg/assemble';
import { CrossProducts } from '../../linalg/cross-products';
import { chunkLengthFor } from '../../linalg/dense/arena';
import { maskGram, type Gram } from '../../linalg/gram';
import { multiplyInto, Chunks, transposeMultiply } from '../../linalg/multiply';
import { addScaled, minus, product } from '../../linalg/vector';
import type { Coordinates } from '../../solve/coordinates';
import { quadraticLoss, type Loss, type Moments } from '../../solve/loss';
import { motionOf } from './motion';
import { devianceUnit, isLeastSquares, type Response } from './response';
import type { RowPoint, RowValues } from './row-point';
import { startsOf } from './starts';

/** The deviance, computed from the rows. */
export function rowLoss(coordinates: Coordinates, response: Response, checkpoint: Checkpoint): Loss<RowPoint> {
  const { matrix, kept, centre } = coordinates;
  const { likelihood, weights, offset } = response;
  const isQuadratic = isLeastSquares(likelihood);
  const { y } = response;
  const gramUnder = (products: CrossProducts): Gram => maskGram(assembleGram(matrix, products, checkpoint), kept);
  const fixedGram = once(() => gramUnder(response.products));
  const scratch = [0, 1].map(() => new Float64Array(chunkLengthFor(y.length)));

  /** A row's classes are measured together, so there are no chunks. */
  const passInLayers = (working: Float64Array): RowValues & { deviance: number; score: Float64Array } => {
    checkpoint('Fitting');
    const predictor = multiplyInto(new Float64Array(y.length), matrix.columns, working);
    const scores = new Float64Array(y.length);
    const deviance = likelihood.measure(y, predictor, weights, scores);
    return { deviance, predictor, scores, score: transposeMultiply(matrix.columns, product(scores, weights), kept) };
  };

  /** One pass over the rows gives the deviance, and either the score or each row's values. */
  const pass = (working: Float64Array, keepsRows: boolean): RowValues & { deviance: number; score: Float64Array } => {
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
        curvature: isQuadratic ? fixedGram : once(() => gramUnder(products())),
        motion: isQuadratic ? undefined : (step) => motionOf(coordinates, response, point, step, checkpoint),
      };
      return point;
    },
  };
}

/** The weights of IRLS: each row's expected information. */
export function curvatureWeights({ likelihood, weights }: Response, { scores, predictor }: RowValues): Float64Array {
  const information = new Float64Array(scores.length);
  for (let i = 0; i < information.length; i++) information[i] = likelihood.information(predictor[i], scores[i]);
  return product(information, weights);
}

export function momentsOf(
  { matrix, kept, centre, gram }: Coordinates,
  { blocks, products }: Response,
  checkpoint: Checkpoint,
): Moments {
  const target = centre === 0 ? blocks.plain : blocks.centred;
  const cross = crossWith(matrix.columns, target, products, checkpoint).map((value, column) =>
    kept && !kept[column] ? 0 : value,
  );
  return {
    gram: gram?.products === products ? gram.value : maskGram(assembleGram(matrix, products, checkpoint), kept),
    cross,
    total: products.get(target, target) as number,
  };
}

/** The cheapest form of the loss, for solvers that evaluate it many times. */
export function quickLoss(coordinates: Coordinates, response: Response, checkpoint: Checkpoint): Loss {
  return isLeastSquares(response.likelihood)
    ? quadraticLoss(momentsOf(coordinates, response, checkpoint))
    : rowLoss(coordinates, response, checkpoint);
}
