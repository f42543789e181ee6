import { isNumber } from './numbers';
import { literalPattern, type Rewrite } from './rewrite';

/** The words after a column's numbers, and what they are taken for. */
export interface Suffixes {
  kind: 'flags' | 'unit' | 'mixed';
  words: string[];
  /** The rows that have one. */
  count: number;
}

const suffixed = /^(.*[\d.,)%])[ \u00a0]+([\p{L}°µ][\p{L}\d°²³/.]*)$/u;
/** They change the value, so they are never dropped. A lone m is metres only if every number has it. */
const magnitude = /^(?:[kKMB]|MM|[bmt]n|[mb]ln|mio|mrd|tsd|thousands?|[mb]illions?|trillions?|lakhs?|crores?)\.?$/;
const flag = /^[a-z]{1,3}$/;
/** Units that have the shape of a flag. */
const shortUnit = /^(?:[kmµ]?g|lbs?|oz|[kcm]?m|mi|ft|in|yd|[mcd]?l|h|hrs?|min|sec|ms|yrs?|mo|[kmgt]b|mph|kph)$/;
const mostWords = 12;
/** One cell among at least so many is a slip. */
export const manyCells = 20;

export function hasSuffix(text: string): boolean {
  return isNumber(suffixed.exec(text)?.[1] ?? '');
}

/** `codes` are those of a raw column's texts that do not mean missing. */
export function findSuffixes(
  codes: number[],
  texts: string[],
  counts: number[],
  present: number,
): Suffixes | undefined {
  const words = new Map<string, number>();
  let count = 0;
  let [plain] = counts;
  let others = 0;
  for (const code of codes) {
    const text = texts[code];
    const rows = counts[code];
    if (isNumber(text)) plain += rows;
    else if (hasSuffix(text)) {
      const word = suffixed.exec(text)?.[2] ?? '';
      words.set(word, (words.get(word) ?? 0) + rows);
      count += rows;
    } else others += rows;
    if (others > present / 5 || words.size > mostWords) return undefined;
  }
  const [usual] = [...words].find(([, rows]) => rows >= manyCells && rows === count - 1) ?? [];
  const all = usual ? [usual] : [...words.keys()].sort();
  if (usual) count--;
  if (count === 0) return undefined;
  const scales = all.some((word) => magnitude.test(word) || (word === 'm' && plain > 0));
  if (!scales && plain === 0 && all.length === 1) return { kind: 'unit', words: all, count };
  const areFlags =
    plain > 0 &&
    all.every((word) => flag.test(word)) &&
    (all.length === 1 || !all.some((word) => shortUnit.test(word)));
  return { kind: areFlags && !scales ? 'flags' : 'mixed', words: all, count };
}

/** In new rows, only the words of the training rows are dropped, if those had any unit. */
export function knownSuffixes(found: Suffixes | undefined, units: string[] = []): Suffixes | undefined {
  if (!found || !units.some(Boolean)) return found;
  const words = found.words.filter((word) => units.includes(word));
  return words.length ? { ...found, kind: found.kind === 'flags' ? 'flags' : 'unit', words } : undefined;
}

/** The rewrite that drops the suffixes, if they are to be dropped. */
export function suffixRewrites(suffixes: Suffixes | undefined): Rewrite[] {
  if (!suffixes || suffixes.kind === 'mixed') return [];
  const pattern = `[ \u00a0]+(?:${suffixes.words.map(literalPattern).join('|')})$`;
  return [{ pattern, replacement: '', ignoresCase: false }];
}
