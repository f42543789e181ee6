import { spreadRows } from '../../linalg/shuffle';
import { range } from '../../linalg/vector';

const mostPoints = 1500;
const extremesKept = 25;

/** The rows to draw: all of them, or an even spread together with those at both ends of each measure. */
export function sampleRows(rowCount: number, measures: Float64Array[]): number[] {
  if (rowCount <= mostPoints) return range(rowCount);
  const rows = new Set(spreadRows(rowCount, mostPoints - 2 * extremesKept * measures.length));
  for (const measure of measures) {
    const sorted = measure.filter(Number.isFinite).sort();
    for (const sign of [-1, 1]) {
      const limit = sorted[sign < 0 ? extremesKept - 1 : sorted.length - extremesKept];
      let ties = 0;
      measure.forEach((value, row) => {
        if (sign * value > sign * limit || (value === limit && ties++ < extremesKept)) rows.add(row);
      });
    }
  }
  return [...rows].sort((a, b) => a - b);
}
