import type { Checkpoint } from '../base/checkpoint';
import type { Columns } from '../design/columns/columns';
import { firstLayer, inEveryLayer } from '../design/columns/layers';
import { shiftColumns } from '../design/columns/shift';
import type { BlockMatrix } from '../linalg/block-matrix';
import type { CrossProducts } from '../linalg/cross-products';
import { orthonormalize } from '../linalg/dense/orthogonal';
import { type Gram, isInRun } from '../linalg/gram';
import { addSparse, combine, noEntries, type Sparse, unit } from '../linalg/vector';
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
  const directions = orthonormalize(
    rank.nullVectors.filter(isDense),
    scales.map((scale) => scale ** 2),
    checkpoint,
  );
  const recipes = [...rank.recipes];
  rank.dependent.filter(isDense).forEach((column, at) => (recipes[column] = directions[at]));
  for (const column of rank.dependent.filter((_, at) => isFree[at])) recipes[column] = noEntries;
  return { ...basisCoordinates(rank, centre), recipes };
}

/** Every design column, dependent or not, with numbers centred where that is possible. */
export function centredCoordinates(design: Columns, centre: number): Coordinates {
  if (design.columns[0].layer) return { ...inEveryLayer(design, shiftColumns(firstLayer(design))), centre: 0 };
  const { matrix, recipes, constant } = shiftColumns(design);
  return { matrix, recipes, constant, centre: constant ? centre : 0 };
}

/** The design columns themselves, as lasso needs. A free intercept absorbs the centring of plain numbers. */
export function plainCoordinates(design: Columns, centre: number, hasFreeIntercept: boolean): Coordinates {
  const { rowSet, columns } = design;
  if (columns[0].layer) {
    // Only the differences among free intercepts count, so the last is held at zero.
    const held = hasFreeIntercept ? columns.findLastIndex(({ piece }) => piece.term < 0) : -1;
    const kept = Uint8Array.from(columns, (_, column) => Number(column !== held));
    return { ...inEveryLayer(design, plainCoordinates(firstLayer(design), 0, hasFreeIntercept)), kept, centre: 0 };
  }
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
