import type { Checkpoint } from '../../base/checkpoint';
import { memoize } from '../../base/memoize';
import type { Block } from '../block-matrix';
import type { Codes } from '../codes';
import { addScaled, largest, sum } from '../vector';
import { Arena, loadChunk, roundUp, chunkLengthFor, addressesOf } from './arena';

/** AᵀWB for two blocks: a number if each has one cell, the diagonal if they are the same, else a table with A's cells as rows. */
export type BlockProduct = number | Float64Array | Codes;

/** A block and those to multiply it with. One without codes has only partners without codes. */
export interface Job {
  block: Block;
  partners: Block[];
}

/** A chunk of a block's rows, in the kernels' memory. */
interface Tile {
  block: Block;
  codes: Int32Array;
  values: Float64Array;
  weighted: Float64Array;
}

/** Adds a chunk's products to the table at an address. */
type Step = (table: number) => void;

/** The products of each job's block with its partners, from one pass over the rows. */
export function tabulate(
  jobs: Job[],
  rowCount: number,
  weights: Float64Array | undefined,
  checkpoint: Checkpoint,
): BlockProduct[][] {
  const length = chunkLengthFor(rowCount);
  const flat = new Map<Block, number>();
  // Partners come first, so that a block that is nobody's partner adds no column to the products.
  for (const block of [...jobs.flatMap(({ partners }) => partners), ...jobs.map((job) => job.block)])
    if (!block.codes) memoize(flat, block, () => flat.size);
  const coded = new Set(jobs.flatMap(({ block, partners }) => [block, ...partners]).filter(({ codes }) => codes));
  const width = roundUp(flat.size, 4);
  const across = roundUp(
    Math.max(0, ...jobs.map(({ partners }) => largest(partners.map((partner) => (flat.get(partner) ?? -1) + 1)))),
    4,
  );
  const byCell = jobs.filter(({ partners }) => partners.some(({ codes }) => !codes));
  const pairs = jobs.flatMap(({ block, partners }) =>
    partners.flatMap((other) => (other.codes ? { block, other } : [])),
  );
  const sizes = [
    ...byCell.map(({ block }) => block.size * across),
    ...pairs.map(({ block, other }) => block.size * (other === block ? 1 : other.size)),
  ];

  const arena = new Arena(sum(sizes) + across + (3 * width + 3 * coded.size + 2) * length);
  const { kernels } = arena;
  const sums = sizes.map((size) => new Sums(arena.numbers(size).fill(0), rowCount));
  const [rowWeights, ones] = [0, 1].map(() => arena.numbers(length).fill(1));
  const [values, weighted, strip] = [0, 1, 2].map(() => arena.numbers(width * length).fill(0));
  const noShifts = arena.numbers(across).fill(0);
  const tiles = new Map<Block, Tile>();
  for (const [block, at] of flat) {
    const slot = (all: Float64Array): Float64Array => all.subarray(at * length, (at + 1) * length);
    tiles.set(block, { block, codes: arena.codes(0), values: slot(values).fill(1), weighted: slot(weighted) });
  }
  for (const block of coded) {
    const [own, weighed] = block.values ? [arena.numbers(length), arena.numbers(length)] : [ones, rowWeights];
    tiles.set(block, { block, codes: arena.codes(length), values: own, weighted: weighed });
  }
  const tileOf = (block: Block): Tile => tiles.get(block) as Tile;
  const steps = [
    ...byCell.map(({ block }): Step => {
      const tile = tileOf(block);
      const [codes, weighed, columns, rows, shifts] = addressesOf(tile.codes, tile.weighted, values, strip, noShifts);
      if (!block.codes) return (table) => kernels.totalColumns(weighed, columns, shifts, table, across, length);
      return (table) => kernels.addByCell(table, codes, weighed, rows, across, length);
    }),
    ...pairs.map(({ block, other }): Step => {
      const [a, b] = [block, other].map(tileOf);
      const [rows, columns, left, right] = addressesOf(a.codes, b.codes, a.weighted, b.values);
      return (table) => kernels.addByPair(table, other === block ? 0 : other.size, rows, columns, left, right, length);
    }),
  ];
  for (let start = 0; start < rowCount; start += length) {
    if (weights) loadChunk(rowWeights, weights, start, 0);
    else rowWeights.fill(0, rowCount - start);
    for (const tile of tiles.values()) {
      const { codes, values: source, shift } = tile.block;
      if (codes) loadChunk(tile.codes, codes, start, 0);
      if (source) loadChunk(tile.values, source, start, shift);
      const [own, weighed] = addressesOf(tile.values, tile.weighted);
      if (source || !codes) kernels.shiftAndWeigh(own, source ? shift : 0, rowWeights.byteOffset, weighed, length);
    }
    if (byCell[0]?.block.codes) kernels.interleave(values.byteOffset, strip.byteOffset, across, length);
    for (let at = 0; at < steps.length; at++) {
      if (at % 64 === 0) checkpoint('Fitting', start / rowCount);
      steps[at](sums[at].addressFor(start));
    }
  }

  const totals = sums.map((each) => each.finish(arena.isShared));
  let pair = byCell.length;
  return jobs.map((job) => {
    const { block, partners } = job;
    const own = totals[byCell.indexOf(job)];
    return partners.map((other) => {
      const lane = flat.get(other);
      if (lane === undefined) return totals[pair++];
      return block.codes ? laneOf(own, lane, across) : own[lane];
    });
  });
}

/**
 * The roundings of a long sum of equal values all lean one way. So rows go into `recent`, which is added to the total
 * after every `period` rows: a few for each cell, to keep that cheap.
 */
class Sums {
  private total?: Float64Array;
  private readonly period: number;

  constructor(
    private readonly recent: Float64Array,
    rowCount: number,
  ) {
    const length = chunkLengthFor(rowCount);
    this.period = length * Math.max(8, Math.ceil((4 * recent.length) / length));
  }

  /** Where the chunk of rows from `start` on is to be added. */
  addressFor(start: number): number {
    if (start > 0 && start % this.period === 0) {
      this.total = this.finish(true);
      this.recent.fill(0);
    }
    return this.recent.byteOffset;
  }

  /** The sum so far, which is copied if `recent` will be written over. */
  finish(isReused: boolean): Float64Array {
    return this.total ? addScaled(this.total, this.recent) : isReused ? this.recent.slice() : this.recent;
  }
}

function laneOf(totals: Float64Array, lane: number, lanes: number): Float64Array {
  const table = new Float64Array(totals.length / lanes);
  for (let cell = 0; cell < table.length; cell++) table[cell] = totals[lanes * cell + lane];
  return table;
}
