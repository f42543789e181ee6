import { gather, type Codes } from './codes';
import { runLength, type Sparse } from './vector';

/**
 * `size` columns with one entry per row: row i holds `values[i] − shift` in cell `codes[i]`. Without codes there is
 * one cell, and without values every entry is 1.
 */
export interface Block {
  size: number;
  codes?: Codes;
  values?: Float64Array;
  shift: number;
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

/** Adds `scale · X · weights` to `target`. */
export function multiplyInto(
  target: Float64Array,
  columns: BlockColumn[],
  weights: Float64Array,
  scale = 1,
): Float64Array {
  const perCell = new Map<Block, Float64Array>();
  columns.forEach(({ block, cells }, column) => {
    if (weights[column] === 0) return;
    let totals = perCell.get(block);
    if (!totals) perCell.set(block, (totals = new Float64Array(block.size)));
    for (let at = 0; at < cells.indices.length; at++)
      totals[cells.indices[at]] += scale * weights[column] * cells.values[at];
  });
  for (const [block, totals] of perCell) addBlock(target, block, totals);
  return target;
}

function addBlock(target: Float64Array, { codes, values, shift }: Block, weights: Float64Array): void {
  const [weight] = weights;
  const n = target.length;
  if (codes && values) for (let i = 0; i < n; i++) target[i] += weights[codes[i]] * (values[i] - shift);
  else if (codes) for (let i = 0; i < n; i++) target[i] += weights[codes[i]];
  else if (values) for (let i = 0; i < n; i++) target[i] += weight * (values[i] - shift);
  else for (let i = 0; i < n; i++) target[i] += weight;
}

/** Xᵀv, with zeros for the columns that are not `wanted`. */
export function transposeMultiply(columns: BlockColumn[], v: Float64Array, wanted?: Uint8Array): Float64Array {
  const perCell = new Map<Block, Float64Array>();
  const result = new Float64Array(columns.length);
  columns.forEach(({ block, cells }, column) => {
    if (wanted && !wanted[column]) return;
    let totals = perCell.get(block);
    if (!totals) perCell.set(block, (totals = blockTotals(block, v)));
    for (let at = 0; at < cells.indices.length; at++) result[column] += cells.values[at] * totals[cells.indices[at]];
  });
  return result;
}

function blockTotals({ size, codes, values, shift }: Block, v: Float64Array): Float64Array {
  const totals = new Float64Array(size);
  const n = v.length;
  if (codes && values) for (let i = 0; i < n; i++) totals[codes[i]] += v[i] * (values[i] - shift);
  else if (codes) for (let i = 0; i < n; i++) totals[codes[i]] += v[i];
  else {
    for (let start = 0; start < n; start += runLength) {
      const end = Math.min(n, start + runLength);
      let sum = 0;
      if (values) for (let i = start; i < end; i++) sum += v[i] * (values[i] - shift);
      else for (let i = start; i < end; i++) sum += v[i];
      totals[0] += sum;
    }
  }
  return totals;
}

/** The same columns on some of the rows. */
export function selectRows(matrix: BlockMatrix, rows: Uint32Array): BlockMatrix {
  const picked = new Map<Block, Block>();
  for (const { block } of matrix.columns) {
    if (picked.has(block)) continue;
    const { codes, values } = block;
    picked.set(block, { ...block, codes: codes && gather(codes, rows), values: values && gather(values, rows) });
  }
  const columns = matrix.columns.map(({ block, cells }) => ({ block: picked.get(block) ?? block, cells }));
  return { rowCount: rows.length, columns, run: matrix.run };
}

/** Returns a function that gives a row's non-zero entries. */
export function rowReader(columns: BlockColumn[]): (row: number) => Sparse {
  const users = new Map<Block, (Sparse | undefined)[]>();
  columns.forEach(({ block, cells }, column) => {
    const byCell = users.get(block) ?? new Array<Sparse | undefined>(block.size);
    users.set(block, byCell);
    cells.indices.forEach((cell, at) => {
      const entries = (byCell[cell] ??= { indices: [], values: [] });
      entries.indices.push(column);
      entries.values.push(cells.values[at]);
    });
  });
  const blocks = [...users];
  return (row) => {
    const entries: Sparse = { indices: [], values: [] };
    for (const [{ codes, values, shift }, byCell] of blocks) {
      const used = byCell[codes ? codes[row] : 0];
      if (!used) continue;
      const value = values ? values[row] - shift : 1;
      for (let at = 0; at < used.indices.length; at++) {
        entries.indices.push(used.indices[at]);
        entries.values.push(used.values[at] * value);
      }
    }
    return entries;
  };
}
