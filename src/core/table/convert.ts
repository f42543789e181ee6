import { allocateCodes, gather, indicesWhere, recodeInto } from '../linalg/codes';
import { concatenate, extentOf } from '../linalg/vector';
import type { ColumnChoice, ReadOptions } from '../model/model';
import type { CategoryColumn, NumberColumn, Sighting } from './column';
import { hasDoubtfulCentury, parseDate } from './grammar/dates';
import { missingAmongLevels, missingTexts } from './grammar/missing';
import { isNumber, parseNumber, unitOf, type DecimalMark } from './grammar/numbers';
import { Trace } from './grammar/rewrite';
import { suffixRewrite, withoutSuffix } from './grammar/suffixes';
import type { ColumnReading, Evidence } from './infer';
import { letGo, type RawColumn } from './split/column-builder';
import { Dictionary, fingerprint } from './split/dictionary';
import { linesShown } from './split/part-reader';
import { cleanCell } from './split/rows';

export function toNumberColumn(
  name: string,
  raw: RawColumn,
  { texts, tokens, suffixes }: Evidence,
  reading: Extract<ColumnReading, { decimal: unknown }>,
): NumberColumn {
  const units = new Set(raw.counts[0] ? [''] : []);
  const bare = withoutSuffix(suffixes);
  const trace = new Trace();
  if (raw.counts[0] && raw.mark === ',') parseNumber('0,5', ',', trace);
  const valueOf = Float64Array.from(texts, (written) => {
    if (tokens.has(written)) return NaN;
    const text = reading.type === 'date' ? written : bare(written);
    if (reading.type === 'date') return parseDate(text, reading.dateOrder, trace);
    const value = parseNumber(text, reading.decimal, trace);
    if (!Number.isNaN(value)) units.add(unitOf(text));
    return value;
  });
  // A token such as -999 also stands for -999.0.
  const sentinels = [...tokens]
    .map((token) => (reading.type === 'number' ? parseNumber(token, reading.decimal) : NaN))
    .filter((value) => !Number.isNaN(value));
  const { codes, numbers } = raw;
  let values = numbers ?? new Float64Array(codes?.length ?? 0);
  let missing = 0;
  if (codes || sentinels.length) {
    values = values.slice();
    for (let row = 0; row < values.length; row++) {
      if (codes?.[row]) values[row] = valueOf[codes[row]];
      if (sentinels.length && sentinels.includes(values[row])) values[row] = NaN;
      if (Number.isNaN(values[row])) missing++;
    }
  }
  const isUnreadable = (code: number): boolean => Number.isNaN(valueOf[code]) && !tokens.has(texts[code]);
  const unreadable = sight(raw, texts, isUnreadable);
  return {
    name,
    ...reading,
    values,
    extent: extentOf(values),
    missing,
    meansMissing: [...tokens].slice(1),
    missingTokens: sightTokens(raw, texts, tokens),
    unreadable,
    unreadableTexts: Array.from(indicesWhere(texts.length, isUnreadable, linesShown), (code) => texts[code]),
    doubtfulCentury:
      reading.type === 'date' ? sight(raw, texts, (code) => hasDoubtfulCentury(texts[code], valueOf[code])) : undefined,
    units: [...units],
    sentinels,
    hasTimes: reading.type === 'date' && texts.some((text) => text.includes(':')),
    suffixes: reading.type === 'number' ? suffixes : undefined,
    rewrites: [(reading.type === 'number' && suffixRewrite(suffixes)) || [], trace.rewrites].flat(),
    respelled: () => findRespelled(raw, texts, values, reading.decimal),
  };
}

export function toCategoryColumn(
  name: string,
  raw: RawColumn,
  { texts, suffixes }: Pick<Evidence, 'texts' | 'suffixes'>,
  choice: ColumnChoice | undefined,
  read: ReadOptions,
): CategoryColumn {
  const tokens = missingTexts(() => missingAmongLevels(texts), choice, read);
  const merged = new Map(
    choice?.merge?.flatMap(({ into, levels }) => levels.map((level) => [cleanCell(level), cleanCell(into)] as const)),
  );
  const dictionary = new Dictionary(texts.length);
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
    suffixes: suffixes?.kind === 'mixed' ? suffixes : undefined,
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
  return (
    !!text &&
    other === undefined &&
    texts.includes('', 1) &&
    !tokens.has(text) &&
    !isNumber(text, '.') &&
    !isNumber(text, ',')
  );
}

function countDistinct(fingerprints: Float64Array, levels: string[]): number {
  const kept = Float64Array.from(
    levels.filter((level) => level !== cleanCell(letGo)),
    fingerprint,
  );
  return concatenate([fingerprints, kept])
    .sort()
    .reduce((count, value, at, all) => count + Number(value !== all[at - 1]), 0);
}

function findRespelled(raw: RawColumn, texts: string[], values: Float64Array, mark: DecimalMark): string[] {
  const padded = new Map(raw.zeroPadded);
  if (texts.length < 2000)
    texts.forEach(
      (text, code) => /^\d+[.,]\d*0$/.test(text) && padded.set(text, (padded.get(text) ?? 0) + raw.counts[code]),
    );
  const rows = new Map([...padded.keys()].map((text) => [parseNumber(text.trim(), mark), 0]));
  for (const value of rows.size ? values : []) if (rows.has(value)) rows.set(value, (rows.get(value) ?? 0) + 1);
  return [...padded]
    .filter(([text, count]) => count < (rows.get(parseNumber(text.trim(), mark)) ?? 0))
    .map(([text]) => text.trim());
}

export function sortLevels(levels: string[]): string[] {
  // UTF-16 order differs from code point order only where surrogate pairs meet U+E000 and above.
  if (levels.some((level) => /[\u{10000}-\u{10ffff}]/u.test(level))) levels.sort(byCodePoint);
  else levels.sort();
  for (const mark of ['.', ','] as const) {
    if (!levels.every((level) => isNumber(level, mark))) continue;
    const valued = levels.map((level) => ({ level, value: parseNumber(level, mark) }));
    return valued.sort((a, b) => a.value - b.value).map(({ level }) => level);
  }
  return levels;
}

function byCodePoint(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

function sightTokens(raw: RawColumn, texts: string[], tokens: Set<string>): Sighting[] {
  const seen = new Set(texts.filter((text) => text !== '' && tokens.has(text)));
  return [...seen].flatMap((token) => sight(raw, texts, (code) => texts[code] === token) ?? []);
}

function sight(
  { codes, counts }: RawColumn,
  texts: string[],
  matches: (code: number) => boolean,
): Sighting | undefined {
  const flags = texts.map((_, code) => code > 0 && matches(code));
  const count = counts.reduce((sum, each, code) => sum + (flags[code] ? each : 0), 0);
  if (!codes || count === 0) return undefined;
  const rows = [...indicesWhere(codes.length, (row) => flags[codes[row]], Math.min(count, linesShown))];
  return { text: texts[codes[rows[0]]], count, rows };
}
