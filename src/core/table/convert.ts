import { allocateCodes, gather, indicesWhere, recodeInto } from '../linalg/codes';
import { extentOf } from '../linalg/vector';
import type { ColumnChoice, ReadOptions } from '../model/model';
import type { CategoryColumn, NumberColumn, Sighting } from './column';
import { hasDoubtfulCentury, parseDate } from './grammar/dates';
import { missingAmongLevels, missingTexts } from './grammar/missing';
import { isNumber, parseNumber, unitOf } from './grammar/numbers';
import { Trace } from './grammar/rewrite';
import type { ColumnReading, Evidence } from './infer';
import type { RawColumn } from './split/column-builder';
import { Dictionary } from './split/dictionary';
import { linesShown } from './split/part-reader';
import { cleanCell } from './split/rows';

export function toNumberColumn(
  name: string,
  raw: RawColumn,
  { texts, tokens }: Evidence,
  reading: Extract<ColumnReading, { decimal: unknown }>,
): NumberColumn {
  const units = new Set(raw.counts[0] ? [''] : []);
  const trace = new Trace();
  if (raw.counts[0] && raw.mark === ',') parseNumber('0,5', ',', trace);
  const valueOf = Float64Array.from(texts, (text) => {
    if (tokens.has(text)) return NaN;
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
  const unreadable = sight(raw, texts, (code) => Number.isNaN(valueOf[code]) && !tokens.has(texts[code]));
  return {
    name,
    ...reading,
    values,
    extent: extentOf(values),
    missing,
    meansMissing: [...tokens].slice(1),
    missingTokens: sightTokens(raw, texts, tokens),
    unreadable,
    doubtfulCentury:
      reading.type === 'date' ? sight(raw, texts, (code) => hasDoubtfulCentury(texts[code], valueOf[code])) : undefined,
    units: [...units],
    sentinels,
    hasTimes: reading.type === 'date' && texts.some((text) => text.includes(':')),
    rewrites: trace.rewrites,
  };
}

export function toCategoryColumn(
  name: string,
  raw: RawColumn,
  texts: string[],
  choice: ColumnChoice | undefined,
  read: ReadOptions,
): CategoryColumn {
  const tokens = missingTexts(() => missingAmongLevels(texts), choice, read);
  const merged = new Map(
    choice?.merge?.flatMap(({ into, levels }) => levels.map((level) => [cleanCell(level), cleanCell(into)] as const)),
  );
  const dictionary = new Dictionary();
  const labels = texts.map((text) => (tokens.has(text) ? 0 : dictionary.codeOf(merged.get(text) ?? text)));
  const levels = sortLevels(dictionary.texts.slice(1));
  const levelOf = new Uint32Array(levels.length + 1).fill(levels.length);
  levels.forEach((level, index) => (levelOf[dictionary.codeOf(level)] = index));
  const mapping = gather(levelOf, new Uint32Array(labels));
  const counts = new Array<number>(levels.length + 1).fill(0);
  raw.counts.forEach((count, code) => (counts[mapping[code]] += count));
  const missing = counts.pop() ?? 0;
  const written = raw.codes ?? new Uint8Array();
  const codes = recodeInto(allocateCodes(written.length, levels.length + 1), written, mapping);
  const isText = levels.length > 20 && levels.length > (codes.length - missing) / 2;
  const type = choice?.type === 'category' || choice?.type === 'text' ? choice.type : isText ? 'text' : 'category';
  return {
    name,
    type,
    codes,
    levels,
    counts,
    missing,
    meansMissing: [...tokens].slice(1),
    missingTokens: sightTokens(raw, texts, tokens),
  };
}

function sortLevels(levels: string[]): string[] {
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
