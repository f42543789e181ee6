import type { Checkpoint } from '../base/checkpoint';
import { memoize } from '../base/memoize';
import type { Block } from './block-matrix';
import { addByCell, addByPair, addDots, createTile, lanes, loadPanel, loadTile, type Panel, type Tile } from './tiles';
import { addScaled, runLength } from './vector';

/** AᵀWB for two blocks: a number if each has one cell, the diagonal if they are the same, else a table with A's cells as rows. */
export type BlockProduct = number | Float64Array;

/** One block's products with its partners: those with codes one by one, and the others by panels. */
interface Job {
  tile: Tile;
  coded: { other: Tile; sums: Sums }[];
  flat: { panel: Panel; sums: Sums }[];
}

/**
 * The roundings of a long sum of equal values all lean one way. So rows go into `recent`, which is added to `total`
 * after every `period` rows: a few for each cell, to keep that cheap. Where there are no more, the two are one array.
 */
interface Sums {
  total: Float64Array;
  recent: Float64Array;
  period: number;
}

/**
 * The blocks of XᵀWX for one set of rows and weights. Each pair of blocks is computed once, so any coding, reference
 * level or subset of terms is assembled without touching the rows.
 */
export class CrossProducts {
  private readonly tables = new WeakMap<Block, WeakMap<Block, BlockProduct>>();

  constructor(
    private readonly rowCount: number,
    readonly weights?: Float64Array,
  ) {}

  /** The table of `a` by `b`, if it was computed in this orientation. */
  get(a: Block, b: Block): BlockProduct | undefined {
    return this.tables.get(a)?.get(b);
  }

  /** Computes the pairs of these blocks that are not yet known, in one pass over the rows. */
  prepare(blocks: Block[], checkpoint: Checkpoint): void {
    const { rowCount, weights } = this;
    const { tiles, panels, jobs } = this.plan(blocks);
    for (let start = 0; jobs.length > 0 && start < rowCount; start += runLength) {
      for (const tile of tiles) loadTile(tile, start, Math.min(runLength, rowCount - start), weights);
      for (const panel of panels) loadPanel(panel);
      for (let at = 0; at < jobs.length; at++) {
        if (at % 64 === 0) checkpoint('Fitting', start / rowCount);
        const { tile, coded, flat } = jobs[at];
        for (const { other, sums } of coded) addByPair(sumsAt(sums, start), tile, other);
        for (const { panel, sums } of flat) (tile.block.codes ? addByCell : addDots)(sumsAt(sums, start), tile, panel);
      }
    }
    for (const job of jobs) this.store(job);
  }

  private has(a: Block, b: Block): boolean {
    return (this.get(a, b) ?? this.get(b, a)) !== undefined;
  }

  private plan(blocks: Block[]): { tiles: Tile[]; panels: Panel[]; jobs: Job[] } {
    const length = lanes * Math.ceil(Math.min(runLength, this.rowCount) / lanes);
    const tiles = new Map<Block, Tile>();
    const tileOf = (block: Block): Tile => memoize(tiles, block, () => createTile(block, length, !!this.weights));
    const panels: Panel[] = [];
    const places = new Map<Block, Panel>();
    const panelOf = (block: Block): Panel =>
      memoize(places, block, () => {
        if (places.size % lanes === 0) panels.push({ tiles: [], values: new Float64Array(lanes * length) });
        panels[panels.length - 1].tiles.push(tileOf(block));
        return panels[panels.length - 1];
      });
    // Blocks with codes go first, so that in a mixed pair the codes are always the job's own. The largest leads, so that
    // its tables lie in the order of the Gram matrix.
    const ordered = [...new Set(blocks)].sort((a, b) => Number(!a.codes) - Number(!b.codes) || b.size - a.size);
    const jobs = ordered.flatMap((block, index): Job[] => {
      const partners = ordered.slice(index).filter((other) => !this.has(block, other));
      if (partners.length === 0) return [];
      const coded = partners
        .filter(({ codes }) => codes)
        .map((other) => ({
          other: tileOf(other),
          sums: this.createSums(block, other === block ? 1 : other.size),
        }));
      const used = new Set(partners.filter(({ codes }) => !codes).map(panelOf));
      const flat = [...used].map((panel) => ({ panel, sums: this.createSums(block, lanes) }));
      return [{ tile: tileOf(block), coded, flat }];
    });
    return { tiles: [...tiles.values()], panels, jobs };
  }

  private createSums({ codes, size }: Block, width: number): Sums {
    // Fresh memory that is read before it is written is mapped twice, so it is written first.
    const total = new Float64Array(size * width).fill(0);
    const period = runLength * Math.max(8, Math.ceil((4 * total.length) / runLength));
    // Without codes, each run is summed by itself already.
    return { total, recent: codes && this.rowCount > period ? total.slice() : total, period };
  }

  private store({ tile: { block }, coded, flat }: Job): void {
    const known = memoize(this.tables, block, () => new WeakMap<Block, BlockProduct>());
    for (const { other, sums } of coded) known.set(other.block, settle(sums));
    for (const { panel, sums } of flat) {
      const totals = settle(sums);
      panel.tiles.forEach(({ block: other }, lane) => {
        if (!this.has(block, other)) known.set(other, block.codes ? laneOf(totals, lane) : totals[lane]);
      });
    }
  }
}

/** The array that takes the run of rows from `start` on. */
function sumsAt(sums: Sums, start: number): Float64Array {
  if (start > 0 && start % sums.period === 0) settle(sums);
  return sums.recent;
}

function settle({ total, recent }: Sums): Float64Array {
  if (recent === total) return total;
  addScaled(total, recent);
  recent.fill(0);
  return total;
}

function laneOf(totals: Float64Array, lane: number): Float64Array {
  const table = new Float64Array(totals.length / lanes);
  for (let cell = 0; cell < table.length; cell++) table[cell] = totals[lanes * cell + lane];
  return table;
}
