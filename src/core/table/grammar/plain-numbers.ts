import { longestNumber } from './numbers';

// The quick way through the commonest cells. Whatever it reads, `parseNumber` reads the same.

const powersOfTen = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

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
  const first = cell.charCodeAt(0) === 45 ? 1 : 0;
  let digits = 0;
  let markAt = -1;
  for (let at = first; at < end; at++) {
    const digit = cell.charCodeAt(at) - 48;
    if (digit >>> 0 <= 9) digits = digits * 10 + digit;
    else if (digit + 48 === markCode && markAt < 0) markAt = at;
    else return NaN;
  }
  if (markAt >= 0) digits = end - first === 1 ? NaN : digits / powersOfTen[end - markAt - 1];
  else if (end === first || (end - first > 1 && cell.charCodeAt(first) === 48)) return NaN;
  return first ? 0 - digits : digits;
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
