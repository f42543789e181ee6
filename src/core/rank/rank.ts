import type { Checkpoint } from '../base/checkpoint';
import { memoize } from '../base/memoize';
import type { Columns } from '../design/columns';
import type { BlockMatrix } from '../linalg/block-matrix';
import type { Cholesky } from '../linalg/cholesky';
import type { CrossProducts } from '../linalg/cross-products';
import { noEntries, transpose, type Sparse } from '../linalg/vector';
import { factorize } from './factorize';
import { designRecipes, nullVector } from './null-vector';

/** Well-conditioned columns with the design's span, in which fits are computed. */
export interface Basis {
  matrix: BlockMatrix;
  /** Each working column as a combination of design columns. */
  recipes: Sparse[];
  /** Of the unweighted Gram matrix. Its `kept` marks the independent columns. */
  cholesky: Cholesky;
  /** The unweighted cross products that it came from. */
  products: CrossProducts;
  /** The combination of design columns that is 1 on every row, if the coding shows one. */
  constant?: Sparse;
}

/** The one rank decision: it serves the findings, the fit and the degrees of freedom. */
export interface Rank extends Basis {
  rank: number;
  /** The columns that depend on others. Leaving them out gives full rank and the same span. */
  dependent: number[];
  /** For each of them, weights on design columns that sum to zero. */
  nullVectors: Sparse[];
  /** 1 where no null vector involves the column, so that the data determine its coefficient. */
  estimable: Uint8Array;
}

export function decideRank(design: Columns, checkpoint: Checkpoint): Rank {
  const whole = factorize(design, checkpoint);
  const dependent = [...whole.relations.keys()].sort((a, b) => a - b);
  const nullVectors = dependent.map((column) => nullVector(design, whole, column, checkpoint));
  const estimable = new Uint8Array(design.columns.length).fill(1);
  for (const { indices } of nullVectors) for (const index of indices) estimable[index] = 0;
  const { matrix, cholesky, shifted } = whole;
  return {
    matrix,
    cholesky,
    recipes: designRecipes(whole),
    products: design.rowSet.products,
    constant: shifted.constant,
    rank: cholesky.rank,
    dependent,
    nullVectors,
    estimable,
  };
}

/** A basis for some of the design's columns, without the cost of tidy null vectors. */
export function basisOf(design: Columns, isKept: (column: number) => boolean, checkpoint: Checkpoint): Basis {
  const part = factorize({ ...design, columns: design.columns.filter((_, column) => isKept(column)) }, checkpoint);
  return {
    matrix: part.matrix,
    cholesky: part.cholesky,
    recipes: designRecipes(part),
    products: design.rowSet.products,
    constant: part.shifted.constant,
  };
}

const knownRows = new WeakMap<Basis, Sparse[]>();

/** Each coefficient as a combination of the independent working columns. */
export function coefficientRows(basis: Basis): Sparse[] {
  const { recipes, cholesky } = basis;
  return memoize(knownRows, basis, () =>
    transpose(recipes.map((recipe, column) => (cholesky.kept[column] ? recipe : noEntries))),
  );
}
