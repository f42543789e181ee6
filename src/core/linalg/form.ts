/** vᵀMv for a symmetric M, and the entries of v from `start` up to `end`. */
export function formOf(
  matrix: Float64Array,
  width: number,
  indices: ArrayLike<number>,
  values: ArrayLike<number>,
  start: number,
  end: number,
): number {
  let total = 0;
  for (let s = start; s < end; s++) {
    const row = indices[s] * width;
    let before = 0;
    for (let t = start; t < s; t++) before += values[t] * matrix[row + indices[t]];
    total += values[s] * (2 * before + values[s] * matrix[row + indices[s]]);
  }
  return total;
}
