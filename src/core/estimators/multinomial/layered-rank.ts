import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import { isRefusal, type Refusal } from '../../base/refusal';
import type { Columns } from '../../design/columns/columns';
import type { Design } from '../../design/design';
import { assembleGram } from '../../linalg/assemble';
import { byLayer, layerCount } from '../../linalg/block-matrix';
import { Cholesky } from '../../linalg/cholesky';
import { maskGram } from '../../linalg/gram';
import { moveSparse, noEntries, range, transpose } from '../../linalg/vector';
import { basisOf, decideRank, type Basis, type Rank } from '../../rank/rank';
import { firstLayer, inEveryLayer, layerDesign } from './layers';

/**
 * The rank decision on one layer, for all. Where no class is the reference, the target has a dummy trap of its own:
 * adding the same to a coefficient in every class changes no probability, so the first layer depends on the others.
 */
function layeredRank(design: Columns, single: Rank, checkpoint: Checkpoint): Rank {
  const { matrix, recipes } = inEveryLayer(design, single);
  const starts = byLayer(design.columns).map(({ start }) => start);
  const trapped = starts.length === layerCount(design.columns) ? range(single.recipes.length) : [];
  const free = starts.slice(trapped.length ? 1 : 0);
  const kept = new Uint8Array(recipes.length);
  const estimable = new Uint8Array(recipes.length);
  for (const start of free) {
    kept.set(single.cholesky.kept, start);
    if (trapped.length === 0) estimable.set(single.estimable, start);
  }
  const gram = maskGram(assembleGram(matrix, single.products, checkpoint), kept);
  return {
    matrix,
    recipes,
    coefficientRows: once(() => transpose(recipes.map((recipe, column) => (kept[column] ? recipe : noEntries)))),
    cholesky: new Cholesky(gram, checkpoint, (column) => kept[column] === 1),
    products: single.products,
    rank: free.length * single.rank,
    dependent: [...trapped, ...free.flatMap((start) => single.dependent.map((column) => start + column))],
    nullVectors: [
      ...trapped.map((column) => ({ indices: starts.map((start) => start + column), values: starts.map(() => 1) })),
      ...free.flatMap((start) => single.nullVectors.map((vector) => moveSparse(vector, start))),
    ],
    estimable,
  };
}

/** A basis for the same columns of every layer, or for some columns of a design without layers. */
export function basisInLayers(design: Columns, isKept: (column: number) => boolean, checkpoint: Checkpoint): Basis {
  const part = { ...design, columns: design.columns.filter((_, column) => isKept(column)) };
  if (!part.columns.at(0)?.layer) return basisOf(design, isKept, checkpoint);
  return layeredRank(part, decideRank(firstLayer(part), checkpoint), checkpoint);
}

/** A design and its rank decision, with a layer for each class. */
export function inLayers(
  single: { design: Design; rank: Rank },
  classes: string[],
  checkpoint: Checkpoint,
): typeof single | Refusal {
  const design = layerDesign(single.design, classes);
  return isRefusal(design) ? design : { design, rank: layeredRank(design, single.rank, checkpoint) };
}
