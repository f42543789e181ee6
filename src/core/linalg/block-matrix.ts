import { memoize } from '../base/memoize';
import { type Codes, gather } from './codes';
import { type Extent, noEntries, range, type Sparse, type SparseDraft } from './vector';

/**
 * `size` columns with one entry per row: row i holds `values[i] − shift` in cell `codes[i]`. Without codes there is
 * one cell, and without values every entry is 1.
 */
export interface Block {
  size: number;
  codes?: Codes;
  values?: Float64Array;
  shift: number;
  /** Of its values, if that is known. */
  extent?: Extent;
  /** Its joint blocks with other blocks of indicators, once a product has needed them. */
  joints?: Map<Block, Block>;
}

/** A weighted sum of a block's cells: one cell for an indicator, several under sum coding. */
export interface BlockColumn {
  block: Block;
  cells: Sparse;
  layer?: Layer;
}

/**
 * A model with a predictor for each class has all rows once for each, one layer after the other. A column then has
 * its entries in its own layer only.
 */
export interface Layer {
  index: number;
  count: number;
}

/** A run of one block's indicators. Its Gram block is diagonal, and is eliminated first. */
export interface DiagonalRun {
  start: number;
  count: number;
}

export const noRun: Readonly<DiagonalRun> = { start: 0, count: 0 };

/** A matrix that is never stored densely. */
export interface BlockMatrix {
  rowCount: number;
  columns: BlockColumn[];
  run: DiagonalRun;
}

export function vectorColumn(values: Float64Array): BlockColumn {
  return { block: { size: 1, values, shift: 0 }, cells: { indices: [0], values: [1] } };
}

export function entryAt({ block, cells }: BlockColumn, row: number): number {
  const at = cells.indices.indexOf(block.codes ? block.codes[row] : 0);
  return at < 0 ? 0 : cells.values[at] * (block.values ? block.values[row] - block.shift : 1) + 0;
}

export function layerCount(columns: BlockColumn[]): number {
  return columns.at(0)?.layer?.count ?? 1;
}

/** The columns of each layer that has some, as plain columns. They lie side by side from `start` on. */
export function byLayer<Column extends BlockColumn>(
  columns: Column[],
): { layer: Layer; start: number; columns: Column[] }[] {
  const groups: ReturnType<typeof byLayer<Column>> = [];
  columns.forEach((column, start) => {
    const { layer = { index: 0, count: 1 } } = column;
    if (groups.at(-1)?.layer.index !== layer.index) groups.push({ layer, start, columns: [] });
    groups[groups.length - 1].columns.push(column.layer ? { ...column, layer: undefined } : column);
  });
  return groups;
}

/** A layer's part of a vector that has all rows of all layers. */
export function inLayer(values: Float64Array, { index, count }: Layer): Float64Array {
  return values.subarray((index * values.length) / count, ((index + 1) * values.length) / count);
}

/** The same columns on some of the rows, in every layer. */
export function selectRows(matrix: BlockMatrix, rows: Uint32Array): BlockMatrix {
  const picked = new Map<Block, Block>();
  const pick = ({ size, shift, codes, values }: Block): Block => {
    return { size, shift, codes: codes && gather(codes, rows), values: values && gather(values, rows) };
  };
  const columns = matrix.columns.map(({ block, cells, layer }) => ({
    block: memoize(picked, block, () => pick(block)),
    cells,
    layer,
  }));
  return { rowCount: rows.length * layerCount(columns), columns, run: matrix.run };
}

/** Returns a function that gives a row's entries. Each call overwrites what the last one gave. */
export function rowReader(columns: BlockColumn[]): (row: number) => Sparse {
  const blocks = [...usersOfCells(columns)].map(([{ codes, values, shift }, byCell]) => ({
    codes,
    values,
    shift,
    byCell,
  }));
  const entries: SparseDraft = { indices: [], values: [] };
  return (row) => {
    let count = 0;
    for (const { codes, values, shift, byCell } of blocks) {
      const used = byCell[codes ? codes[row] : 0] ?? noEntries;
      const value = values ? values[row] - shift : 1;
      for (let at = 0; at < used.indices.length; at++) {
        entries.indices[count] = used.indices[at];
        entries.values[count++] = used.values[at] * value;
      }
    }
    if (entries.indices.length > count) entries.indices.length = entries.values.length = count;
    return entries;
  };
}

/** For each cell of each block, the columns that it is part of, with its weights in them. */
function usersOfCells(columns: BlockColumn[]): Map<Block, Sparse[]> {
  const users = new Map<Block, Sparse[]>();
  columns.forEach(({ block, cells }, column) => {
    const byCell = users.get(block) ?? new Array<Sparse>(block.size).fill(noEntries);
    users.set(block, byCell);
    cells.indices.forEach((cell, at) => {
      if (byCell[cell] === noEntries) byCell[cell] = { indices: [], values: [] };
      const entries = byCell[cell] as SparseDraft;
      entries.indices.push(column);
      entries.values.push(cells.values[at]);
    });
  });
  return users;
}

/** As `rowReader`, for a matrix that may have layers. */
export function layeredRowReader({ columns, rowCount }: BlockMatrix): (row: number) => Sparse {
  const count = layerCount(columns);
  if (count === 1) return rowReader(columns);
  const readers = range(count).map((index) =>
    rowReader(
      columns.map((column) => (column.layer?.index === index ? column : { block: column.block, cells: noEntries })),
    ),
  );
  return (row) => readers[Math.floor((row * count) / rowCount)](row % (rowCount / count));
}
