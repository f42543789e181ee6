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

/** A partner of a job's block, and the table that collects their products. */
interface Pair {
  tile: Tile;
  table: Float64Array;
}

interface Job {
  tile: Tile;
  /** Partners that add no cells to the table: those without codes, and the block itself. */
  flat: Pair[];
  crossed: Pair[];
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
    // Blocks with codes go first, so that in a mixed pair the codes are always the job's own.
    const ordered = blocks.toSorted((a, b) => Number(!a.codes) - Number(!b.codes));
    const jobs = ordered.flatMap((block, index): Job[] => {
      const partners = ordered
        .slice(index)
        .filter((other) => (this.get(block, other) ?? this.get(other, block)) === undefined);
      const isFlat = (other: Block): boolean => other === block || !other.codes;
      const pair = (other: Block): Pair => ({
        tile: tileOf(other),
        table: new Float64Array(block.size * (isFlat(other) ? 1 : other.size)),
      });
      return partners.length
        ? [
            {
              tile: tileOf(block),
              flat: partners.filter(isFlat).map(pair),
              crossed: partners.filter((other) => !isFlat(other)).map(pair),
            },
          ]
        : [];
    });
    for (let start = 0; jobs.length > 0 && start < this.rowCount; start += runLength) {
      const count = Math.min(runLength, this.rowCount - start);
      for (const tile of tiles.values()) this.load(tile, start, count);
      for (let at = 0; at < jobs.length; at++) {
        if (at % 64 === 0) checkpoint('Fitting', start / this.rowCount);
        accumulate(jobs[at], count);
      }
    }
    for (const { tile, flat, crossed } of jobs) {
      const known = this.tables.get(tile.block) ?? new WeakMap<Block, CrossTable>();
      this.tables.set(tile.block, known);
      for (const { tile: other, table } of [...flat, ...crossed])
        known.set(other.block, tile.block.codes ? table : table[0]);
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

/** Three partners to a loop, since its cost is mostly the loop's. */
function accumulate({ tile, flat, crossed }: Job, count: number): void {
  let at = 0;
  for (; at + 2 < flat.length; at += 3)
    (tile.block.codes ? scatterThree : dotThree)(tile, flat[at], flat[at + 1], flat[at + 2], count);
  for (; at < flat.length; at++) (tile.block.codes ? scatter : dotRun)(tile, flat[at], count);
  for (const { tile: other, table } of crossed) scatterPairs(table, tile, other, count);
}

function dotRun({ weighted }: Tile, { tile: { values }, table }: Pair, count: number): void {
  let total = 0;
  for (let i = 0; i < count; i++) total += weighted[i] * values[i];
  table[0] += total;
}

function dotThree({ weighted }: Tile, a: Pair, b: Pair, c: Pair, count: number): void {
  const x = a.tile.values;
  const y = b.tile.values;
  const z = c.tile.values;
  let first = 0;
  let second = 0;
  let third = 0;
  for (let i = 0; i < count; i++) {
    const weight = weighted[i];
    first += weight * x[i];
    second += weight * y[i];
    third += weight * z[i];
  }
  a.table[0] += first;
  b.table[0] += second;
  c.table[0] += third;
}

function scatter({ codes, weighted }: Tile, { tile: { values }, table }: Pair, count: number): void {
  for (let i = 0; i < count; i++) table[codes[i]] += weighted[i] * values[i];
}

function scatterThree({ codes, weighted }: Tile, a: Pair, b: Pair, c: Pair, count: number): void {
  const {
    table: s,
    tile: { values: x },
  } = a;
  const {
    table: t,
    tile: { values: y },
  } = b;
  const {
    table: u,
    tile: { values: z },
  } = c;
  for (let i = 0; i < count; i++) {
    const cell = codes[i];
    const weight = weighted[i];
    s[cell] += weight * x[i];
    t[cell] += weight * y[i];
    u[cell] += weight * z[i];
  }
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
