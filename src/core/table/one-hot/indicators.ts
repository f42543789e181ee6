import { once } from '../../base/memoize';
import { indicesWhere, type Codes } from '../../linalg/codes';
import { extentOf, sum, type Extent } from '../../linalg/vector';

/** A column that only says yes or no, with the rows in which it says yes. */
export interface Indicator {
  name: string;
  rows: () => Uint32Array;
}

/** What a column of a table and a variable of a model have in common. */
type Cells = { values: Float64Array; extent?: Extent } | { codes: Codes; levels: string[] };

/** For numbers that are all 0 or 1, and for true and false, gaps aside. */
export function asIndicator(name: string, cells: Cells): Indicator | undefined {
  if ('codes' in cells) {
    const { codes, levels } = cells;
    if (levels.length === 0 || !levels.every((level) => /^(true|false)$/i.test(level))) return undefined;
    const isTrue = levels.map((level) => level.length === 'true'.length);
    return { name, rows: once(() => indicesWhere(codes.length, (row) => isTrue[codes[row]])) };
  }
  const { values, extent = extentOf(values) } = cells;
  if (extent.low < 0 || extent.high > 1 || extent.finiteCount === 0 || hasFraction(values)) return undefined;
  return { name, rows: once(() => indicesWhere(values.length, (row) => values[row] === 1)) };
}

/** How many rows have one of them set, or −1 if a row has two. */
export function coverOf(indicators: Indicator[], rowCount: number): number {
  const count = sum(indicators.map(({ rows }) => rows().length));
  if (count > rowCount) return -1;
  const isSet = new Uint8Array(rowCount);
  return indicators.every(({ rows }) => rows().every((row) => !isSet[row]++)) ? count : -1;
}

function hasFraction(values: Float64Array): boolean {
  for (let row = 0; row < values.length; row++) if (values[row] * (1 - values[row]) > 0) return true;
  return false;
}
