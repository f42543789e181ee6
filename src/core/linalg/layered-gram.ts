import { once } from '../base/memoize';
import { type BlockMatrix, byLayer, inLayer, layerCount, noRun } from './block-matrix';
import { CrossProducts } from './cross-products';
import { emptyGram, type Gram } from './gram';
import { addScaled, range } from './vector';

/**
 * The Gram matrix of layers that have the same columns, after each row is centred across its layers, since only their
 * differences count. Layers a and b meet under the weights Wₐ(δ − W_b / ΣW).
 */
export function layeredGram(
  { columns, rowCount }: BlockMatrix,
  products: CrossProducts,
  gramOf: (matrix: BlockMatrix, products: CrossProducts) => Gram,
): Gram {
  const groups = byLayer(columns);
  const count = layerCount(columns);
  const run = noRun;
  const single = { rowCount: rowCount / count, columns: groups[0].columns, run };
  const width = single.columns.length;
  const { weights } = products;
  const layers = weights && range(count).map((index) => inLayer(weights, { index, count }));
  const sumOf = (some: Float64Array[]): Float64Array =>
    some.reduce((total, each) => addScaled(total, each), new Float64Array(single.rowCount));
  const totals = layers && sumOf(layers);
  const plain = once(() => gramOf(single, products));

  const between = (a: number, b: number): Float64Array => {
    if (!layers || !totals) return plain().dense.map((value) => value * (Number(a === b) - 1 / count));
    // The other layers are added up, since a difference from the total would lose the digits of a near certainty.
    const own = layers[a];
    const other = a === b ? sumOf(layers.toSpliced(a, 1)) : layers[b];
    const pair = new Float64Array(single.rowCount);
    for (let row = 0; row < pair.length; row++) pair[row] = own[row] && (own[row] * other[row]) / totals[row];
    const { dense } = gramOf(single, new CrossProducts(pair.length, pair));
    return a === b ? dense : dense.map((value) => -value);
  };

  const gram = emptyGram(columns.length, run);
  groups.forEach((first, at) => {
    for (const second of groups.slice(0, at + 1)) {
      const block = between(first.layer.index, second.layer.index);
      for (let i = 0; i < width; i++) {
        const row = block.subarray(i * width, (i + 1) * width);
        gram.dense.set(row, (first.start + i) * gram.width + second.start);
        gram.dense.set(row, (second.start + i) * gram.width + first.start);
      }
    }
  });
  return gram;
}
