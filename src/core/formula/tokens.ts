import type { Span } from '../base/refusal';

export interface Token extends Span {
  kind: 'name' | 'quoted' | 'text' | 'number' | 'symbol' | 'unknown' | 'end';
  /** For a quoted name or a text, what stands between the quotes. */
  text: string;
}

const nameCharacter = String.raw`[\p{L}\p{M}\p{N}_.]`;
const bareName = String.raw`(?:[\p{L}_]|\.(?=[\p{L}_]))${nameCharacter}*`;
const tokenPattern = new RegExp(
  [
    String.raw`(?<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?!${nameCharacter})`,
    String.raw`(?<name>(?:[a-z]+::)?${bareName}|\d${nameCharacter}+)`,
    String.raw`(?<text>'(?:[^'\\]|\\[^])*'|"(?:[^"\\]|\\[^])*"|‘[^’]*’|“[^”]*”)`,
    '`(?<quoted>(?:[^`]|``)*)`',
    String.raw`(?<symbol>\*\*|%in%|%/%|%%|&&|\|\||[=!<>]=|[-+*/:^~(),.=!<>&|%[\]])`,
    String.raw`\S`,
  ].join('|'),
  'gu',
);
const wholeBareName = new RegExp(`^${bareName}$`, 'u');

/** Other spellings of a symbol. */
const synonyms: Record<string, string | undefined> = { '^': '**', '&&': '&', '||': '|', '%': '%%' };
const escapes: Record<string, string | undefined> = { n: '\n', t: '\t' };

export function tokenize(formula: string): Token[] {
  const tokens = [...formula.matchAll(tokenPattern)].map(({ 0: written, index, groups = {} }): Token => {
    const kind =
      (['number', 'name', 'quoted', 'text', 'symbol'] as const).find((each) => groups[each] !== undefined) ?? 'unknown';
    const span = { start: index, end: index + written.length };
    if (kind === 'quoted') return { kind, text: groups.quoted.replaceAll('``', '`'), ...span };
    if (kind !== 'text') return { kind, text: (kind === 'symbol' && synonyms[written]) || written, ...span };
    const text = written.slice(1, -1).replace(/\\([\\'"nt])/g, (_, next: string) => escapes[next] ?? next);
    return { kind, text: text.normalize(), ...span };
  });
  return [...tokens, { kind: 'end', text: '', start: formula.length, end: formula.length }];
}

export function quoteText(text: string): string {
  const quote = text.includes("'") ? '"' : "'";
  return quote + text.replaceAll('\\', '\\\\').replaceAll(quote, `\\${quote}`).replaceAll('\n', '\\n') + quote;
}

/** A column's name as a formula must spell it. A backtick inside backticks is written twice. */
export function quoteName(name: string): string {
  return wholeBareName.test(name) ? name : `\`${name.replaceAll('`', '``')}\``;
}
