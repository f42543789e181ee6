import type { Checkpoint } from '../../base/checkpoint';
import { Absorption } from '../../design/absorbed/absorption';
import { assembleGram } from '../../linalg/assemble';
import { vectorColumn } from '../../linalg/block-matrix';
import { Cholesky } from '../../linalg/cholesky';
import { CrossProducts } from '../../linalg/cross-products';
import { maskGram } from '../../linalg/gram';
import { multiplyInto, transposeMultiply } from '../../linalg/multiply';
import { addScaled, combine, dot, largest, mean, product } from '../../linalg/vector';
import type { RowValues } from '../loss';
import type { Regression } from '../regression';
import { devianceUnit } from '../response';
import { leastNorm, type Solution } from '../solution';

const mostSteps = 200;

/** Newton's method on the coefficients and the absorbed levels together. Each step absorbs them anew, under its own weights. */
export function reweigh(
  { design, rank, response, alpha }: Regression,
  { absorbed }: Absorption,
  checkpoint: Checkpoint,
): { regression: Regression; solution: Solution } {
  const { likelihood, y, weights, offset = new Float64Array(y.length) } = response;
  const { kept } = rank.cholesky;
  const measure = (predictor: Float64Array): RowValues & { deviance: number } => {
    const scores = new Float64Array(y.length);
    return { predictor, scores, deviance: likelihood.measure(y, predictor, weights, scores) };
  };
  // The first step starts from means near the data, which no coefficients give, and takes all of the predictor as its target.
  const average = mean(y, weights);
  let point = measure(y.map((value) => likelihood.link.predictor((value + average) / 2)));
  let [matrix, previous] = [rank.matrix, Infinity];
  const working = new Float64Array(kept.length);

  for (let count = 0; ; count++) {
    const { predictor, scores } = point;
    const information = scores.map((score, row) => likelihood.information(predictor[row], score));
    const products = new CrossProducts(y.length, product(information, weights));
    const absorption = new Absorption(absorbed, products.weights);
    matrix = {
      ...matrix,
      columns: matrix.columns.map((column, at) =>
        kept[at] ? vectorColumn(absorption.residualOf(column.block.values as Float64Array, checkpoint)) : column,
      ),
    };
    const target = scores.map(
      (score, row) =>
        (information[row] > 0 ? score / information[row] : 0) + (count === 0 ? predictor[row] - offset[row] : 0),
    );
    const left = absorption.residualOf(target, checkpoint);
    const factorize = (under: CrossProducts): Cholesky =>
      new Cholesky(maskGram(assembleGram(matrix, under, checkpoint), kept), checkpoint);
    const cholesky = factorize(products);
    const step = cholesky.solve(transposeMultiply(matrix.columns, product(left, products.weights), kept));
    const own = multiplyInto(new Float64Array(y.length), matrix.columns, step);
    const moves = addScaled(addScaled(target, left, -1), own);

    const [gain, scale] = [dot(moves, moves, products.weights), point.deviance + devianceUnit(response)];
    // Rows that the fit separates go on moving while they gain nothing.
    const isDone =
      count > 0 &&
      (gain <= 1e-17 * scale || (gain <= 1e-12 * scale && gain > 0.05 * previous && largest(moves) > 0.01));
    let length = 1;
    let next = point;
    for (; !isDone && length > 1e-10; length /= 2) {
      next = measure(addScaled((count === 0 ? offset : predictor).slice(), moves, length));
      if (count === 0 || next.deviance <= point.deviance + 1e-11 * scale) break;
    }
    if (isDone || length <= 1e-10 || count === mostSteps) {
      const isEscaping = largest(own) > 0.01;
      const particular = combine(rank.recipes, addScaled(working, step, Number(isDone)));
      const last = point;
      return {
        regression: {
          design: { ...design, absorption },
          rank: { ...rank, matrix, cholesky: factorize(rank.products) },
          response,
          alpha,
        },
        solution: {
          coefficients: leastNorm(
            rank,
            particular,
            particular.map(() => 1),
            checkpoint,
          ),
          particular,
          deviance: last.deviance,
          rows: () => last,
          converged: isDone && !isEscaping && absorption.absorber().converged,
          information: { cholesky, products },
          escape: isEscaping ? { coefficients: combine(rank.recipes, step), predictor: moves } : undefined,
        },
      };
    }
    addScaled(working, step, length);
    [point, previous] = [next, gain];
  }
}
