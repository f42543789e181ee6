import { addScaled } from '../vector';
import { addressesOf, Arena, roundUp } from './arena';

// Products of dense matrices. Tiles of them are copied to the kernel's memory, which stays small and in the cache.

/** The rows of a matrix, or of a part of one. */
export interface Rows {
  count: number;
  /** Writes a row's entries from `from` on, as many as `into` holds. */
  load: (row: number, from: number, into: Float64Array) => void;
}

/** Where a product goes: entry (i, j) is at `start + i · width + j`. */
export interface Target {
  values: Float64Array;
  width: number;
  start?: number;
}

export interface ProductOptions {
  scale?: number;
  /** Only tiles that reach the lower triangle are wanted. */
  isLower?: boolean;
  /** Row i of the left matrix is zero before its entry i. */
  isLeftUpper?: boolean;
  progress?: (fraction: number) => void;
}

/** The right tile stays in the cache while the left one passes by. */
const leftRows = 512;
const rightRows = 128;
/** The kernel's stride. A power of two would put a tile's rows on the same lines of the cache. */
const tileDepth = 250;

export function rowsOf(values: Float64Array, width: number, count: number, start = 0): Rows {
  return {
    count,
    load: (row, from, into) =>
      into.set(values.subarray(start + row * width + from, start + row * width + from + into.length)),
  };
}

export function columnsOf(values: Float64Array, width: number): Rows {
  return {
    count: width,
    load(column, from, into) {
      for (let at = 0; at < into.length; at++) into[at] = values[(from + at) * width + column];
    },
  };
}

/** Adds `scale` · left · rightᵀ to the target, over the first `depth` entries of the rows. */
export function addProducts(
  { values, width, start = 0 }: Target,
  left: Rows,
  right: Rows,
  depth: number,
  { scale = 1, isLower, isLeftUpper, progress }: ProductOptions = {},
): void {
  const arena = new Arena((leftRows + rightRows) * tileDepth + leftRows * rightRows);
  const [lefts, rights, sums] = [leftRows * tileDepth, rightRows * tileDepth, leftRows * rightRows].map((size) =>
    arena.numbers(size),
  );
  const step = isLeftUpper ? 2 * rightRows : leftRows;
  for (let side = 0; side < right.count; side += rightRows) {
    for (let top = isLower ? side : 0; top < left.count; top += step) {
      const rows = Math.min(step, left.count - top);
      const columns = Math.min(rightRows, right.count - side);
      const height = roundUp(rows, 4);
      const breadth = roundUp(columns, 2);
      sums.fill(0, 0, height * breadth);
      for (let from = isLeftUpper ? top : 0; from < depth; from += tileDepth) {
        progress?.(1 - (1 - side / right.count) ** (isLower ? 2 : 1));
        const length = Math.min(tileDepth, depth - from);
        loadTile(lefts, left, top, rows, from, length);
        loadTile(rights, right, side, columns, from, length);
        arena.kernels.addProducts(...addressesOf(lefts, rights, sums), height, breadth, roundUp(length, 2));
      }
      for (let i = 0; i < rows; i++) {
        const to = start + (top + i) * width + side;
        const from = i * breadth;
        const count = isLower ? Math.min(columns, top + i + 1 - side) : columns;
        for (let j = 0; j < count; j++) values[to + j] += scale * sums[from + j];
      }
    }
  }
}

/** The rows that fill up a tile keep old values, whose products are never read. */
function loadTile(tile: Float64Array, source: Rows, first: number, count: number, from: number, length: number): void {
  for (let row = 0, at = 0; row < count; row++, at += tileDepth) {
    tile[at + roundUp(length, 2) - 1] = 0;
    source.load(first + row, from, tile.subarray(at, at + length));
  }
}

/** Copies the lower triangle of a square matrix onto the upper. */
export function mirror(values: Float64Array, width: number): Float64Array {
  const block = 32;
  for (let side = 0; side < width; side += block)
    for (let i = side; i < width; i++)
      for (let j = side, end = Math.min(i, side + block); j < end; j++) values[j * width + i] = values[i * width + j];
  return values;
}

/** Adds scale · Σ weightᵢ · rowᵢ to the target, and passes over those of weight 0. */
export function addRows(
  target: Float64Array,
  values: Float64Array,
  width: number,
  weights: Float64Array,
  scale = 1,
): Float64Array {
  for (let row = 0; row < weights.length; row++)
    if (weights[row] !== 0) addScaled(target, values.subarray(row * width, (row + 1) * width), scale * weights[row]);
  return target;
}
