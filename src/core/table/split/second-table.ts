import { mayMeanMissing } from '../grammar/missing';
import type { Layout } from './layout';
import { isMeasure, isValue } from './sample';

/**
 * Whether a row is the header of another table: names only, other than this table's, above a row with values. Unless an
 * empty line sets it apart, it must have names over several columns of values, since one word there is just a bad cell.
 */
export function startsAnotherTable(
  cells: string[],
  next: string[] | undefined,
  { names, kinds }: Layout,
  isSetApart: boolean,
): boolean {
  // Years name columns, if other values stand under them.
  const years = cells.filter((cell, column) => isSetApart && isYear(cell) && next?.[column] && !isYear(next[column]));
  const isName = (cell: string): boolean =>
    (/\p{L}/u.test(cell) && !mayMeanMissing(cell) && !isMeasure(cell)) || (years.length > 1 && years.includes(cell));
  const written = cells.filter(Boolean);
  const overValues = kinds.flatMap((kind, column) => (kind === 'values' ? (cells[column] ?? '') : []));
  if (written.length < 2 || new Set(written).size < written.length || !written.every(isName)) return false;
  if (written.every((cell) => names.includes(cell)) && cells.every((cell, column) => !cell || cell === names[column]))
    return false;
  // A row of words whose values are missing has holes, where a header has names.
  const isWhole = cells.slice(cells.findIndex(Boolean), cells.findLastIndex(Boolean)).every(Boolean);
  const namesValues = overValues.length > Number(!isSetApart) && overValues.every(isName);
  const standsAlone = isSetApart && isWhole && (overValues.some(isName) || cells.length !== names.length);
  return (namesValues || standsAlone) && (next?.some(isValue) ?? isSetApart);
}

function isYear(cell: string): boolean {
  return /^(199|20[0-4])\d$/.test(cell);
}
