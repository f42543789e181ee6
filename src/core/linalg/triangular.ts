import type { Checkpoint } from '../base/checkpoint';

// Dense kernels for a lower triangle L, stored by rows of `width` entries. A zero on its diagonal marks a skipped column.

const four = new Float64Array(4);

/** Solves Lx = b in place, for as many entries as x has. Those before `start` must be zero. */
export function substituteForward(lower: Float64Array, width: number, x: Float64Array, start: number): void {
  for (let first = start; first < x.length; first += 4) {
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

/** (LLᵀ)⁻¹ = L⁻ᵀL⁻¹, with zeros for the skipped columns. */
export function invertProduct(lower: Float64Array, width: number, checkpoint: Checkpoint): Float64Array {
  const inverse = new Float64Array(width * width);
  // Row j of the upper triangle first holds column j of L⁻¹, and is then overwritten by row j of the result.
  for (let j = 0; j < width; j++) {
    if (j % 16 === 0) checkpoint('Standard errors', j / width / 2);
    inverse[j * width + j] = 1;
    substituteForward(lower, width, inverse.subarray(j * width, (j + 1) * width), j);
  }
  for (let j = 0; j < width; j++) {
    if (j % 16 === 0) checkpoint('Standard errors', 0.5 + j / width / 2);
    for (let i = j; i < width; i += 4) {
      const rows = Math.min(4, width - i);
      dotRows(inverse, j * width + i, inverse, i * width + i, width, rows, width - i);
      for (let k = 0; k < rows; k++) inverse[j * width + i + k] = four[k];
    }
  }
  for (let j = 0; j < width; j++) for (let i = 0; i < j; i++) inverse[j * width + i] = inverse[i * width + j];
  return inverse;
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
