import { inLayer } from '../../linalg/block-matrix';
import { addScaled, concatenate, dot, product, range, sum } from '../../linalg/vector';
import type { Response } from '../../solve/response';

// Averages over rows of the mean and of its slope, each with its derivatives by the rows' predictors.

export interface Average {
  value: number;
  /** Its derivative by each row's predictor, and by that predictor's own slope. */
  byPredictor: Float64Array;
  bySlope?: Float64Array;
}

/**
 * One average or, where each class has a probability, one for each. With `slopes`, the predictor's derivative in each
 * row, it is the average derivative of the mean. The `shares` of the rows sum to 1.
 */
export function averageMeans(
  { likelihood, layers }: Response,
  predictor: Float64Array,
  shares: Float64Array,
  slopes?: Float64Array,
): Average[] {
  if (layers) return averageChances(likelihood.means(predictor), layers.length, shares, slopes);
  const { link } = likelihood;
  const [first, second] = [new Float64Array(shares.length), new Float64Array(shares.length)];
  for (let row = 0; row < shares.length; row++) {
    first[row] = shares[row] * link.slope(predictor[row]);
    second[row] = slopes ? shares[row] * link.bend(predictor[row]) * slopes[row] : link.mean(predictor[row]);
  }
  return [
    slopes
      ? { value: dot(first, slopes), byPredictor: second, bySlope: first }
      : { value: dot(second, shares), byPredictor: first },
  ];
}

/** ∂p_c/∂η_l = p_c(δ − p_l), so a class's slope is p_c(d_c − Σ p_l d_l). */
function averageChances(chances: Float64Array, count: number, shares: Float64Array, slopes?: Float64Array): Average[] {
  const layersOf = (values: Float64Array): Float64Array[] =>
    range(count).map((index) => inLayer(values, { index, count }));
  const byClass = layersOf(chances);
  const usual = slopes && layersOf(product(chances, slopes)).reduce((total, each) => addScaled(total, each));
  const leads = usual && layersOf(slopes).map((own) => addScaled(own.slice(), usual, -1));
  return byClass.map((own, index) => {
    const weighed = product(own, shares);
    const moves = byClass.map((other, at) =>
      weighed.map((weight, row) => weight * (Number(at === index) - other[row])),
    );
    if (!leads) return { value: sum(weighed), byPredictor: concatenate(moves) };
    const bends = moves.map((move, at) =>
      move.map((value, row) => value * leads[index][row] - weighed[row] * byClass[at][row] * leads[at][row]),
    );
    return { value: dot(weighed, leads[index]), byPredictor: concatenate(bends), bySlope: concatenate(moves) };
  });
}
