import type { Checkpoint } from '../../base/checkpoint';
import { limits } from '../../base/limits';
import { once } from '../../base/memoize';
import { type Refusal, refuse } from '../../base/refusal';
import { formatCount, plural } from '../../base/wording';
import type { Columns } from '../../design/columns/columns';
import type { Shifted } from '../../design/columns/shift';
import { byLayer, layerCount } from '../../linalg/block-matrix';
import { Cholesky } from '../../linalg/cholesky';
import { moveSparse, noEntries, range, transpose } from '../../linalg/vector';
import { type Basis, basisOf, decideRank, type Rank } from '../../rank/rank';
import { gramUnder } from '../../solve/coordinates';
import type { Posed } from '../estimator';

// A model with a predictor for each class has the design's columns once for each, in a layer of its own.

/** The design with its columns once for each class but the reference, and the rank decision on those. */
export function inLayers({ design, rank, checkpoint }: Posed, classes: string[]): Posed | Refusal {
  const fitted = range(classes.length).filter((index) => index !== design.model.referenceClass);
  const width = fitted.length * design.columns.length;
  if (width > limits.denseColumns) {
    const message = `${plural(classes.length, 'class', 'classes')} of ${design.roles.target.atom.label} and ${plural(design.columns.length, 'column')} make ${plural(width, 'coefficient')}, over the limit of ${formatCount(limits.denseColumns)}. Remove a term, pool rare levels, or fit one class against the rest.`;
    return refuse('too-wide', message);
  }
  const columns = fitted.flatMap((index) => {
    const own = { layer: { index, count: classes.length }, class: classes[index] };
    return design.columns.map((column) => ({ ...column, ...own, name: `${own.class}: ${column.name}` }));
  });
  // No block is diagonal once the layers meet.
  const layered = { ...design, columns, eliminateAbove: Infinity };
  return { design: layered, rank: layeredRank(layered, rank, checkpoint), checkpoint };
}

/** One layer's columns, by themselves. Every layer has the same. */
export function firstLayer(design: Columns): Columns {
  return { ...design, columns: byLayer(design.columns)[0].columns };
}

/** Working columns that were made for one layer, in all of them. */
export function inEveryLayer({ columns }: Columns, one: Shifted): Shifted {
  const groups = byLayer(columns);
  return {
    matrix: {
      rowCount: one.matrix.rowCount * layerCount(columns),
      columns: groups.flatMap(({ layer }) => one.matrix.columns.map(({ block, cells }) => ({ block, cells, layer }))),
      run: one.matrix.run,
    },
    recipes: groups.flatMap(({ start }) => one.recipes.map((recipe) => moveSparse(recipe, start))),
  };
}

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
  const gram = gramUnder({ matrix, kept }, single.products, checkpoint);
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
