import { memoize, once } from '../base/memoize';
import { addScaled, largest, transpose } from '../linalg/vector';
import type { Rank } from './rank';

/** A pivot this large, among weights scaled to 1, is no rounding error. */
const clearPivot = 1e-5;
const mostEntries = 200_000;

/**
 * Tells how much rank a design loses with some of its columns: their count, less the rank of their weights in the null
 * vectors. Only where that rank is plainly as large as it can be; otherwise undefined, and the rows must decide.
 */
export function rankLoss({ nullVectors, estimable }: Rank): (columns: number[]) => number | undefined {
  const relationsOf = once(() => transpose(nullVectors, estimable.length));
  return (columns) => {
    const rows = columns.filter((column) => !estimable[column]).map((column) => relationsOf()[column]);
    const places = new Map<number, number>();
    for (const { indices } of rows) for (const relation of indices) memoize(places, relation, () => places.size);
    const most = Math.min(rows.length, places.size);
    if (most <= 1) return columns.length - most;
    if (rows.length * places.size > mostEntries) return undefined;
    const dense = rows.map(({ indices, values }) => {
      const row = new Float64Array(places.size);
      const size = largest(values);
      indices.forEach((relation, at) => (row[places.get(relation) as number] = values[at] / size));
      return row;
    });
    return clearRank(dense) === most ? columns.length - most : undefined;
  };
}

/** Gaussian elimination, each row on its largest entry. */
function clearRank(rows: Float64Array[]): number {
  const done: { row: Float64Array; pivot: number }[] = [];
  for (const row of rows) {
    for (const earlier of done) addScaled(row, earlier.row, -row[earlier.pivot] / earlier.row[earlier.pivot]);
    const size = largest(row);
    if (size > clearPivot) done.push({ row, pivot: row.findIndex((value) => Math.abs(value) === size) });
  }
  return done.length;
}
