import { memoize } from '../model/memoize';
import type { CategoryColumn } from './column';
import { mayMeanMissing } from './missing';
import { parseNumber } from './numbers';

/** Groups of levels that differ only in case, spacing or punctuation, the commonest spelling first. */
export function groupSimilar({ levels, counts }: CategoryColumn): number[][] {
  const groups = new Map<string, number[]>();
  levels.forEach((level, index) => {
    // Marks between digits and signs at either end carry meaning: 1.5 and 15, A- and A.
    const isNumber =
      /^[-\d.]+$/.test(level) && !/^0\d/.test(level) && level.length < 16 && Number.isFinite(Number(level));
    const key = isNumber
      ? String(Number(level))
      : level
          .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize('NFKC'))
          .toLowerCase()
          .replace(/(?<=\D)[\s.,_'’/-]+(?=.)|[\s.,_'’/-]+(?=\D)|(?<=.)\.$/g, '');
    memoize(groups, key, () => []).push(index);
  });
  return [...groups.values()]
    .filter((group) => group.length > 1)
    .map((group) => group.sort((a, b) => counts[b] - counts[a]));
}

/** The levels that are not numbers, if most others are, under the decimal mark that leaves fewer of them. */
export function findWords({ levels }: CategoryColumn): number[] {
  const spread = levels.filter((_, index) => index % Math.ceil(levels.length / 100) === 0);
  if (!spread.some((level) => parseNumber(level, '.') ?? parseNumber(level, ','))) return [];
  const [point, comma] = (['.', ','] as const).map((mark) =>
    levels.flatMap((level, index) => (mayMeanMissing(level) || parseNumber(level, mark) ? [] : [index])),
  );
  const words = comma.length < point.length ? comma : point;
  return levels.filter((level) => !mayMeanMissing(level)).length > 2 * words.length ? words : [];
}
