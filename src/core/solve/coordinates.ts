import type { Checkpoint } from '../base/checkpoint';
import { assembleGram } from '../linalg/assemble';
import type { BlockMatrix } from '../linalg/block-matrix';
import { CrossProducts } from '../linalg/cross-products';
import { orthonormalize, projectOff } from '../linalg/dense/orthogonal';
import { type Gram, isInRun, maskGram } from '../linalg/gram';
import { addSparse, combine, noEntries, product, type Sparse } from '../linalg/vector';
import type { Basis, Rank } from '../rank/rank';

/**
 * What a solver moves in. Working weights c give the predictor `centre + Zc` and the coefficients
 * `centre · constant + Σ cₖ recipeₖ`.
 */
export interface Coordinates {
  matrix: BlockMatrix;
  recipes: Sparse[];
  /** The columns of the matrix that count; the others are taken as zero. Absent if all do. */
  kept?: Uint8Array;
  constant?: Sparse;
  centre: number;
  /** The Gram matrix under some cross products, if it is already known. */
  gram?: { products: CrossProducts; value: Gram };
}

export function toCoefficients({ recipes, constant, centre }: Coordinates, working: Float64Array): Float64Array {
  const coefficients = combine(recipes, working);
  return constant ? addSparse(coefficients, constant, centre) : coefficients;
}

/** The independent columns of a basis. */
export function basisCoordinates(
  { matrix, recipes, cholesky, constant, products }: Basis,
  centre: number,
): Coordinates {
  const gram = cholesky.kept.includes(0) ? undefined : { products, value: cholesky.gram };
  return { matrix, recipes, kept: cholesky.kept, constant, centre: constant ? centre : 0, gram };
}

/**
 * The basis, with a null direction in the place of each dependent column. The data say exactly nothing about those,
 * so the penalty alone settles them, however small it is.
 */
export function ridgeCoordinates(
  rank: Rank,
  centre: number,
  scales: Float64Array,
  checkpoint: Checkpoint,
): Coordinates {
  // Nothing settles the sum of free intercepts, one for each class, so that direction is left out.
  const isFree = rank.nullVectors.map(({ indices }) => indices.every((column) => scales[column] === 0));
  const isDense = (_: unknown, at: number): boolean => !isFree[at] && !isInRun(rank.matrix.run, rank.dependent[at]);
  const directions = orthonormalize(rank.nullVectors.filter(isDense), product(scales, scales), checkpoint);
  const recipes = [...rank.recipes];
  rank.dependent.filter(isDense).forEach((column, at) => (recipes[column] = directions[at]));
  for (const column of rank.dependent.filter((_, at) => isFree[at])) recipes[column] = noEntries;
  return { ...basisCoordinates(rank, centre), recipes };
}

/** Among the coefficients that give the same fit, those with the least Σ (scale · θ)². */
export function leastNorm(
  { nullVectors }: Pick<Rank, 'nullVectors'>,
  coefficients: Float64Array,
  checkpoint: Checkpoint,
  scales: Float64Array = coefficients.map(() => 1),
): Float64Array {
  const metric = product(scales, scales);
  return projectOff(coefficients.slice(), orthonormalize(nullVectors, metric, checkpoint), metric);
}

type Counted = Pick<Coordinates, 'matrix' | 'kept'>;

/** ZᵀWZ, with zeros for the columns that do not count. */
export function gramUnder({ matrix, kept }: Counted, products: CrossProducts, checkpoint: Checkpoint): Gram {
  return maskGram(assembleGram(matrix, products, checkpoint), kept);
}

/** The same under weights whose cross products nothing else needs. */
export function weightedGram(columns: Counted, weights: Float64Array | undefined, checkpoint: Checkpoint): Gram {
  return gramUnder(columns, new CrossProducts(columns.matrix.rowCount, weights), checkpoint);
}
