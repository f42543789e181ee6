import { memoize } from '../base/memoize';

/** Entries by index. An index may repeat, in which case its values add up. */
export interface Sparse {
  readonly indices: readonly number[];
  readonly values: readonly number[];
}

/** A sparse vector while it is being built. */
export interface SparseDraft {
  indices: number[];
  values: number[];
}

export const noEntries: Sparse = { indices: [], values: [] };
const one = [1];
const units: Sparse[] = [];

/** Each is made once: a factor of 50,000 levels would otherwise keep the garbage collector busier than the fit. */
export function unit(index: number): Sparse {
  while (units.length <= index) units.push({ indices: [units.length], values: one });
  return units[index];
}

export function toSparse(dense: Float64Array): Sparse {
  const sparse: SparseDraft = { indices: [], values: [] };
  for (let index = 0; index < dense.length; index++) {
    if (dense[index] === 0) continue;
    sparse.indices.push(index);
    sparse.values.push(dense[index]);
  }
  return sparse;
}

export function addSparse(target: Float64Array, { indices, values }: Sparse, scale = 1): Float64Array {
  for (let at = 0; at < indices.length; at++) target[indices[at]] += scale * values[at];
  return target;
}

export function sparseDot({ indices, values }: Sparse, dense: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < indices.length; at++) sum += values[at] * dense[indices[at]];
  return sum;
}

/** vᵀMv for a symmetric M. */
export function formOf(matrix: Float64Array, width: number, { indices, values }: Sparse): number {
  let total = 0;
  for (let s = 0; s < indices.length; s++) {
    const row = indices[s] * width;
    let before = 0;
    for (let t = 0; t < s; t++) before += values[t] * matrix[row + indices[t]];
    total += values[s] * (2 * before + values[s] * matrix[row + indices[s]]);
  }
  return total;
}

/** Σ weights[k] · columns[k], for a square matrix given by its columns. */
export function combine(columns: Sparse[], weights: Float64Array): Float64Array {
  const sum = new Float64Array(weights.length);
  for (let k = 0; k < weights.length; k++) if (weights[k] !== 0) addSparse(sum, columns[k], weights[k]);
  return sum;
}

/** The rows of a matrix given by its columns. Most are units, so a row is built only once it proves to be none. */
export function transpose(columns: Sparse[], length = columns.length): Sparse[] {
  const rows = new Array<Sparse>(length).fill(noEntries);
  const drafts = new Map<number, SparseDraft>();
  columns.forEach(({ indices, values }, column) => {
    for (let at = 0; at < indices.length; at++) {
      const row = indices[at];
      if (rows[row] === noEntries && values[at] === 1) {
        rows[row] = unit(column);
        continue;
      }
      const draft = memoize(drafts, row, () => ({ indices: [...rows[row].indices], values: [...rows[row].values] }));
      draft.indices.push(column);
      draft.values.push(values[at]);
      rows[row] = draft;
    }
  });
  return rows;
}

export function addScaled(target: Float64Array, source: Float64Array, scale = 1): Float64Array {
  for (let index = 0; index < target.length; index++) target[index] += scale * source[index];
  return target;
}

/** Sums of long vectors are taken in chunks of this length, which keeps their rounding error small. */
export const chunkLength = 1024;

/** Σ w·a·b */
export function dot(a: Float64Array, b: Float64Array, w?: Float64Array): number {
  let total = 0;
  for (let start = 0; start < a.length; start += chunkLength) {
    const end = Math.min(a.length, start + chunkLength);
    let sum = 0;
    if (w) for (let i = start; i < end; i++) sum += w[i] * a[i] * b[i];
    else for (let i = start; i < end; i++) sum += a[i] * b[i];
    total += sum;
  }
  return total;
}

export function norm(a: Float64Array): number {
  return Math.sqrt(dot(a, a));
}

export function sum(a: ArrayLike<number>): number {
  let total = 0;
  for (let start = 0; start < a.length; start += chunkLength) {
    const end = Math.min(a.length, start + chunkLength);
    let chunk = 0;
    for (let i = start; i < end; i++) chunk += a[i];
    total += chunk;
  }
  return total;
}

/** The largest absolute value, or NaN if there is one. */
export function largest(a: ArrayLike<number>): number {
  let most = 0;
  for (let i = 0; i < a.length; i++) {
    const size = Math.abs(a[i]);
    if (!(size <= most)) most = Math.max(most, size);
  }
  return most;
}

export interface Extent {
  low: number;
  high: number;
  finiteCount: number;
  total: number;
}

/** The range and the sum of a column's finite values. */
export function extentOf(values: Float64Array): Extent {
  const ends = Float64Array.of(Infinity, -Infinity, 0);
  let finiteCount = 0;
  for (let start = 0; start < values.length; start += chunkLength) finiteCount += widenByChunk(ends, values, start);
  return { low: ends[0], high: ends[1], finiteCount, total: ends[2] };
}

