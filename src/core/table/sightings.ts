import { indicesWhere } from '../linalg/codes';
import type { Sighting } from './column';
import type { RawColumn } from './split/column-builder';
import { linesShown } from './split/part-reader';

export function sightTokens(raw: RawColumn, texts: string[], tokens: Set<string>): Sighting[] {
  const seen = new Set(texts.filter((text) => text !== '' && tokens.has(text)));
  return [...seen].flatMap((token) => sight(raw, texts, (code) => texts[code] === token) ?? []);
}

export function sight(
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
