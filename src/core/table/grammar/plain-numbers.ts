import { longestNumber } from './numbers';

// The quick way through the commonest cells. Whatever it reads, `parseNumber` reads the same.

/** The powers of ten up to the 15th, and then their negatives. */
const powersOfTen = Float64Array.from({ length: 32 }, (_, at) => Number(`${at < 16 ? 1 : -1}e${at % 16}`));

/**
 * Reads a number with no separators or signs of unit, such as `-12.5` or `3e-7`; anything else gives NaN, and so
 * does a whole number that may be a code.
 */
export function parsePlain(cell: string, markCode: number): number {
  const value = parseShort(cell, markCode);
  return Number.isNaN(value) ? parseLong(cell, markCode) : value;
}

/** The hot path, small enough to be inlined. Up to 15 digits, integer ÷ power of ten is rounded exactly as `Number` rounds. */
export function parseShort(cell: string, markCode: number): number {
  const end = cell.length;
  if (end === 0 || end > 15) return NaN;
  // No branch depends on the sign: the processor would guess it wrong in every other cell.
  const first = +(cell.charCodeAt(0) === 45);
  let digits = 0;
  let markAt = -1;
  for (let at = first; at < end; at++) {
    const digit = cell.charCodeAt(at) - 48;
    if (digit >>> 0 <= 9) digits = digits * 10 + digit;
    else if (digit + 48 === markCode && markAt < 0) markAt = at;
    else return NaN;
  }
  const length = end - first;
  if (markAt >= 0) return length === 1 ? NaN : digits / powersOfTen[16 * first + end - markAt - 1] + 0;
  return length === 0 || (length > 1 && digits < powersOfTen[length - 1]) ? NaN : digits * powersOfTen[16 * first] + 0;
}

function parseLong(cell: string, markCode: number): number {
  const text = cell.trim();
  if (text.length < cell.length) return parsePlain(text, markCode);
  const pattern =
    markCode === 44
      ? /^-?(?:\d+,?\d*e[-+]?\d+|\d*,\d+(?:e[-+]?\d+)?)$/i
      : /^-?(?:\d+\.?\d*e[-+]?\d+|\d*\.\d+(?:e[-+]?\d+)?)$/i;
  return text.length < longestNumber && pattern.test(text)
    ? Number(markCode === 44 ? text.replace(',', '.') : text)
    : NaN;
}