/** Returns how many of the chunk's values are finite. One long loop would be compiled while it chunks, and be slower. */
function widenByChunk(ends: Float64Array, values: Float64Array, start: number): number {
  const end = Math.min(values.length, start + chunkLength);
  let low = ends[0];
  let high = ends[1];
  let total = 0;
  let finiteCount = end - start;
  for (let i = start; i < end; i++) {
    const value = values[i];
    if (!(value >= low && value <= high)) {
      if (!Number.isFinite(value)) {
        finiteCount--;
        continue;
      }
      if (value < low) low = value;
      if (value > high) high = value;
    }
    total += value;
  }
  ends[0] = low;
  ends[1] = high;
  ends[2] += total;
  return finiteCount;
}

/** The mean, corrected by a second pass, so that equal values give exactly that value. */
export function mean(a: Float64Array, w?: Float64Array): number {
  const total = w ? sum(w) : a.length;
  const rough = (w ? dot(a, w) : sum(a)) / total;
  let correction = 0;
  for (let start = 0; start < a.length; start += chunkLength) correction += chunkDeviations(a, w, rough, start);
  return rough + correction / total;
}

/** The mean of finite values. Only far from zero does it need its second pass. */
export function centreOf(values: Float64Array, { low, high, total }: Extent): number {
  return Math.abs(low) > 100 * (high - low) ? mean(values) : total / values.length;
}

function chunkDeviations(a: Float64Array, w: Float64Array | undefined, centre: number, start: number): number {
  let total = 0;
  for (let i = start, end = Math.min(a.length, start + chunkLength); i < end; i++)
    total += (w ? w[i] : 1) * (a[i] - centre);
  return total;
}

/** The sum of squares about the mean. The mean itself is rounded, which matters when the spread is a tiny part of it. */
export function centredSquares(a: Float64Array, w?: Float64Array): number {
  const centre = mean(a, w);
  let squares = 0;
  let deviations = 0;
  for (let start = 0; start < a.length; start += chunkLength) {
    squares += chunkSquares(a, w, centre, start);
    deviations += chunkDeviations(a, w, centre, start);
  }
  return Math.max(0, squares - deviations ** 2 / (w ? sum(w) : a.length));
}

function chunkSquares(a: Float64Array, w: Float64Array | undefined, centre: number, start: number): number {
  let total = 0;
  for (let i = start, end = Math.min(a.length, start + chunkLength); i < end; i++)
    total += (w ? w[i] : 1) * (a[i] - centre) * (a[i] - centre);
  return total;
}

export function product(a: Float64Array, b: Float64Array | undefined, into?: Float64Array): Float64Array {
  if (!b) return a;
  const result = into ?? new Float64Array(a.length);
  for (let i = 0; i < a.length; i++) result[i] = a[i] * b[i];
  return result;
}

export function minus(
  a: Float64Array,
  amount: number,
  result: Float64Array = new Float64Array(a.length),
): Float64Array {
  for (let i = 0; i < a.length; i++) result[i] = a[i] - amount;
  return result;
}

export function range(length: number): number[] {
  const indices: number[] = [];
  for (let index = 0; index < length; index++) indices.push(index);
  return indices;
}

/** How many entries of a sorted array are less than the value. */
export function countBelow(sorted: ArrayLike<number>, value: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function concatenate(parts: Float64Array[]): Float64Array {
  const whole = new Float64Array(sum(parts.map(({ length }) => length)));
  parts.reduce((start, part) => (whole.set(part, start), start + part.length), 0);
  return whole;
}

export function repeat(values: Float64Array, count: number): Float64Array {
  return concatenate(new Array<Float64Array>(count).fill(values));
}

export function moveSparse({ indices, values }: Sparse, distance: number): Sparse {
  return { indices: indices.map((index) => index + distance), values };
}

export function finiteOrNull(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}

export function joinSparse(a: Sparse, b: Sparse, scale = 1): Sparse {
  return { indices: [...a.indices, ...b.indices], values: [...a.values, ...b.values.map((value) => scale * value)] };
}

/** How many of the finite values lie in each of some equal bins from `low` to `high`, both included. */
export function histogram(values: Float64Array, low: number, high: number, binCount: number): number[] {
  const counts = new Int32Array(binCount);
  // A value on the edge between two bins goes to the lower one, however it is rounded.
  const scale = high > low ? (binCount - 1e-9) / (high - low) : 0;
  for (let row = 0; row < values.length; row++) {
    const bin = (values[row] - low) * scale;
    if (bin >= 0 && bin < binCount) counts[bin | 0]++;
  }
  return [...counts];
}
