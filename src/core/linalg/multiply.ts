import { memoize } from '../base/memoize';
import type { Block, BlockColumn } from './block-matrix';
import type { Codes } from './codes';
import { joinSmallest } from './joint';
import { addSparse, runLength, sparseDot } from './vector';

// Products of a block matrix with a vector. They go a run of rows at a time, so that the run stays in the cache.

/** Does its work on the rows from `start` on, as many as `run` is long. */
export type RunStep = (run: Float64Array, start: number) => void;

export function forEachRun(v: Float64Array, step: RunStep): Float64Array {
  for (let start = 0; start < v.length; start += runLength) step(v.subarray(start, start + runLength), start);
  return v;
}

/** Adds `scale · X · weights` to `target`. */
export function multiplyInto(
  target: Float64Array,
  columns: BlockColumn[],
  weights: Float64Array,
  scale = 1,
): Float64Array {
  return forEachRun(target, multiplier(columns, weights, scale));
}

/** Xᵀv, with zeros for the columns that are not `wanted`. */
export function transposeMultiply(columns: BlockColumn[], v: Float64Array, wanted?: Uint8Array): Float64Array {
  const { add, result } = totaller(columns, wanted);
  forEachRun(v, add);
  return result();
}

/** Adds `scale · X · weights` to each run that it is given. */
export function multiplier(columns: BlockColumn[], weights: Float64Array, scale = 1): RunStep {
  const perCell = new Map<Block, Float64Array>();
  columns.forEach(({ block, cells }, column) => {
    if (weights[column] !== 0)
      addSparse(
        memoize(perCell, block, () => new Float64Array(block.size)),
        cells,
        scale * weights[column],
      );
  });
  return inTrios(perCell, { numbers: addNumbers, indicators: addIndicators, other: addOther }).step;
}

/** Collects Xᵀv from the runs of v that it is given. Ask for the result once. */
export function totaller(columns: BlockColumn[], wanted?: Uint8Array): { add: RunStep; result: () => Float64Array } {
  const perCell = new Map<Block, Float64Array>();
  columns.forEach(
    ({ block }, column) =>
      (wanted && !wanted[column]) || perCell.has(block) || perCell.set(block, new Float64Array(block.size)),
  );
  const { step, spread } = inTrios(perCell, { numbers: totalNumbers, indicators: totalIndicators, other: totalOther });
  const result = (): Float64Array => {
    spread();
    return new Float64Array(columns.length).map((_, at) =>
      wanted && !wanted[at] ? 0 : sparseDot(columns[at].cells, perCell.get(columns[at].block) as Float64Array),
    );
  };
  return { add: step, result };
}

/** A block, with a weight or a total for each of its cells. */
interface Operand {
  codes: Codes | undefined;
  values: Float64Array | undefined;
  shift: number;
  cells: Float64Array;
}

type Kernel = (run: Float64Array, start: number, a: Operand, b: Operand, c: Operand) => void;

/**
 * A loop costs little more for three blocks than for one, so plain numbers and plain indicators go in threes, filled
 * up with a repeat whose cells count for nothing.
 */
function inTrios(
  perCell: Map<Block, Float64Array>,
  kernels: Record<'numbers' | 'indicators' | 'other', Kernel>,
): { step: RunStep; spread: () => void } {
  const operands = [...perCell].map(([{ codes, values, shift }, cells]): Operand => ({ codes, values, shift, cells }));
  const calls = operands
    .filter(({ codes, values }) => !codes === !values)
    .map((a) => ({ kernel: kernels.other, a, b: a, c: a }));
  const { joined, spread } = joinSmallest(
    [...perCell].flatMap(([block, cells]) => (block.codes && !block.values ? { block, cells } : [])),
  );
  const alike = {
    numbers: operands.filter(({ codes, values }) => values && !codes),
    indicators: joined.map(({ block: { codes }, cells }): Operand => ({ codes, values: undefined, shift: 0, cells })),
  };
  for (const kind of ['numbers', 'indicators'] as const) {
    for (let at = 0; at < alike[kind].length; at += 3) {
      const a = alike[kind][at];
      const [b, c] = [1, 2].map(
        (offset) => alike[kind][at + offset] ?? { ...a, cells: new Float64Array(a.cells.length) },
      );
      calls.push({ kernel: kernels[kind], a, b, c });
    }
  }
  const step: RunStep = (run, start) => {
    for (const { kernel, a, b, c } of calls) kernel(run, start, a, b, c);
  };
  return { step, spread };
}

function addNumbers(run: Float64Array, start: number, a: Operand, b: Operand, c: Operand): void {
  const x = a.values as Float64Array;
  const y = b.values as Float64Array;
  const z = c.values as Float64Array;
  const {
    shift: p,
    cells: { 0: u },
  } = a;
  const {
    shift: q,
    cells: { 0: v },
  } = b;
  const {
    shift: r,
    cells: { 0: w },
  } = c;
  for (let i = 0, row = start, count = run.length; i < count; i++, row++)
    run[i] += u * (x[row] - p) + v * (y[row] - q) + w * (z[row] - r);
}

function addIndicators(run: Float64Array, start: number, a: Operand, b: Operand, c: Operand): void {
  const x = a.codes as Codes;
  const y = b.codes as Codes;
  const z = c.codes as Codes;
  const u = a.cells;
  const v = b.cells;
  const w = c.cells;
  for (let i = 0, row = start, count = run.length; i < count; i++, row++) run[i] += u[x[row]] + v[y[row]] + w[z[row]];
}

function addOther(run: Float64Array, start: number, { codes, values, shift, cells }: Operand): void {
  const count = run.length;
  if (codes && values) for (let i = 0; i < count; i++) run[i] += cells[codes[start + i]] * (values[start + i] - shift);
  else for (let i = 0, weight = cells[0]; i < count; i++) run[i] += weight;
}

function totalNumbers(run: Float64Array, start: number, a: Operand, b: Operand, c: Operand): void {
  const x = a.values as Float64Array;
  const y = b.values as Float64Array;
  const z = c.values as Float64Array;
  const p = a.shift;
  const q = b.shift;
  const r = c.shift;
  let first = 0;
  let second = 0;
  let third = 0;
  for (let i = 0, row = start, count = run.length; i < count; i++, row++) {
    const value = run[i];
    first += value * (x[row] - p);
    second += value * (y[row] - q);
    third += value * (z[row] - r);
  }
  a.cells[0] += first;
  b.cells[0] += second;
  c.cells[0] += third;
}

function totalIndicators(run: Float64Array, start: number, a: Operand, b: Operand, c: Operand): void {
  const x = a.codes as Codes;
  const y = b.codes as Codes;
  const z = c.codes as Codes;
  const u = a.cells;
  const v = b.cells;
  const w = c.cells;
  for (let i = 0, row = start, count = run.length; i < count; i++, row++) {
    const value = run[i];
    u[x[row]] += value;
    v[y[row]] += value;
    w[z[row]] += value;
  }
}

function totalOther(run: Float64Array, start: number, { codes, values, shift, cells }: Operand): void {
  const count = run.length;
  let total = 0;
  if (codes && values) for (let i = 0; i < count; i++) cells[codes[start + i]] += run[i] * (values[start + i] - shift);
  else for (let i = 0; i < count; i++) total += run[i];
  cells[0] += total;
}
