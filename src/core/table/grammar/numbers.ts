export type DecimalMark = '.' | ',';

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

export interface WrittenNumber {
  value: number;
  /** The currency or percent sign, if any. It does not change the value. */
  unit: string;
}

const unit = String.raw`[A-Z]{0,2}\p{Sc}|%|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr\.?|zł|Kč`;
const outline = new RegExp(
  String.raw`^([-+−]?)\s*(${unit})?\s*([-+−]?)([\d.,](?:[\d.,'’\s]*[\d.,])?)([eE][-+]?\d+)?\s*(${unit})?$`,
  'u',
);
const digitsPattern = (mark: string, separators: string): RegExp =>
  new RegExp(
    String.raw`^(\d*|[1-9]\d{0,2}([${separators}'’ \u00a0\u2009\u202f])(?:\d{3}\2)*\d{3}|[1-9]\d?(?:,\d\d)+,\d{3})(?:[${mark}](\d*))?$`,
  );
const digitPatterns = { '.': digitsPattern('.', ','), ',': digitsPattern(',', '.') };

/** The largest double has 309 digits. The patterns would take quadratic time on a cell far longer than that. */
const longestNumber = 500;

/** Reads a number as people write it: `$1,941.50`, `1.941,50 €`, `12%`, `(300)`, `−4`, `inf`. */
export function parseNumber(written: string, mark: DecimalMark): WrittenNumber | undefined {
  if (written.length > longestNumber) return undefined;
  const text = /[–\uff01-\uff5e]/.test(written) ? written.replace('–', '-').normalize('NFKC') : written;
  if (/^[-+−]?(inf|infinity|∞)$/i.test(text)) return { value: /^[-−]/.test(text) ? -Infinity : Infinity, unit: '' };
  const bracketed = /^(\p{Sc}?)\s*\(([^-+−].*)\)$/u.exec(text);
  const match = outline.exec(bracketed ? `-${bracketed[1]}${bracketed[2]}` : text);
  if (!match) return undefined;
  const [, outerSign, before = '', innerSign, digits, exponent = '', after = ''] = match;
  const parts = digitPatterns[mark].exec(digits);
  if (!parts || parts[1].includes(mark) || !/\d/.test(digits) || (outerSign && innerSign)) return undefined;
  const size = Number(`${parts[1].replace(/\D/g, '')}.${parts[3] ?? ''}${exponent}`);
  return { value: /[-−]/.test(outerSign + innerSign) ? 0 - size : size, unit: before + after };
}

/** Whether a cell such as `1.234` or `1,234` is a different number under each decimal mark. */
export function readsBothWays(cell: string): boolean {
  return /^\s*-?[1-9]\d{0,2}[.,]\d{3}\s*$/.test(cell);
}

/** A whole number whose spelling a double would lose: a leading zero, or more than 2^53. */
export function isCode(text: string): boolean {
  return /^0\d+$/.test(text) || (/^-?\d{16,}$/.test(text) && BigInt(text.replace('-', '').slice(0, 20)) > 2n ** 53n);
}
