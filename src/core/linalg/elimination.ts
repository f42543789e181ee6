import type { Checkpoint } from '../base/checkpoint';
import type { Gram } from './gram';

// Eliminates the diagonal run D of an arrow matrix [D B; Bᵀ C].

/** E = D⁻¹B by its non-zero entries: row d is at `rowStarts[d]` up to `rowStarts[d + 1]`. */
export interface Ratios {
  rowStarts: Int32Array;
  positions: Uint16Array;
  values: Float64Array;
}

export function ratiosOf({ run, width, diagonal, cross }: Gram): Ratios {
  const rowStarts = new Int32Array(run.count + 1);
  // Room costs no memory until it is written to.
  const positions = new Uint16Array(run.count * width + 1);
  const values = new Float64Array(run.count * width + 1);
  cross.forEachRow((d, entries, offset) => {
    const pivot = diagonal[d];
    let next = rowStarts[d];
    // A zero is written over by the next entry. A branch to pass over it would be guessed wrong too often.
    for (let j = 0; j < width && pivot > 0; j++) {
      const entry = entries[offset + j];
      positions[next] = j;
      values[next] = entry / pivot;
      next += +(entry !== 0);
    }
    rowStarts[d + 1] = next;
  });
  return { rowStarts, positions, values };
}

/** The lower triangle of S = C − BᵀE. */
export function schurComplement(
  { run, width, diagonal, dense }: Gram,
  { rowStarts, positions, values }: Ratios,
  checkpoint: Checkpoint,
): Float64Array {
  const lower = dense.slice();
  diagonal.forEach((pivot, d) => {
    if (d % 256 === 0) checkpoint('Fitting', d / run.count);
    subtractOuter(lower, width, positions, values, rowStarts[d], rowStarts[d + 1], pivot);
  });
  return lower;
}

/** b_dense − Eᵀb_run */
export function eliminateFrom(
  { run, width }: Gram,
  { rowStarts, positions, values }: Ratios,
  b: Float64Array,
): Float64Array {
  const y = new Float64Array(width);
  y.set(b.subarray(0, run.start));
  y.set(b.subarray(run.start + run.count), run.start);
  for (let d = 0; d < run.count; d++) {
    const value = b[run.start + d];
    if (value !== 0) for (let at = rowStarts[d]; at < rowStarts[d + 1]; at++) y[positions[at]] -= values[at] * value;
  }
  return y;
}

/** Takes scale · vvᵀ off a lower triangle, for the entries of v from `start` up to `end`. */
function subtractOuter(
  lower: Float64Array,
  width: number,
  positions: Uint16Array,
  values: Float64Array,
  start: number,
  end: number,
  scale: number,
): void {
  for (let s = start; s < end; s++) {
    const row = positions[s] * width;
    const scaled = values[s] * scale;
    for (let t = start; t <= s; t++) lower[row + positions[t]] -= scaled * values[t];
  }
}
