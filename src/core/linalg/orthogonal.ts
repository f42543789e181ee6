import { addSparse, toSparse, type Sparse } from './vector';

/**
 * Makes vectors orthonormal under Σ metric·a·b, by Gram-Schmidt applied twice. The sparsest go first, which keeps
 * the result sparse.
 */
export function orthonormalize(vectors: Sparse[], metric: Float64Array): Sparse[] {
  const basis: Sparse[] = [];
  const scratch = new Float64Array(metric.length);
  for (const vector of [...vectors].sort((a, b) => a.indices.length - b.indices.length)) {
    addSparse(scratch.fill(0), vector);
    projectOff(scratch, basis, metric);
    const rest = toSparse(scratch);
    const length = Math.sqrt(weightedDot(rest, scratch, metric));
    basis.push({ indices: rest.indices, values: rest.values.map((value) => value / length) });
  }
  return basis;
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
