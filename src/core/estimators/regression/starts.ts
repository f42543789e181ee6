import type { Checkpoint } from '../../base/checkpoint';
import { assembleGram } from '../../linalg/assemble';
import { Cholesky } from '../../linalg/cholesky';
import { CrossProducts } from '../../linalg/cross-products';
import { maskGram } from '../../linalg/gram';
import { transposeMultiply } from '../../linalg/multiply';
import { addScaled, extentOf, mean, minus, product } from '../../linalg/vector';
import type { Coordinates } from '../../solve/coordinates';
import type { Response } from './response';

/**
 * Working weights to try where a constant predictor is not at hand or, with an offset, leaves the mean's range: the
 * least-squares fits of a predictor near the data, and of constants that make up for the offset's extremes.
 */
export function startsOf(
  { matrix, kept, centre }: Coordinates,
  response: Response,
  checkpoint: Checkpoint,
): Float64Array[] {
  const { likelihood, y, weights, offset = new Float64Array(y.length) } = response;
  const average = mean(y, weights);
  const level = likelihood.link.predictor(average);
  const { low, high } = extentOf(offset);
  const fit = (target: Float64Array, under?: Float64Array): Float64Array => {
    const gram = maskGram(assembleGram(matrix, new CrossProducts(y.length, under), checkpoint), kept);
    return new Cholesky(gram, checkpoint).solve(
      transposeMultiply(matrix.columns, product(minus(target, centre), under), kept),
    );
  };
  const near = y.map((value) => likelihood.link.predictor(0.9 * value + 0.1 * average));
  const information = product(
    near.map((predictor) => likelihood.information(predictor, NaN)),
    weights,
  );
  const target = addScaled(near, offset, -1);
  return [fit(target, information), fit(target), ...[high, low].map((extreme) => fit(y.map(() => level - extreme)))];
}
