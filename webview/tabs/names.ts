import { formatNumber } from '../../src/core/base/wording';

/** The levels in a design column's name: `a[T.p]:b[u]` has p and u. */
export function levelsIn(name: string): string[] {
  return [...name.matchAll(/\[(?:[TS]\.)?(.*?)\](?=:|$)/gs)].map(([, level]) => level);
}

/** A number for a narrow cell, where a cut one would mislead. */
export function narrowNumber(value: number | null | undefined, digits: number): string {
  const fitting = [digits, 3].map((count) => formatNumber(value, count)).find((text) => text.length <= 8);
  return fitting ?? Number(value).toExponential(1).replace('e+', 'e');
}
