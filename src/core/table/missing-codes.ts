import { extentOf } from '../linalg/vector';
import type { NumberColumn } from './column';
import { looksLikeMissingCode } from './grammar/missing';

/** The values at the ends of a column that look like codes for missing, and lie far outside the rest. */
export function findMissingCodes({ type, values, extent }: NumberColumn): number[] {
  if (type !== 'number' || ![extent.low, extent.high].some(looksLikeMissingCode)) return [];
  const suspects = new Set<number>();
  let rest = extent;
  for (let round = 0; round < 4 && [rest.low, rest.high].some(looksLikeMissingCode); round++) {
    for (const end of [rest.low, rest.high].filter(looksLikeMissingCode)) suspects.add(end);
    rest = extentOf(values.filter((value) => !suspects.has(value)));
  }
  const spread = rest.high - rest.low;
  if (rest.finiteCount < 5 || !(spread > 0)) return [];
  const isFar = (value: number): boolean =>
    Math.max(value - rest.high, rest.low - value) > 1.5 * spread || (value <= -99 && rest.low >= 0);
  return [...suspects].filter(isFar).sort((a, b) => a - b);
}
