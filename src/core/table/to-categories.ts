import { allocateCodes, gather, recodeInto } from '../linalg/codes';
import { concatenate } from '../linalg/vector';
import type { ColumnChoice, ReadOptions } from '../model/model';
import type { CategoryColumn } from './column';
import { periodsOf } from './grammar/dates';
import { missingAmongLevels, missingTexts } from './grammar/missing';
import { isNumber, parseNumber } from './grammar/numbers';
import { orderedBy } from './grammar/scales';
import type { Evidence } from './infer';
import { sightTokens } from './sightings';
import { letGo, type RawColumn } from './split/column-builder';
import { Dictionary, fingerprint } from './split/dictionary';
import { cleanCell } from './split/rows';

export function toCategoryColumn(
  name: string,
  raw: RawColumn,
  { texts, suffixes, padded }: Pick<Evidence, 'texts' | 'suffixes' | 'padded'>,
  choice: ColumnChoice | undefined,
  read: ReadOptions,
): CategoryColumn {
  const tokens = missingTexts(() => missingAmongLevels(texts), choice, read);
  const merged = new Map(
    choice?.merge?.flatMap(({ into, levels }) => levels.map((level) => [cleanCell(level), cleanCell(into)] as const)),
  );
  const dictionary = new Dictionary();
  const hasBlankLevel = choice?.blank ? choice.blank === 'level' : isTickBox(texts, tokens);
  const labelOf = (text: string, code: number): string | undefined =>
    text === '' && code > 0 && hasBlankLevel ? blankLevel : tokens.has(text) ? undefined : (merged.get(text) ?? text);
  const labels = new Uint32Array(texts.length).map((_, code) => {
    const label = labelOf(texts[code], code);
    return label === undefined ? 0 : dictionary.codeOf(label);
  });
  const leading = new Set(
    [...(choice?.order ?? []).map(cleanCell), blankLevel].filter((level) => dictionary.codeOf(level, true)),
  );
  const others = dictionary.texts.filter((level, code) => code > 0 && !leading.has(level));
  const levels = [...leading].concat(sortLevels(others));
  const levelOf = new Uint32Array(levels.length + 1).fill(levels.length);
  levels.forEach((level, index) => (levelOf[dictionary.codeOf(level)] = index));
  const mapping = gather(levelOf, labels);
  const counts = new Array<number>(levels.length + 1).fill(0);
  raw.counts.forEach((count, code) => (counts[mapping[code]] += count));
  const missing = counts.pop() ?? 0;
  const written = raw.codes ?? new Uint8Array();
  const codes = recodeInto(allocateCodes(written.length, levels.length + 1), written, mapping);
  const distinct = raw.fingerprints && countDistinct(raw.fingerprints, levels);
  const isText = (distinct ?? levels.length) > Math.max(20, (codes.length - missing) / 2);
  const type =
    choice?.type && choice.type !== 'number' && choice.type !== 'date' ? choice.type : isText ? 'text' : 'category';
  return {
    name,
    type,
    hasBlankLevel,
    codes,
    levels,
    distinct,
    padded,
    writtenAt: merged.size ? (row) => texts[written[row]] || blankLevel : undefined,
    suffixes: suffixes?.kind === 'mixed' && !periodsOf(levels) ? suffixes : undefined,
    counts,
    missing,
    meansMissing: [...tokens].slice(1),
    missingTokens: sightTokens(raw, texts, tokens),
  };
}

export const blankLevel = '(blank)';

/** One text that is no number, and otherwise blanks. */
function isTickBox(texts: string[], tokens: Set<string>): boolean {
  const [text, other] = texts.length > 10 ? [] : new Set(texts.filter(Boolean));
  return !!text && other === undefined && texts.includes('', 1) && !tokens.has(text) && !isNumber(text);
}

function countDistinct(fingerprints: Float64Array, levels: string[]): number {
  const kept = Float64Array.from(levels.filter((level) => level !== cleanCell(letGo)).map(fingerprint));
  return concatenate([fingerprints, kept])
    .sort()
    .reduce((count, value, at, all) => count + Number(value !== all[at - 1]), 0);
}

export function sortLevels(levels: string[]): string[] {
  // UTF-16 order differs from code point order only where surrogate pairs meet U+E000 and above.
  if (levels.some((level) => /[\u{10000}-\u{10ffff}]/u.test(level))) levels.sort(byCodePoint);
  else levels.sort();
  const mark = (['.', ','] as const).find((each) => levels.every((level) => isNumber(level, each)));
  const places = periodsOf(levels) ?? (mark && levels.map((level) => parseNumber(level, mark)));
  return places ? orderedBy(levels, places) : levels;
}

function byCodePoint(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}
