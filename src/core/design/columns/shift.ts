import { neverCancel, type Checkpoint } from '../../base/checkpoint';
import { indicesBy } from '../../base/memoize';
import { type Block, type BlockMatrix, type DiagonalRun, noRun } from '../../linalg/block-matrix';
import { joinSparse, largest, unit, type Sparse } from '../../linalg/vector';
import type { Columns, DesignColumn } from './columns';

/** The design with its numeric columns shifted by their means, wherever that leaves the span as it is. */
export interface Shifted {
  matrix: BlockMatrix;
  /** Each shifted column as a combination of the design's columns. */
  recipes: Sparse[];
  /** The combination of design columns that is 1 on every row, if the coding shows one. */
  constant?: Sparse;
  /** Under a projection: each column's length before it, and the size that its error is relative to. */
  before?: { lengths: Float64Array; sizes: Float64Array };
}

/** Shifting x in `a[q]:x` subtracts a multiple of the indicator of q, so that indicator must be in the span. */
export function shiftColumns(
  { rowSet, columns, eliminateAbove, judged, projection }: Columns,
  checkpoint: Checkpoint = neverCancel,
): Shifted {
  const recipes = columns.map((_, index) => unit(index));
  if (projection) {
    const within = columns.map((column) => projection.columnOf(column, checkpoint));
    const matrix = { rowCount: rowSet.rowCount, columns: within.map(({ column }) => column), run: noRun };
    const lengths = Float64Array.from(within, ({ length }) => length);
    const sizes = lengths.map(
      (length, at) => (projection.tolerance / Number.EPSILON) * length + within[at].wholeLength,
    );
    return { matrix, recipes, before: { lengths, sizes } };
  }
  const indicators = indicesBy(columns, ({ block }) => (block.values ? undefined : block));
  const pieces = indicesBy(columns, ({ block, piece }) => block.values && piece);
  const isSingle = (index: number): boolean => columns[index].cells.indices.length === 1;
  const complete = [...indicators].find(
    ([block, members]) => members.length === block.size && members.every(isSingle),
  )?.[1];
  const constant = complete && { indices: complete, values: complete.map(() => 1) };

  const run = findRun(indicators, columns, eliminateAbove, judged);
  const matrix: BlockMatrix = { rowCount: rowSet.rowCount, columns: [...columns], run };
  for (const [{ factors }, members] of pieces) {
    const block = rowSet.block(factors, []);
    const twins = indicators.get(block) ?? [];
    const byCells = new Map(twins.map((twin) => [columns[twin].cells.indices.join(), twin]));
    const indicatorOf = ({ cells }: DesignColumn): Sparse | undefined => {
      const twin = byCells.get(cells.indices.join());
      if (twin !== undefined) return unit(twin);
      if (!constant || cells.indices.length > 1 || twins.length !== block.size - 1 || !twins.every(isSingle))
        return undefined;
      return { indices: [...constant.indices, ...twins], values: [...constant.values, ...twins.map(() => -1)] };
    };
    const found = members.map((index) => indicatorOf(columns[index]));
    if (!found.every((indicator) => indicator !== undefined)) continue;
    checkpoint('Fitting');
    const { shifted } = rowSet.shift(columns[members[0]].block);
    members.forEach((index, at) => {
      matrix.columns[index] = { block: shifted, cells: columns[index].cells };
      recipes[index] = joinSparse(unit(index), found[at], -shifted.shift);
    });
  }
  return { matrix, recipes, constant };
}

/** The largest run of plain indicators of one block. No row has two of them, so their Gram block is diagonal. */
function findRun(
  indicators: Map<Block, number[]>,
  columns: DesignColumn[],
  eliminateAbove: number,
  judged?: number,
): DiagonalRun {
  let run = noRun;
  for (const [block, all] of indicators) {
    const members = besideIntercept(all, block, columns).filter((index) => index !== judged);
    const isRun =
      !!block.codes &&
      members.every((index, at) => index === members[0] + at && columns[index].cells.indices.length === 1);
    if (isRun && members.length > Math.max(eliminateAbove, run.count))
      run = { start: members[0], count: members.length };
  }
  return run;
}

/** Past this many empty cells at the end of a block, sparing the intercept would widen the dense part too much. */
const mostTrailingCells = 64;

/**
 * A run of every level would make the intercept the dependent column. Each relation's constant would then be spread
 * over the levels, and drown the differences among them. So the run stops short of the last level that occurs.
 */
function besideIntercept(members: number[], { size, codes }: Block, columns: DesignColumn[]): number[] {
  if (!codes || members.length < size || columns[0].piece.term >= 0) return members;
  // A single factor has only the levels that occur.
  const last = columns[members[0]].piece.factors.length === 1 ? size - 1 : largest(codes);
  return size - last <= mostTrailingCells ? members.slice(0, last) : members;
}
