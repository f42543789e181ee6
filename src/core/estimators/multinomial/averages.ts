import type { Average } from '../../inference/fit';
import { inLayer } from '../../linalg/block-matrix';
import { addScaled, concatenate, dot, product, range, sum } from '../../linalg/vector';

/** ∂p_c/∂η_l = p_c(δ − p_l), so a class's slope is p_c(d_c − Σ p_l d_l). */
export function averageChances(
  chances: Float64Array,
  count: number,
  shares: Float64Array,
  slopes?: Float64Array,
): Average[] {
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
