import type { Checkpoint } from '../base/checkpoint';
import type { Columns } from '../design/columns';
import { shiftColumns } from '../design/shift';
import type { BlockMatrix } from '../linalg/block-matrix';
import type { CrossProducts } from '../linalg/cross-products';
import { orthonormalize } from '../linalg/dense/orthogonal';
import { isInRun, type Gram } from '../linalg/gram';
import { addSparse, combine, unit, type Sparse } from '../linalg/vector';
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
  const isDense = (_: unknown, at: number): boolean => !isInRun(rank.matrix.run, rank.dependent[at]);
  const directions = orthonormalize(
    rank.nullVectors.filter(isDense),
    scales.map((scale) => scale ** 2),
    checkpoint,
  );
  const recipes = [...rank.recipes];
  rank.dependent.filter(isDense).forEach((column, at) => (recipes[column] = directions[at]));
  return { ...basisCoordinates(rank, centre), recipes };
}

/** Every design column, dependent or not, with numbers centred where that is possible. */
export function centredCoordinates(design: Columns, centre: number): Coordinates {
  const { matrix, recipes, constant } = shiftColumns(design);
  return { matrix, recipes, constant, centre: constant ? centre : 0 };
}

/** The design columns themselves, as lasso needs. A free intercept absorbs the centring of plain numbers. */
export function plainCoordinates({ rowSet, columns }: Columns, centre: number, hasFreeIntercept: boolean): Coordinates {
  const centred = columns.map(({ block, cells }) => ({
    block: hasFreeIntercept && !block.codes ? rowSet.shift(block).shifted : block,
    cells,
  }));
  const recipes = centred.map(({ block: { shift } }, column) =>
    shift === 0 ? unit(column) : { indices: [column, 0], values: [1, -shift] },
  );
  const matrix = { rowCount: rowSet.rowCount, columns: centred, run: { start: 0, count: 0 } };
  return hasFreeIntercept ? { matrix, recipes, constant: unit(0), centre } : { matrix, recipes, centre: 0 };
}
