import type { Checkpoint } from '../base/checkpoint';
import type { Columns } from '../design/columns/columns';
import { addSparse, combine, type Sparse, toSparse, transpose } from '../linalg/vector';
import { type Factorization, factorize, type Relation } from './factorize';

/** Each working column as a combination of design columns. */
export function designRecipes({ shifted, standIns }: Factorization): Sparse[] {
  return standIns.map((standIn, column) =>
    standIn.indices.length === 1 ? shifted.recipes[column] : unshift(shifted.recipes, standIn),
  );
}

function unshift(recipes: Sparse[], weights: Sparse): Sparse {
  return toSparse(combine(recipes, addSparse(new Float64Array(recipes.length), weights)));
}

/**
 * A dependent column's relation in design columns, refitted on its own columns so that every other weight is exactly
 * zero. Estimability is read from that support.
 */
export function nullVector(design: Columns, whole: Factorization, column: number, checkpoint: Checkpoint): Sparse {
  const { weights, allowed } = whole.relations.get(column) as Relation;
  if (allowed === 0 && weights.indices.every((index) => !design.columns[index].block.values)) return weights;
  const rough = unshift(whole.shifted.recipes, weights);
  const refit = (support: number[]): Refit | undefined => refitOn(design, support, column, checkpoint);

  let best: Refit | undefined;
  let tried = -1;
  for (const margin of [1e6, 1e3, 1]) {
    const large = weights.indices.filter(
      (index, at) => Math.abs(weights.values[at]) * whole.lengths[index] > margin * allowed,
    );
    // With as many columns as rows, any column fits, and there is nothing to learn.
    if (large.length >= design.rowSet.rowCount) break;
    if (large.length === tried) continue;
    tried = large.length;
    best = refit([...new Set([column, ...large].flatMap((index) => whole.shifted.recipes[index].indices))]);
    if (best) break;
  }
  while (best && best.certain.length < best.vector.indices.length) {
    const smaller = refit(best.certain);
    if (!smaller) break;
    best = smaller;
  }
  return best?.vector ?? rough;
}

interface Refit {
  vector: Sparse;
  /** The columns whose weight is larger than rounding noise could make it. */
  certain: number[];
}

function refitOn(design: Columns, support: number[], column: number, checkpoint: Checkpoint): Refit | undefined {
  const order = [...support.filter((index) => index !== column).sort((a, b) => a - b), column];
  const last = order.length - 1;
  const part = factorize({ ...design, columns: order.map((index) => design.columns[index]), judged: last }, checkpoint);
  const relation = part.relations.get(last);
  if (!relation) return undefined;
  const { indices, values } = unshift(part.shifted.recipes, relation.weights);
  // Undoing a shift can add a huge multiple of another null vector, which would drown this one's digits.
  if (indices.some((index) => index !== last && part.relations.has(index))) {
    const independent = order.filter((_, index) => !part.relations.has(index));
    const alone = refitOn(design, independent, column, checkpoint);
    if (alone) return alone;
  }
  const rows = transpose(designRecipes(part));
  const isCertain = (index: number, at: number): boolean =>
    index === last || Math.abs(values[at]) > 4 * relation.noise * Math.sqrt(part.cholesky.inverseForm(rows[index]));
  return {
    vector: { indices: indices.map((index) => order[index]), values },
    certain: indices.filter(isCertain).map((index) => order[index]),
  };
}
