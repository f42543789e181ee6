import { range } from '../../linalg/vector';

const mostPoints = 1500;
const extremesKept = 25;

/** The rows to draw: all of them, or an even spread together with those at both ends of each measure. */
export function sampleRows(rowCount: number, measures: Float64Array[]): number[] {
  if (rowCount <= mostPoints) return range(rowCount);
  // Steps of the golden ratio cannot fall in with a period of the data.
  const rows = new Set(
    range(mostPoints - 2 * extremesKept * measures.length).map((step) =>
      Math.floor(((step * 0.618033988749895) % 1) * rowCount),
    ),
  );
  for (const measure of measures) {
    const sorted = measure.filter(Number.isFinite).sort();
    for (const [sign, limit] of [
      [-1, sorted[extremesKept - 1]],
      [1, sorted[sorted.length - extremesKept]],
    ]) {
      let ties = 0;
      measure.forEach(
        (value, row) => (sign * value > sign * limit || (value === limit && ties++ < extremesKept)) && rows.add(row),
      );
    }
  }
  return [...rows].sort((a, b) => a - b);
}

/** Interpolates between order statistics, as R and NumPy do by default. */
export function quantile(sorted: Float64Array, probability: number): number {
  const position = probability * (sorted.length - 1);
  const below = Math.floor(position);
  return sorted[below] + (position - below) * (sorted[Math.ceil(position)] - sorted[below]);
}
