import { indicesBy } from '../base/memoize';
import { spreadRows } from '../linalg/shuffle';
import { range } from '../linalg/vector';
import type { CategoryColumn } from './column';
import { isDate } from './grammar/dates';
import { mayMeanMissing } from './grammar/missing';
import { isNumber } from './grammar/numbers';

/** Groups of levels that differ only in case, spacing or punctuation, the commonest spelling first. */
export function groupSimilar({ levels, counts }: CategoryColumn): number[][] {
  const essences = levels.map(essenceOf);
  // The levels are in order, so their essences nearly are, and sorting them is quicker than looking each one up.
  const repeated = new Set([...essences].sort().filter((essence, at, sorted) => essence === sorted[at + 1]));
  const groups = indicesBy(repeated.size ? essences : [], (essence) => (repeated.has(essence) ? essence : undefined));
  return [...groups.values()].map((group) => group.sort((a, b) => counts[b] - counts[a]));
}

/** Marks between digits and signs at either end carry meaning: 1.5 and 15, A- and A. */
function essenceOf(level: string): string {
  if (/^(?!0\d)[-\d.]{1,15}$/.test(level) && Number.isFinite(Number(level))) return String(Number(level));
  const wide = /[\uff01-\uff5e]/g;
  return (wide.test(level) ? level.replace(wide, (character) => character.normalize('NFKC')) : level)
    .toLowerCase()
    .replace(/(?<=\D)[\s.,_'’/-]+(?=.)|[\s.,_'’/-]+(?=\D)|(?<=.)\.$/g, '');
}

/** The levels that are not numbers, if most others are, under the decimal mark that leaves fewer of them. */
export function findWords({ levels }: CategoryColumn): number[] {
  const spread = levels.filter((_, index) => index % Math.ceil(levels.length / 100) === 0);
  if (!spread.some((level) => isNumber(level))) return [];
  const [point, comma] = (['.', ','] as const).map((mark) =>
    levels.flatMap((level, index) => (mayMeanMissing(level) || isNumber(level, mark) ? [] : [index])),
  );
  const words = comma.length < point.length ? comma : point;
  return levels.filter((level) => !mayMeanMissing(level)).length > 2 * words.length ? words : [];
}

/** The levels that are not dates, if most others are. */
export function findWordsAmongDates({ levels }: CategoryColumn): number[] {
  const spread = Array.from(spreadRows(levels.length, 30), (level) => levels[level]);
  return 2 * spread.filter(isDate).length > spread.length
    ? range(levels.length).filter((level) => !isDate(levels[level]))
    : [];
}
