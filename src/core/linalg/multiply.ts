import { memoize } from '../base/memoize';
import { type Block, type BlockColumn, byLayer, inLayer } from './block-matrix';
import type { Codes } from './codes';
import { Arena, loadChunk, roundUp, chunkLengthFor, addressesOf } from './dense/arena';
import { joinSmallest, type WeighedBlock, weighedBlockOf } from './joint';
import { addScaled, addSparse, concatenate, sparseDot, sum } from './vector';

// Products of a block matrix with a vector. They go a chunk of rows at a time, so that the chunk stays in the cache.

/** Adds `scale · X · weights` to `target`. */
export function multiplyInto(
  target: Float64Array,
  columns: BlockColumn[],
  weights: Float64Array,
  scale = 1,
): Float64Array {
  if (columns.at(0)?.layer) {
    for (const own of byLayer(columns))
      multiplyInto(inLayer(target, own.layer), own.columns, weights.subarray(own.start), scale);
    return target;
  }
  const chunks = new Chunks(columns, target.length, scale === 1 ? weights : weights.map((weight) => scale * weight));
  chunks.forEach((chunk, start) => {
    chunk.set(target.subarray(start, start + chunk.length));
    target.set(chunks.addProduct(), start);
  });
  return target;
}

/** Xᵀv, with zeros for the columns that are not `wanted`. */
export function transposeMultiply(columns: BlockColumn[], v: Float64Array, wanted?: Uint8Array): Float64Array {
  if (columns.at(0)?.layer)
    return concatenate(
      byLayer(columns).map((own) => transposeMultiply(own.columns, inLayer(v, own.layer), wanted?.subarray(own.start))),
    );
  const chunks = new Chunks(columns, v.length, undefined, wanted ?? true);
  chunks.forEach((chunk, start) => {
    chunk.set(v.subarray(start, start + chunk.length));
    chunks.addTotals();
  });
  return chunks.totals();
}

/** One pass over the rows, in which each chunk of a matrix is loaded once for X · weights and for Xᵀv. No other may start before it ends. */
export class Chunks {
  private readonly operands = new Map<Block, WeighedBlock>();
  private readonly arena: Arena;
  private readonly whole: Float64Array;
  /** Each plain number's place among the chunk's columns. */
  private readonly places = new Map<Block, number>();
  private readonly numbers: Record<'values' | 'shifts' | 'weights' | 'totals', Float64Array>;
  private readonly indicators: {
    operand: WeighedBlock;
    codes: Int32Array;
    weights: Float64Array;
    totals: Float64Array;
  }[];
  private readonly others: WeighedBlock[];
  private readonly spread: () => void;
  private chunk: Float64Array;
  private start = 0;

  constructor(
    private readonly columns: BlockColumn[],
    private readonly rowCount: number,
    weights: Float64Array | undefined,
    private readonly wanted: Uint8Array | boolean = false,
  ) {
    const plain: { block: Block; weight: number }[] = [];
    for (let column = 0; column < columns.length; column++) {
      const weight = weights ? weights[column] : 0;
      if (weight === 0 && !this.isWanted(column)) continue;
      const { block, cells } = columns[column];
      if (block.codes || !block.values)
        addSparse(memoize(this.operands, block, () => weighedBlockOf(block)).weights, cells, weight);
      else
        plain[memoize(this.places, block, () => plain.push({ block, weight: 0 }) - 1)].weight +=
          weight * cells.values[0];
    }
    const all = [...this.operands.values()];
    const { joined, spread } = joinSmallest(all.filter(({ block }) => block.codes && !block.values));
    this.others = all.filter(({ block }) => !block.codes === !block.values);
    this.spread = spread;

    const length = chunkLengthFor(rowCount);
    const width = roundUp(plain.length, 4);
    const cells = sum(joined.map(({ block }) => block.size));
    const arena = (this.arena = new Arena((1 + width + joined.length) * length + 3 * width + 2 * cells));
    const zeros = (size: number): Float64Array => arena.numbers(size).fill(0);
    this.chunk = this.whole = arena.numbers(length);
    const values = arena.numbers(width * length).fill(0, plain.length * length);
    this.numbers = { values, shifts: zeros(width), weights: zeros(width), totals: zeros(width) };
    this.numbers.shifts.set(plain.map(({ block }) => block.shift));
    this.numbers.weights.set(plain.map(({ weight }) => weight));
    this.indicators = joined.map((operand) => ({
      operand,
      codes: arena.codes(length),
      weights: addScaled(zeros(operand.block.size), operand.weights),
      totals: zeros(operand.block.size),
    }));
  }

