import { gather, type Codes } from './codes';
import type { Extent, Sparse, SparseDraft } from './vector';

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
}

/** A run of columns whose Gram block is diagonal, and is eliminated first. */
export interface DiagonalRun {
  start: number;
  count: number;
}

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

/** The same columns on some of the rows. */
export function selectRows(matrix: BlockMatrix, rows: Uint32Array): BlockMatrix {
  const picked = new Map<Block, Block>();
  for (const { block } of matrix.columns) {
    if (picked.has(block)) continue;
    const { codes, values } = block;
    picked.set(block, {
      size: block.size,
      shift: block.shift,
      codes: codes && gather(codes, rows),
      values: values && gather(values, rows),
    });
  }
  const columns = matrix.columns.map(({ block, cells }) => ({ block: picked.get(block) ?? block, cells }));
  return { rowCount: rows.length, columns, run: matrix.run };
}

/** Returns a function that gives a row's entries. Each call overwrites what the last one gave. */
export function rowReader(columns: BlockColumn[]): (row: number) => Sparse {
  const users = new Map<Block, (SparseDraft | undefined)[]>();
  columns.forEach(({ block, cells }, column) => {
    const byCell = users.get(block) ?? new Array<SparseDraft | undefined>(block.size).fill(undefined);
    users.set(block, byCell);
    cells.indices.forEach((cell, at) => {
      const entries = (byCell[cell] ??= { indices: [], values: [] });
      entries.indices.push(column);
      entries.values.push(cells.values[at]);
    });
  });
  const blocks = [...users].map(([{ codes, values, shift }, byCell]) => ({ codes, values, shift, byCell }));
  const entries: SparseDraft = { indices: [], values: [] };
  return (row) => {
    let count = 0;
    for (const { codes, values, shift, byCell } of blocks) {
      const used = byCell[codes ? codes[row] : 0];
      if (!used) continue;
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
