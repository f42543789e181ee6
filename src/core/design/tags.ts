import { limits } from '../base/limits';
import { type Refusal, refuse } from '../base/refusal';
import { plural } from '../base/wording';
import { tagSeparatorOf, tagsOf } from '../table/grammar/tags';
import { sortLevels } from '../table/to-categories';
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
export function splitTags({ atom, lessons, hasGaps, levels, codes }: Factor, tags: TagSet): NumberVariable {
  const lists = levels.map((cell) => new Set(tagsOf(cell, tags.separator)));
  const indicator = (byLevel: number[]): Float64Array => {
    const values = new Float64Array(codes.length);
    for (let row = 0; row < codes.length; row++) values[row] = byLevel[codes[row]];
    return values;
  };
  const parts = tags.names.map((name) => ({
    name,
    values: indicator([...lists.map((list) => Number(list.has(name))), 0]),
  }));
  const values = indicator([...lists.map(() => 1), NaN]);
  return { ...withParts({ kind: 'number', atom, lessons, hasGaps, values }, parts), tags };
}
