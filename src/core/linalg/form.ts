/** vᵀMv for a symmetric M, and the entries of v from `start` up to `end`. */
export function formOf(
  matrix: Float64Array,
  width: number,
  indices: ArrayLike<number>,
  values: ArrayLike<number>,
  start: number,
  end: number,
): number {
  const odd = (end - start) % 2;
  let total = odd ? values[start] ** 2 * matrix[indices[start] * (width + 1)] : 0;
  // Two rows at a time: neither sum waits for the other.
  for (let s = start + odd; s < end; s += 2) {
    const upper = indices[s] * width;
    const lower = indices[s + 1] * width;
    let upperSum = 0;
    let lowerSum = 0;
    for (let t = start; t < s; t++) {
      upperSum += values[t] * matrix[upper + indices[t]];
      lowerSum += values[t] * matrix[lower + indices[t]];
    }
    lowerSum += values[s] * matrix[lower + indices[s]];
    total += values[s] * (2 * upperSum + values[s] * matrix[upper + indices[s]]);
    total += values[s + 1] * (2 * lowerSum + values[s + 1] * matrix[lower + indices[s + 1]]);
  }
  return total;
}
