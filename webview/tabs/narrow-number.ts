import { formatNumber } from '../../src/core/base/wording';

const widest = 8;

/** A number for a narrow cell, where a cut one would mislead. It keeps as many of the digits as fit. */
export function narrowNumber(value: number | null | undefined, digits: number): string {
  const scientific = (count: number): string =>
    Number(value)
      .toExponential(count - 1)
      .replace('e+', 'e');
  const forms = [
    formatNumber(value, digits),
    ...(Math.abs(value ?? 0) < 1 ? [formatNumber(value, 3)] : []),
    ...[Math.max(digits, 4), 4, 3].map(scientific),
  ];
  return forms.find((text) => text.length <= widest) ?? scientific(2);
}
