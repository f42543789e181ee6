import type { Checkpoint } from '../base/checkpoint';
import { once } from '../base/memoize';
import { assembleGram, crossWith } from '../linalg/assemble';
import { CrossProducts } from '../linalg/cross-products';
import { runLengthFor } from '../linalg/dense/arena';
import { type Gram, maskGram, multiplyGram } from '../linalg/gram';
import { multiplyInto, Runs, transposeMultiply } from '../linalg/multiply';
import { addScaled, dot, minus, product } from '../linalg/vector';
import type { Coordinates } from './coordinates';
import { devianceUnit, type Response } from './response';
import { type Motion, motionOf } from './steps/motion';
import { startsOf } from './steps/starts';

/** The deviance at some working weights. */
export interface Point {
  deviance: number;
  /** Minus half the gradient: ZᵀW(y − μ). */
  score: () => Float64Array;
  /** Half the Hessian. */
  curvature: () => Gram;
  /** For a loss that is not quadratic. */
  motion?: (step: Float64Array) => Motion;
}

export interface RowValues {
  /** See `Kernel`. For least squares they are the residuals. */
  scores: Float64Array;
  /** The linear predictor; for least squares, less the centre and the offset. */
  predictor: Float64Array;
}

export interface RowPoint extends Point {
  /** Computed on first use: most points are never asked. */
  rows: () => RowValues;
  /** Cross products under the weights of the curvature. */
  products: () => CrossProducts;
}

export interface Loss<Result extends Point = Point> {
  isQuadratic: boolean;
  /** A deviance far below this is as good as none. */
  unit: () => number;
  /** Working weights that keep every mean in its range, for when the first ones do not. */
  inRange?: () => Float64Array | undefined;
  /** Given its deviance, a point puts off all other work until it is asked for. */
  at(working: Float64Array, deviance?: number): Result;
}

/** The deviance, computed from the rows. */
export function rowLoss(coordinates: Coordinates, response: Response, checkpoint: Checkpoint): Loss<RowPoint> {
  const { matrix, kept, centre } = coordinates;
  const { likelihood, weights, offset } = response;
  const isQuadratic = likelihood.isLeastSquares;
  const { y } = response;
  const gramUnder = (products: CrossProducts): Gram => maskGram(assembleGram(matrix, products, checkpoint), kept);
  const fixedGram = once(() => gramUnder(response.products));
  const scratch = [0, 1].map(() => new Float64Array(runLengthFor(y.length)));

  /** A row's classes are measured together, so there are no runs. */
  const passInLayers = (working: Float64Array): RowValues & { deviance: number; score: Float64Array } => {
    checkpoint('Fitting');
    const [predictor, scores] = [
      multiplyInto(new Float64Array(y.length), matrix.columns, working),
      new Float64Array(y.length),
    ];
    const deviance = likelihood.measure(y, predictor, weights, scores);
    return { deviance, predictor, scores, score: transposeMultiply(matrix.columns, product(scores, weights), kept) };
  };

  /** One pass over the rows gives the deviance, and either the score or each row's values. */
  const pass = (working: Float64Array, keepsRows: boolean): RowValues & { deviance: number; score: Float64Array } => {
    const masked = kept ? working.map((weight, column) => weight * kept[column]) : working;
    if (response.layers) return passInLayers(masked);
    const runs = new Runs(matrix.columns, y.length, masked, !keepsRows && (kept ?? true));
    const [predictor, scores] = [0, 1].map(() => new Float64Array(keepsRows ? y.length : 0));
    let [deviance, count] = [0, 0];
    runs.forEach((run, start) => {
      if (count++ % 64 === 0) checkpoint('Fitting');
      const at = (values: Float64Array, from = start): Float64Array => values.subarray(from, from + run.length);
      run.fill(isQuadratic ? 0 : centre);
      if (!isQuadratic && offset) addScaled(run, at(offset));
      runs.addProduct();
      // Least squares takes the centre off the target, where it costs no digits.
      const observed = isQuadratic ? minus(at(y), centre, at(scratch[0], 0)) : at(y);
      const errors = keepsRows ? at(scores) : at(scratch[1], 0);
      deviance += likelihood.measure(observed, run, weights && at(weights), errors);
      if (keepsRows) return predictor.set(run, start);
      if (weights) product(errors, at(weights), run);
      else run.set(errors);
      runs.addTotals();
    });
    return { deviance, predictor, scores, score: Number.isNaN(deviance) ? runs.totals().fill(NaN) : runs.totals() };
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

function curvatureWeights({ likelihood, weights }: Response, { scores, predictor }: RowValues): Float64Array {
  const information = new Float64Array(scores.length);
  for (let i = 0; i < information.length; i++) information[i] = likelihood.information(predictor[i], scores[i]);
  return product(information, weights);
}

/** All that least squares needs of the rows: ZᵀWZ, ZᵀWy and yᵀWy. */
export interface Moments {
  gram: Gram;
  cross: Float64Array;
  total: number;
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

/** The residual sum of squares, without a look at the rows. */
export function quadraticLoss({ gram, cross, total }: Moments): Loss {
  return {
    isQuadratic: true,
    unit: () => 0,
    at(working) {
      const score = addScaled(cross.slice(), multiplyGram(gram, working), -1);
      return { deviance: total - dot(working, cross) - dot(working, score), score: () => score, curvature: () => gram };
    },
  };
}

/** The cheapest form of the loss, for solvers that evaluate it many times. */
export function quickLoss(coordinates: Coordinates, response: Response, checkpoint: Checkpoint): Loss {
  return response.likelihood.isLeastSquares
    ? quadraticLoss(momentsOf(coordinates, response, checkpoint))
    : rowLoss(coordinates, response, checkpoint);
}

/** The loss at `start` or, if a mean is out of its range there, at some weights where none is. */
export function firstPoint<Result extends Point>(loss: Loss<Result>, start: Float64Array): [Float64Array, Result] {
  const point = loss.at(start);
  const other = Number.isFinite(point.deviance) ? undefined : loss.inRange?.();
  return other ? [other, loss.at(other)] : [start, point];
}
