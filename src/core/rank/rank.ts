import type { Checkpoint } from '../base/checkpoint';
import { once } from '../base/memoize';
import type { Columns } from '../design/columns/columns';
import type { Block, BlockMatrix } from '../linalg/block-matrix';
import type { Cholesky } from '../linalg/cholesky';
import type { CrossProducts } from '../linalg/cross-products';
import { multiplyInto, transposeMultiply } from '../linalg/multiply';
import { noEntries, transpose, type Sparse } from '../linalg/vector';
import { factorize, type Factorization } from './factorize';
import { designRecipes, nullVector } from './null-vector';

/** Well-conditioned columns with the design's span, in which fits are computed. */
export interface Basis {
  matrix: BlockMatrix;
  /** Each working column as a combination of design columns. */
  recipes: Sparse[];
  /** Each coefficient as a combination of the independent working columns. */
  coefficientRows: () => Sparse[];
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

/** The cross products of the blocks `alongside` are taken in the same pass over the rows, for whoever needs them next. */
export function decideRank(design: Columns, checkpoint: Checkpoint, alongside: Block[] = []): Rank {
  const whole = factorize(design, checkpoint, alongside);
  const dependent = [...whole.relations.keys()].sort((a, b) => a - b);
  const nullVectors = dependent.map((column) => nullVector(design, whole, column, checkpoint));
  const estimable = new Uint8Array(design.columns.length).fill(1);
  for (const { indices } of nullVectors) for (const index of indices) estimable[index] = 0;
  return { ...toBasis(design, whole), rank: whole.cholesky.rank, dependent, nullVectors, estimable };
}

/** A basis for some of the design's columns, without the cost of tidy null vectors. */
export function basisOf(design: Columns, isKept: (column: number) => boolean, checkpoint: Checkpoint): Basis {
  const part = { ...design, columns: design.columns.filter((_, column) => isKept(column)) };
  return toBasis(design, factorize(part, checkpoint));
}

function toBasis({ rowSet: { products } }: Columns, factorization: Factorization): Basis {
  const { matrix, cholesky, shifted } = factorization;
  const recipes = designRecipes(factorization);
  const coefficientRows = once(() =>
    transpose(recipes.map((recipe, column) => (cholesky.kept[column] ? recipe : noEntries))),
  );
  return { matrix, cholesky, recipes, coefficientRows, products, constant: shifted.constant };
}

/** What is left of some values after their least-squares fit on a basis, in place. The second pass refines it. */
export function residualOn({ matrix, cholesky }: Basis, values: Float64Array): Float64Array {
  for (let pass = 0; pass < 2; pass++)
    multiplyInto(values, matrix.columns, cholesky.solve(transposeMultiply(matrix.columns, values)), -1);
  return values;
}
