/** 2667 → "2,667". Written out because the first use of Intl costs the command line a tenth of its start-up. */
export function formatCount(count: number): string {
  return Number.isInteger(count) ? String(count).replace(/\B(?=(\d{3})+$)/g, ',') : formatNumber(count);
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

/** "a, b and c", or "a, b and 4 more". */
export function listOf(items: string[], most = 6, total = items.length): string {
  const shown = items.slice(0, most);
  if (total > shown.length) shown.push(`${formatCount(total - shown.length)} more`);
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

export function linesOf(lines: number[], total: number): string {
  return `${total === 1 ? 'line' : 'lines'} ${listOf(lines.map(String), 5, total)}`;
}

export function quoted(text: string): string {
  return `"${clip(text, 60)}"`;
}

/** A number for reading: so many significant digits, but never rounding the whole part. */
export function formatNumber(value: number | null | undefined, digits = 4): string {
  if (value === null || value === undefined || Number.isNaN(value)) return '–';
  const size = Math.abs(value);
  if (size === Infinity) return value > 0 ? '∞' : '-∞';
  if (size !== 0 && (size < 1e-4 || size >= 1e12)) {
    return Number(value.toPrecision(digits)).toExponential().replace('e+', 'e');
  }
  if (size < 10 ** digits) return String(Number(value.toPrecision(digits)));
  return size < 1e4 ? String(Math.round(value)) : formatCount(Math.round(value));
}

/** Below this a double is about to run out of digits. */
const leastPValue = 1e-300;

export function formatPValue(value: number | null): string {
  if (value === null) return '–';
  if (value < leastPValue) return `<${leastPValue}`;
  return value < 0.001 ? value.toExponential(1) : value.toFixed(3);
}

export function clip(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

/** Shows control characters, and those that reorder text, as escapes, so that a file cannot drive the terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) =>
    character === '\n' ? '\\n' : unicodeEscape(character),
  );
}

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** "p = 0.012", or "p <1e-300". */
export function pIs(value: number): string {
  return `p ${value < leastPValue ? '' : '= '}${formatPValue(value)}`;
}

/** A ratio keeps so many digits of its distance from 1: 1.00175 is not "1". */
export function formatRatio(ratio: number | null | undefined, digits = 3): string {
  const lead = typeof ratio === 'number' && ratio !== 1 ? -Math.floor(Math.log10(Math.abs(ratio - 1))) : 0;
  return formatNumber(ratio, digits + (lead > 1 ? Math.min(lead, 6) : 0));
}
