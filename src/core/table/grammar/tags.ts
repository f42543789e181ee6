import { sum } from '../../linalg/vector';

const tagSeparators = ['|', ';', ','];

/** The first of the separators that some cell has. */
export function tagSeparatorOf(cells: string[]): string {
  return tagSeparators.find((separator) => cells.some((cell) => cell.includes(separator))) ?? tagSeparators[0];
}

export function tagsOf(cell: string, separator: string): string[] {
  return cell
    .split(separator)
    .map((tag) => tag.trim())
    .filter(Boolean);
}

/**
 * Whether cells list tags: few pieces make up many cells. Unlike the parts of `Lyon, France` or `Smith, Ann`, some
 * piece stands now first and now later.
 */
export function looksLikeTags(levels: string[], counts: number[]): boolean {
  if (!levels.slice(0, 5000).some((cell) => /[|;,]/.test(cell))) return false;
  const separator = tagSeparatorOf(levels);
  const listing = sum(counts.filter((_, level) => levels[level].includes(separator)));
  if (listing < Math.max(2, 0.05 * sum(counts))) return false;
  const lists = levels.slice(0, 5000).map((cell) => tagsOf(cell, separator));
  const firsts = new Set(lists.map(([tag]) => tag));
  const later = new Set(lists.flatMap((tags) => tags.slice(1)));
  const moving = [...later].filter((tag) => firsts.has(tag)).length;
  const tagCount = firsts.size + later.size - moving;
  return 4 * moving >= later.size && moving > 0 && tagCount <= lists.length && 2 * tagCount <= sum(counts);
}
