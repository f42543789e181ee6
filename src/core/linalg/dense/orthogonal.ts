import type { Checkpoint } from '../../base/checkpoint';
import { addScaled, addSparse, concatenate, dot, product, toSparse, type Sparse } from '../vector';
import { addProducts, columnsOf, rowsOf } from './products';

/**
 * Makes vectors orthonormal under Σ metric·a·b, by Gram-Schmidt applied twice. The sparsest go first, which keeps
 * the result sparse.
 */
export function orthonormalize(vectors: Sparse[], metric: Float64Array, checkpoint: Checkpoint): Sparse[] {
  const sorted = vectors.toSorted((a, b) => a.indices.length - b.indices.length);
  const isDense = sorted.length > 2 * strip && sorted[sorted.length >> 1].indices.length > metric.length / 50;
  if (isDense) return orthonormalizeDense(sorted, metric, checkpoint);
  const basis: Sparse[] = [];
  const scratch = new Float64Array(metric.length);
  for (const vector of sorted) {
    addSparse(scratch.fill(0), vector);
    projectOff(scratch, basis, metric);
    const rest = toSparse(scratch);
    const length = Math.sqrt(weightedDot(rest, scratch, metric));
    basis.push({ indices: rest.indices, values: rest.values.map((value) => value / length) });
  }
  return basis;
}

const strip = 32;

/** The same, a strip of vectors at a time, for the many long null vectors of a table with more columns than rows. */
function orthonormalizeDense(vectors: Sparse[], metric: Float64Array, checkpoint: Checkpoint): Sparse[] {
  const width = metric.length;
  const values = new Float64Array(vectors.length * width);
  const rows = vectors.map((vector, at) => addSparse(values.subarray(at * width, (at + 1) * width), vector));
  for (let first = 0; first < rows.length; first += strip) {
    checkpoint('Fitting', (first / rows.length) ** 2);
    const own = rows.slice(first, first + strip);
    for (let pass = 0; pass < 2; pass++) {
      const along = new Float64Array(own.length * first);
      const weighed = concatenate(own.map((row) => product(row, metric)));
      addProducts(
        { values: along, width: first },
        rowsOf(weighed, width, own.length),
        rowsOf(values, width, first),
        width,
      );
      const target = { values, width, start: first * width };
      addProducts(target, rowsOf(along, first, own.length), columnsOf(values, width), first, { scale: -1 });
      own.forEach((row, at) => {
        for (const earlier of own.slice(0, at)) addScaled(row, earlier, -dot(row, earlier, metric));
        const length = Math.sqrt(dot(row, row, metric));
        for (let j = 0; j < width; j++) row[j] /= length;
      });
    }
  }
  return rows.map(toSparse);
}

/** Removes from `target` its part along an orthonormal basis. */
export function projectOff(target: Float64Array, basis: Sparse[], metric: Float64Array): Float64Array {
  for (let pass = 0; pass < 2; pass++) {
    for (const vector of basis) {
      const along = weightedDot(vector, target, metric);
      if (along !== 0) addSparse(target, vector, -along);
    }
  }
  return target;
}

function weightedDot({ indices, values }: Sparse, dense: Float64Array, metric: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < indices.length; at++) sum += metric[indices[at]] * values[at] * dense[indices[at]];
  return sum;
}
