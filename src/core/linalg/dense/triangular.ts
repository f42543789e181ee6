import type { Checkpoint } from '../../base/checkpoint';
import { addProducts, mirror, rowsOf } from './products';

// Dense kernels for a lower triangle L, stored by rows of `width` entries. A zero on its diagonal marks a skipped column.

const four = new Float64Array(4);

/** How many rows or columns are taken together. What lies within such a strip is left to plain loops. */
export function stripSize(width: number): number {
  return width > 1200 ? 64 : 32;
}

/** Solves Lx = b in place, for as many entries as x has. Those before `solved` are known, and those before `start` count for nothing. */
export function substituteForward(
  lower: Float64Array,
  width: number,
  x: Float64Array,
  start: number,
  solved = start,
): void {
  for (let first = solved; first < x.length; first += 4) {
    const rows = Math.min(4, x.length - first);
    dotRows(x, start, lower, first * width + start, width, rows, first - start);
    for (let i = first; i < first + rows; i++) {
      const pivot = lower[i * width + i];
      let known = four[i - first];
      for (let j = first; j < i; j++) known += lower[i * width + j] * x[j];
      x[i] = pivot > 0 ? (x[i] - known) / pivot : 0;
    }
  }
}

/** Solves Lᵀx = b in place, for as many entries as x has. */
export function substituteBack(lower: Float64Array, width: number, x: Float64Array): void {
  for (let i = x.length - 1; i >= 0; i--) {
    const row = i * width;
    const value = (x[i] = lower[row + i] > 0 ? x[i] / lower[row + i] : 0);
    if (value !== 0) for (let j = 0; j < i; j++) x[j] -= lower[row + j] * value;
  }
}

/** The forward substitution of all rows of `strip`, in their entries from `start` up to `end`. Those before are zero. */
export function substituteStrip(
  lower: Float64Array,
  width: number,
  strip: Float64Array,
  start: number,
  end: number,
): void {
  const count = strip.length / width;
  for (let first = start; first < end; first += stripSize(width)) {
    const last = Math.min(end, first + stripSize(width));
    const solved = rowsOf(strip, width, count, start);
    const above = rowsOf(lower, width, last - first, first * width + start);
    if (first > start) addProducts({ values: strip, width, start: first }, solved, above, first - start, { scale: -1 });
    for (let row = 0; row < count; row++)
      substituteForward(lower, width, strip.subarray(row * width, row * width + last), first);
  }
}

/** (LLᵀ)⁻¹ = L⁻ᵀL⁻¹, with zeros for the skipped columns. */
export function invertProduct(lower: Float64Array, width: number, checkpoint: Checkpoint): Float64Array {
  // Row j holds column j of L⁻¹.
  const upper = new Float64Array(width * width);
  for (let j = 0; j < width; j++) upper[j * width + j] = 1;
  for (let first = 0; first < width; first += 2 * stripSize(width)) {
    checkpoint('Standard errors', first / width / 2);
    substituteStrip(lower, width, upper.subarray(first * width, (first + 2 * stripSize(width)) * width), first, width);
  }
  const inverse = new Float64Array(width * width);
  const rows = rowsOf(upper, width, width);
  const progress = (fraction: number): void => checkpoint('Standard errors', (1 + fraction) / 2);
  addProducts({ values: inverse, width }, rows, rows, width, { isLower: true, isLeftUpper: true, progress });
  return mirror(inverse, width);
}

export function dotRange(a: Float64Array, aStart: number, b: Float64Array, bStart: number, count: number): number {
  let even = 0;
  let odd = count % 2 ? a[aStart + count - 1] * b[bStart + count - 1] : 0;
  for (let i = 1; i < count; i += 2) {
    even += a[aStart + i - 1] * b[bStart + i - 1];
    odd += a[aStart + i] * b[bStart + i];
  }
  return even + odd;
}

/** Leaves in `four` the products of a range of `a` with up to four successive rows of `b`, which share its loads. */
function dotRows(
  a: Float64Array,
  aStart: number,
  b: Float64Array,
  bStart: number,
  width: number,
  rows: number,
  count: number,
): void {
  if (rows < 4) {
    for (let k = 0; k < rows; k++) four[k] = dotRange(a, aStart, b, bStart + k * width, count);
    return;
  }
  const twice = 2 * width;
  const thrice = 3 * width;
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  for (let i = aStart, at = bStart, end = aStart + count; i < end; i++, at++) {
    const value = a[i];
    first += value * b[at];
    second += value * b[at + width];
    third += value * b[at + twice];
    fourth += value * b[at + thrice];
  }
  four[0] = first;
  four[1] = second;
  four[2] = third;
  four[3] = fourth;
}
