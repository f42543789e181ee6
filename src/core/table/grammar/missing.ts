import type { ColumnChoice, ReadOptions } from '../../model/model';
import { cleanCell } from '../split/rows';

export const defaultMissing = ['NA', 'N/A', 'n/a', '#N/A', 'NaN', 'NULL', 'null'];

/** These mean missing among numbers, but may be real levels of a category. */
export const placeholders = [
  'None',
  '.',
  '?',
  '-',
  'nan',
  '#DIV/0!',
  '#VALUE!',
  '#REF!',
  '#NAME?',
  '#NUM!',
  '#NULL!',
  '#SPILL!',
  '#CALC!',
];

export function mayMeanMissing(text: string): boolean {
  return text === '' || defaultMissing.includes(text) || placeholders.includes(text);
}

/** The default tokens for a category with these texts. Among other two-letter codes, NA is one too: Namibia. */
export function missingAmongLevels(texts: string[]): string[] {
  const others = texts.filter((text) => text !== '' && !defaultMissing.includes(text));
  const areCodes = others.length > 0 && others.every((text) => /^[A-Z]{2}$/.test(text));
  return areCodes ? defaultMissing.filter((token) => token !== 'NA') : defaultMissing;
}

/** The texts that mean missing in a column, with the empty one first. `usual` are the defaults for its type. */
export function missingTexts(usual: () => string[], choice: ColumnChoice | undefined, read: ReadOptions): Set<string> {
  const stated = [...(choice?.na ?? read.na ?? usual()), ...(read.alsoNa ?? []), ...(choice?.alsoNa ?? [])];
  return new Set(['', ...stated.map(cleanCell)]);
}
