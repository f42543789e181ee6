import type { Span } from '../base/refusal';

export interface Token extends Span {
  kind: 'name' | 'quoted' | 'number' | 'symbol' | 'unknown' | 'end';
  /** For a quoted name, the name itself. */
  text: string;
}

const nameCharacter = String.raw`[\p{L}\p{M}\p{N}_.]`;
const bareName = String.raw`(?:[\p{L}_]|\.(?=[\p{L}_]))${nameCharacter}*`;
const tokenPattern = new RegExp(
  [
    String.raw`(?<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?!${nameCharacter})`,
    String.raw`(?<name>${bareName}|\d${nameCharacter}+)`,
    '`(?<quoted>(?:[^`]|``)*)`',
    String.raw`(?<symbol>\*\*|[-+*/:^~(),.])`,
    String.raw`\S`,
  ].join('|'),
  'gu',
);
const wholeBareName = new RegExp(`^${bareName}$`, 'u');

export function tokenize(formula: string): Token[] {
  const tokens = [...formula.matchAll(tokenPattern)].map(({ 0: written, index, groups = {} }): Token => {
    const kind =
      (['number', 'name', 'quoted', 'symbol'] as const).find((each) => groups[each] !== undefined) ?? 'unknown';
    const text = kind === 'quoted' ? groups.quoted.replaceAll('``', '`') : written === '^' ? '**' : written;
    return { kind, text, start: index, end: index + written.length };
  });
  return [...tokens, { kind: 'end', text: '', start: formula.length, end: formula.length }];
}

/** A column's name as a formula must spell it. A backtick inside backticks is written twice. */
export function quoteName(name: string): string {
  return wholeBareName.test(name) ? name : `\`${name.replaceAll('`', '``')}\``;
}
