import type { Checkpoint } from '../model/checkpoint';
import type { Block } from './block-matrix';
import { runLength } from './vector';

/** AᵀWB for two blocks: a number if each has one cell, the diagonal if they are the same, else a table with A's cells as rows. */
export type CrossTable = number | Float64Array;

/** A block's next run of rows, unpacked so that the inner loops see one kind of array. */
interface Tile {
  block: Block;
  codes: Int32Array;
  values: Float64Array;
  weighted: Float64Array;
}

interface Job {
  tile: Tile;
  partners: Tile[];
  tables: (Float64Array | undefined)[];
  sums: Float64Array;
}

/**
 * The blocks of XᵀWX for one set of rows and weights. Each pair of blocks is computed once, so any coding, reference
 * level or subset of terms is assembled without touching the rows.
 */
export class CrossProducts {
  private readonly tables = new WeakMap<Block, WeakMap<Block, CrossTable>>();

  constructor(
    private readonly rowCount: number,
    readonly weights?: Float64Array,
  ) {}

  /** The table of `a` by `b`, if it was computed in this orientation. */
  get(a: Block, b: Block): CrossTable | undefined {
    return this.tables.get(a)?.get(b);
  }

  /** Computes the pairs of these blocks that are not yet known, in one pass over the rows. */
  prepare(blocks: Block[], checkpoint: Checkpoint): void {
    const tiles = new Map<Block, Tile>();
    const tileOf = (block: Block): Tile =>
      tiles.get(block) ?? (tiles.set(block, this.createTile(block)).get(block) as Tile);
    const jobs = blocks.flatMap((block, index): Job[] => {
      const partners = blocks
        .slice(index)
        .filter((other) => (this.get(block, other) ?? this.get(other, block)) === undefined);
      if (partners.length === 0) return [];
      const tables = partners.map((other) =>
        block.codes || other.codes ? new Float64Array(block.size * (other === block ? 1 : other.size)) : undefined,
      );
      return [{ tile: tileOf(block), partners: partners.map(tileOf), tables, sums: new Float64Array(partners.length) }];
    });
    for (let start = 0; jobs.length > 0 && start < this.rowCount; start += runLength) {
      const count = Math.min(runLength, this.rowCount - start);
      for (const tile of tiles.values()) this.load(tile, start, count);
      for (const job of jobs) {
        checkpoint('Fitting', start / this.rowCount);
        accumulate(job, count);
      }
    }
    for (const { tile, partners, tables, sums } of jobs) {
      const known = this.tables.get(tile.block) ?? new WeakMap<Block, CrossTable>();
      this.tables.set(tile.block, known);
      partners.forEach(({ block }, at) => known.set(block, tables[at] ?? sums[at]));
    }
  }

  private createTile(block: Block): Tile {
    const length = Math.min(runLength, this.rowCount);
    const values = new Float64Array(length).fill(1);
    return { block, codes: new Int32Array(length), values, weighted: this.weights ? new Float64Array(length) : values };
  }

  private load({ block, codes, values, weighted }: Tile, start: number, count: number): void {
    const { weights } = this;
    const { values: source, shift } = block;
    if (block.codes) codes.set(block.codes.subarray(start, start + count));
    if (source) for (let i = 0; i < count; i++) values[i] = source[start + i] - shift;
    if (weights) for (let i = 0; i < count; i++) weighted[i] = values[i] * weights[start + i];
  }
}

function accumulate({ tile, partners, tables, sums }: Job, count: number): void {
  for (let at = 0; at < partners.length; at++) {
    const other = partners[at];
    const table = tables[at];
    if (!table) sums[at] += dotRun(tile.weighted, other.values, count);
    else if (other === tile || !other.block.codes) scatter(table, tile.codes, tile.weighted, other.values, count);
    else if (!tile.block.codes) scatter(table, other.codes, tile.weighted, other.values, count);
    else scatterPairs(table, tile, other, count);
  }
}

function dotRun(a: Float64Array, b: Float64Array, count: number): number {
  let even = 0;
  let odd = count % 2 ? a[count - 1] * b[count - 1] : 0;
  for (let i = 1; i < count; i += 2) {
    even += a[i - 1] * b[i - 1];
    odd += a[i] * b[i];
  }
  return even + odd;
}

function scatter(table: Float64Array, codes: Int32Array, a: Float64Array, b: Float64Array, count: number): void {
  for (let i = 0; i < count; i++) table[codes[i]] += a[i] * b[i];
}

function scatterPairs(
  table: Float64Array,
  { codes: rows, weighted }: Tile,
  { codes: columns, values, block }: Tile,
  count: number,
): void {
  const width = block.size;
  for (let i = 0; i < count; i++) table[rows[i] * width + columns[i]] += weighted[i] * values[i];
}
