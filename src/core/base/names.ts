import { distance } from 'fastest-levenshtein';
import { listOf } from './wording';

/** The index of a name: exactly, or else in one way only when letter case is ignored. Otherwise −1. */
export function findName(names: string[], written: string): number {
  const name = written.normalize();
  const exact = names.indexOf(name);
  if (exact >= 0) return exact;
  const matches = sameButForCase(names, name);
  return matches.length === 1 ? names.indexOf(matches[0]) : -1;
}

/** The name that was probably meant. A short one differs from too many others by a letter, so it must start alike. */
export function closestName(names: string[], written: string): string | undefined {
  const wanted = written.toLowerCase();
  const letters = (text: string): string => text.split('').sort().join('');
  let best: string | undefined;
  let bestDistance = Math.floor(wanted.length / 3) + 1;
  for (const name of names) {
    const lower = name.toLowerCase();
    if (wanted.length < 5 && lower[0] !== wanted[0]) continue;
    const edits = distance(wanted, lower);
    // Two letters that changed places are one slip.
    const apart = edits === 2 && letters(lower) === letters(wanted) ? 1 : edits;
    if (apart < bestDistance) [best, bestDistance] = [name, apart];
  }
  return best ?? names.find((name) => wanted.length > 2 && name.toLowerCase().startsWith(wanted));
}

/** A sentence that helps the user from an unknown name to a known one. */
export function suggestName(names: string[], written: string): string {
  const twins = sameButForCase(names, written);
  if (twins.length > 1) return `Did you mean ${twins.join(' or ')}?`;
  const closest = closestName(names, written);
  return closest === undefined ? `There are ${listOf(names, 8) || 'none'}.` : `Did you mean ${closest}?`;
}

function sameButForCase(names: string[], name: string): string[] {
  const lower = name.toLowerCase();
  return names.filter((each) => each.toLowerCase() === lower);
}

/** The entry for each name. Entries that spell one name in different letter cases are combined. */
export function byColumn<Entry extends { name: string }>(
  names: string[],
  entries: Entry[] = [],
): (Entry | undefined)[] {
  const found = new Array<Entry | undefined>(names.length).fill(undefined);
  for (const entry of entries) {
    const index = findName(names, entry.name);
    if (index >= 0) found[index] = { ...found[index], ...entry };
  }
  return found;
}