  /** `chunk` is the vector that `addProduct` adds to and `addTotals` reads. */
  forEach(visit: (chunk: Float64Array, start: number) => void): void {
    const { whole, rowCount, numbers } = this;
    const { length } = whole;
    for (let start = 0; start < rowCount; start += length) {
      const count = Math.min(length, rowCount - start);
      for (const [{ values, shift }, at] of this.places) {
        const source = values as Float64Array;
        numbers.values.set(count === source.length ? source : source.subarray(start, start + count), at * length);
        if (count < length) numbers.values.fill(shift, at * length + count, (at + 1) * length);
      }
      for (const { operand, codes } of this.indicators) loadChunk(codes, operand.block.codes as Codes, start, 0);
      this.chunk = whole.subarray(0, rowCount - start);
      this.start = start;
      visit(this.chunk, start);
    }
  }

  addProduct(): Float64Array {
    const { chunk, start, whole, arena, numbers } = this;
    const operands = addressesOf(whole, numbers.values, numbers.shifts, numbers.weights);
    arena.kernels.addColumns(...operands, numbers.shifts.length, whole.length);
    for (const { codes, weights } of this.indicators)
      arena.kernels.addCells(...addressesOf(whole, codes, weights), whole.length);
    for (const operand of this.others) addOther(chunk, start, operand);
    return chunk;
  }

  addTotals(): void {
    const { chunk, start, whole, arena, numbers } = this;
    const operands = addressesOf(whole.fill(0, chunk.length), numbers.values, numbers.shifts, numbers.totals);
    arena.kernels.totalColumns(...operands, numbers.shifts.length, whole.length);
    for (const { codes, totals } of this.indicators)
      arena.kernels.totalCells(...addressesOf(whole, codes, totals), whole.length);
    for (const operand of this.others) totalOther(chunk, start, operand);
  }

  /** Ask once, at the end. */
  totals(): Float64Array {
    for (const { operand, totals } of this.indicators) operand.totals.set(totals);
    this.spread();
    const result = new Float64Array(this.columns.length);
    this.columns.forEach(({ block, cells }, column) => {
      if (!this.isWanted(column)) return;
      const place = this.places.get(block);
      result[column] =
        place === undefined
          ? sparseDot(cells, (this.operands.get(block) as WeighedBlock).totals)
          : cells.values[0] * this.numbers.totals[place];
    });
    return result;
  }

  private isWanted(column: number): boolean {
    return typeof this.wanted === 'boolean' ? this.wanted : this.wanted[column] === 1;
  }
}

/** The intercept, or a number crossed with a factor. */
function addOther(chunk: Float64Array, start: number, { block, weights }: WeighedBlock): void {
  const { codes, values, shift } = block;
  const count = chunk.length;
  if (codes && values)
    for (let i = 0; i < count; i++) chunk[i] += weights[codes[start + i]] * (values[start + i] - shift);
  else for (let i = 0, weight = weights[0]; i < count; i++) chunk[i] += weight;
}

function totalOther(chunk: Float64Array, start: number, { block, totals }: WeighedBlock): void {
  const { codes, values, shift } = block;
  if (!codes || !values) totals[0] += sum(chunk);
  else for (let i = 0; i < chunk.length; i++) totals[codes[start + i]] += chunk[i] * (values[start + i] - shift);
}

/** A column's value in each row. */
export function columnValues(column: BlockColumn, rowCount: number): Float64Array {
  return multiplyInto(new Float64Array(rowCount), [column], Float64Array.of(1));
}
