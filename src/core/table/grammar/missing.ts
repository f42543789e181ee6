import type { ColumnChoice, ReadOptions } from '../../model/model';
import { cleanCell } from '../split/rows';

export const defaultMissing = ['NA', 'N/A', 'n/a', '#N/A', 'NaN', 'NULL', 'null'];

/** These mean missing among numbers, but may be real levels of a category. */
const placeholder = new RegExp(
  `^(?:${[
    'None|nan|[-–—.?]|--',
    // Not available, in English and German
    String.raw`[nN]\. ?[aA]\.|[kK]\. ?A\.`,
    // Spreadsheets, in any language
    String.raw`#[¡¿]?[\p{Lu}][\p{Lu}/.0]+[!?]|#N[/.]?[VDB]|#Н/Д|#BRAK`,
    // Stata
    String.raw`\.[a-z]`,
    // MySQL and PostgreSQL
    String.raw`\\N`,
    // The World Bank
    String.raw`\.\.`,
    // Eurostat, with or without a flag
    ':(?: *[a-z]{1,3})?',
  ].join('|')})$`,
  'u',
);

export function isPlaceholder(text: string): boolean {
  return text.length < 14 && placeholder.test(text);
}

export function mayMeanMissing(text: string): boolean {
  return text === '' || defaultMissing.includes(text) || isPlaceholder(text);
}

/** The default tokens for a category with these texts. Among other two-letter codes, NA is one too: Namibia. */
export function missingAmongLevels(texts: string[]): string[] {
  const isOther = (text: string): boolean => text !== '' && !defaultMissing.includes(text);
  const areCodes = texts.some(isOther) && texts.every((text) => !isOther(text) || /^[A-Z]{2}$/.test(text));
  return areCodes ? defaultMissing.filter((token) => token !== 'NA') : defaultMissing;
}

/** The texts that mean missing in a column, with the empty one first. `usual` are the defaults for its type. */
export function missingTexts(usual: () => string[], choice: ColumnChoice | undefined, read: ReadOptions): Set<string> {
  const stated = [...(choice?.na ?? read.na ?? usual()), ...(read.alsoNa ?? []), ...(choice?.alsoNa ?? [])];
  return new Set(['', ...stated.map(cleanCell)]);
}

/** Whether a number is of the kind that people write for "missing": 99, -999, 9998, 999.9. */
export function looksLikeMissingCode(value: number): boolean {
  return /^(-9|-?9+[789](\.9+)?)$/.test(String(value));
}
