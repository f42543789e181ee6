import type { Block } from './block-matrix';

// The inner loops of XᵀWX. They work on one run of rows, unpacked so that they see one kind of array, and take four
// things at a time, since much of their cost is the loop's. Rows past the end of the table are zeros.

export const lanes = 4;

/** A block's run of rows. */
export interface Tile {
  block: Block;
  codes: Int32Array;
  values: Float64Array;
  weighted: Float64Array;
}

/** The values of up to four blocks without codes, row by row, so that a cell's four totals lie side by side too. */
export interface Panel {
  tiles: Tile[];
  values: Float64Array;
}

/** `length` is a multiple of four. */
export function createTile(block: Block, length: number, isWeighted: boolean): Tile {
  const values = new Float64Array(length).fill(1);
  const codes = new Int32Array(block.codes ? length : 0);
  return { block, codes, values, weighted: isWeighted ? new Float64Array(length) : values };
}

export function loadTile(tile: Tile, start: number, count: number, weights: Float64Array | undefined): void {
  const { block, codes, values, weighted } = tile;
  const { values: source, shift } = block;
  if (block.codes) codes.set(block.codes.subarray(start, start + count));
  if (source) for (let i = 0; i < count; i++) values[i] = source[start + i] - shift;
  if (weights) for (let i = 0; i < count; i++) weighted[i] = values[i] * weights[start + i];
  values.fill(0, count);
  weighted.fill(0, count);
}

export function loadPanel({ tiles, values }: Panel): void {
  const [a, b = a, c = a, d = a] = tiles.map((tile) => tile.values);
  for (let i = 0, at = 0; i < a.length; i++, at += lanes) {
    values[at] = a[i];
    values[at + 1] = b[i];
    values[at + 2] = c[i];
    values[at + 3] = d[i];
  }
}

/** Adds a tile without codes times a panel to four totals. */
export function addDots(totals: Float64Array, { weighted }: Tile, { values }: Panel): void {
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  for (let i = 0; i < weighted.length; i++) {
    const at = i << 2;
    const weight = weighted[i];
    first += weight * values[at];
    second += weight * values[at + 1];
    third += weight * values[at + 2];
    fourth += weight * values[at + 3];
  }
  totals[0] += first;
  totals[1] += second;
  totals[2] += third;
  totals[3] += fourth;
}

/** Adds a tile with codes times a panel to four totals for each cell. */
export function addByCell(totals: Float64Array, { codes, weighted }: Tile, { values }: Panel): void {
  for (let i = 0; i < weighted.length; i++) {
    const at = i << 2;
    const cell = codes[i] << 2;
    const weight = weighted[i];
    totals[cell] += weight * values[at];
    totals[cell + 1] += weight * values[at + 1];
    totals[cell + 2] += weight * values[at + 2];
    totals[cell + 3] += weight * values[at + 3];
  }
}

/** Adds the product of two tiles with codes to their table, or to its diagonal if they are the same. */
export function addByPair(table: Float64Array, tile: Tile, other: Tile): void {
  const { codes: rows, weighted } = tile;
  const { codes: columns, values } = other;
  const width = other === tile ? 0 : other.block.size;
  for (let i = 0; i < weighted.length; i += lanes) {
    const first = rows[i] * width + columns[i];
    const second = rows[i + 1] * width + columns[i + 1];
    const third = rows[i + 2] * width + columns[i + 2];
    const fourth = rows[i + 3] * width + columns[i + 3];
    table[first] += weighted[i] * values[i];
    table[second] += weighted[i + 1] * values[i + 1];
    table[third] += weighted[i + 2] * values[i + 2];
    table[fourth] += weighted[i + 3] * values[i + 3];
  }
}
