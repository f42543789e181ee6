import { formatNumber } from '../../src/core/base/wording';

/** A number for a narrow cell, where a cut one would mislead. */
export function narrowNumber(value: number | null | undefined, digits: number): string {
  const fitting = [digits, 3].map((count) => formatNumber(value, count)).find((text) => text.length <= 8);
  return fitting ?? Number(value).toExponential(1).replace('e+', 'e');
}
