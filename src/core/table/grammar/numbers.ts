import { patternRule, rewrite, type Rewrite, type Rule, type Trace, wordRule } from './rewrite';

export type DecimalMark = '.' | ',';

/** The largest double has 309 digits. The patterns would take quadratic time on a cell far longer than that. */
export const longestNumber = 500;

/** What every number is rewritten into. */
export const plainNumber = /^[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|Inf)$/;

const space = '[ \t\u00a0\u2000-\u200a\u202f\u3000]';
/** Signs of currency and percent. They do not change the value. */
const currency = String.raw`[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr\.?|Fr\.|zł|Kč`;
const unit = `${currency}|%`;
const wide = '\uff01-\uff5e';
const startsLikeNumber = new RegExp(`^(?:[-+−–—(]|${space})*(?:[\\d.,∞${wide}]|${unit}|[iI][nN][fF])`, 'u');

const unitRules = [
  wordRule(['(?:^|(?<=^[-+(]))', `(?:${unit})${space}*`, ''], () => ''),
  wordRule([String.raw`(?<=[\d.,)])`, `${space}*(?:${unit})`, String.raw`(?=[-)]?$)`], () => ''),
];
const characterRules = [
  wordRule(['', `[${wide}]`, ''], (character) => character.normalize('NFKC')),
  patternRule('[−–]', '-'),
  patternRule('^([-+]?)(?:inf|infinity|∞)$', '$1Inf', true),
  patternRule(`^([-+(])${space}+`, '$1'),
];

function rulesFor(mark: DecimalMark): Rule[] {
  const separator = `[${mark === '.' ? ',' : '.'}'’ \u00a0\u2009\u202f]`;
  const indian = mark === '.' ? String.raw`|[1-9]\d?(?:,\d\d)+,\d{3}` : '';
  const grouped = String.raw`[-+]?(?:[1-9]\d{0,2}(${separator})(?:\d{3}\1)*\d{3}${indian})(?:[${mark}]\d*)?(?:[eE][-+]?\d+)?`;
  return [
    ...characterRules,
    // Accountants write zero as a dash.
    wordRule(['^', `(?:${currency})${space}*[-—]|[-—]${space}*(?:${currency})`, '$'], () => '0'),
    // 12,- is twelve and no cents.
    patternRule(String.raw`(?<=\d)[${mark}][-—]{1,2}(?!\d)`, ''),
    ...unitRules,
    patternRule(String.raw`^([\d.,].*?)${space}*-$`, '-$1'),
    patternRule(String.raw`^\(([^-+].*?)${space}*\)$`, '-$1'),
    // Separators that do not group thousands spoil the cell.
    patternRule(`^(?!${grouped}$).*${separator}.*$`, ''),
    patternRule(separator, ''),
    ...(mark === ',' ? [patternRule(',', '.')] : []),
  ];
}

const numberRules = { '.': rulesFor('.'), ',': rulesFor(',') };
/** Under a decimal comma, a text with a point is plain only once every rule has seen it. */
const finished = { '.': plainNumber, ',': new RegExp(`(?!.*\\.)${plainNumber.source}`) };

/** Reads a number as people write it: `$1,941.50`, `1.941,50 €`, `12%`, `(300)`, `−4`, `inf`. Otherwise NaN. */
export function parseNumber(text: string, mark: DecimalMark, trace?: Trace): number {
  if (text.length > longestNumber || !mayBeNumber(text)) return NaN;
  const plain = rewrite(text, numberRules[mark], finished[mark], trace);
  return plainNumber.test(plain) ? Number(plain.replace('Inf', 'Infinity')) + 0 : NaN;
}

/** Rules most words out at their first letters. */
export function mayBeNumber(text: string): boolean {
  return startsLikeNumber.test(text);
}

export function isNumber(text: string, mark?: DecimalMark): boolean {
  return mark ? !Number.isNaN(parseNumber(text, mark)) : isNumber(text, '.') || isNumber(text, ',');
}

/** The currency or percent sign of a number, or '' if it has none. */
export function unitOf(text: string): string {
  const spelled = rewrite(text, characterRules, plainNumber);
  return unitRules.map(({ matcher }) => matcher.exec(spelled)?.[0].trim() ?? '').join('');
}

/** Whether a cell such as `1.234` or `1,234` is a different number under each decimal mark. */
export function readsBothWays(cell: string): boolean {
  return /^\s*-?[1-9]\d{0,2}[.,]\d{3}\s*$/.test(cell);
}

/** A whole number that a double would round: one past 2^53. */
export function isTooLong(text: string): boolean {
  return /^-?\d{16,}$/.test(text) && BigInt(text.replace('-', '').slice(0, 20)) > 2n ** 53n;
}

/** The same as a share: 12% is 0.12. */
export const percentAsShare: Rewrite = { pattern: String.raw`(?<=\d) *%$`, replacement: 'e-2', ignoresCase: false };
