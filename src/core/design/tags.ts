import { limits } from '../base/limits';
import { type Refusal, refuse } from '../base/refusal';
import { plural } from '../base/wording';
import { tagSeparatorOf, tagsOf } from '../table/grammar/tags';
import { sortLevels } from '../table/to-categories';
import { byLevel } from './conditions';
import { type Factor, type NumberVariable, type TagSet, withParts } from './variable';

/** The tags that occur in a factor's levels. */
export function learnTags({ levels }: Factor): TagSet {
  const separator = tagSeparatorOf(levels);
  return { separator, names: sortLevels([...new Set(levels.flatMap((cell) => tagsOf(cell, separator)))]) };
}

export function refuseManyTags({ atom, codes }: Factor, { names }: TagSet): Refusal | undefined {
  if (names.length <= limits.denseColumns && names.length * codes.length <= limits.cells / 2) return undefined;
  const message = `${atom.label} has ${plural(names.length, 'tag')} in ${plural(codes.length, 'row')}, which is too many for an indicator each. Read it as a category, or leave it out.`;
  return refuse('too-wide', message);
}

/** An indicator for each tag, and 0 in all of them where the factor has a gap. */
export function splitTags(factor: Factor, tags: TagSet): NumberVariable {
  const { atom, lessons, hasGaps, levels } = factor;
  const lists = levels.map((cell) => new Set(tagsOf(cell, tags.separator)));
  const parts = tags.names.map((name) => {
    const truths = lists.map((list) => Number(list.has(name)));
    return { name, values: byLevel(factor, truths, 0) };
  });
  const values = byLevel(factor, new Array<number>(levels.length).fill(1));
  return { ...withParts({ kind: 'number', atom, lessons, hasGaps, values }, parts), tags };
}
