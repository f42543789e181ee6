import type { ReadOptions } from '../model/model';
import { mayMeanMissing } from './missing';
import { isValue, valueColumns, type Sample, type SampleRow } from './sample';

/** Splits the first rows into titles or comments, the header if there is one, and data. */
export function findHeader(
  { rows, width }: Sample,
  read: ReadOptions,
): { titles: SampleRow[]; header?: SampleRow; body: SampleRow[] } {
  const values = valueColumns(rows.slice(1), width);
  const usualFill = Math.max(...rows.slice(-40).map(filledCells));
  const namesValues = ({ cells }: SampleRow): boolean =>
    values.length > 0 &&
    cells.length >= width - 1 &&
    values.every((column) => !isValue(cells[column] ?? '')) &&
    values.some((column) => !mayMeanMissing(cells[column] ?? ''));

  const isTitle = (index: number): boolean => {
    const row = rows[index];
    const headerFollows = rows
      .slice(index + 1, index + 50)
      .some((later, offset) => (offset === 0 || isTitleLike(rows[index + offset])) && namesValues(later));
    if (row.cells[0].startsWith('#') && (headerFollows || row.cells.length !== width)) return true;
    if (filledCells(row) === 1 && row.cells[0] !== '' && usualFill > 1) return true;
    if (row.cells.length < width)
      return headerFollows || row.cells.length < Math.min(width - 1, usualFill)
        ? headerFollows || hasFullRowOfText(index)
        : false;
    // A row as wide as the table is a title only if it is mostly empty, or set apart from the names below it.
    return (
      headerFollows &&
      (filledCells(row) <= usualFill / 2 || row.cells.length > width || rows[index + 1].line > row.line + 1)
    );
  };
  const isTitleLike = (row: SampleRow): boolean =>
    row.cells.length !== width || filledCells(row) <= usualFill / 2 || row.cells[0].startsWith('#');
  const hasFullRowOfText = (index: number): boolean => values.length === 0 || rows[index + 1].cells.length !== width;

  let first = 0;
  if (read.skip === undefined) while (first < rows.length - 1 && isTitle(first)) first++;
  const hasHeader = read.header ?? !looksLikeData(rows[first], values, width);
  return {
    titles: rows.slice(0, first),
    header: hasHeader ? rows[first] : undefined,
    body: rows.slice(hasHeader ? first + 1 : first),
  };
}

function filledCells({ cells }: SampleRow): number {
  return cells.filter(Boolean).length;
}

function looksLikeData({ cells }: SampleRow, values: number[], width: number): boolean {
  const present = values.map((column) => cells[column] ?? '').filter((cell) => !mayMeanMissing(cell));
  if (cells.length !== width || present.length === 0 || !present.every(isValue)) return false;
  // Rising years, and the 0, 1, 2, … that pandas writes, are names.
  const numbers = present.map(Number);
  const areYears = numbers.every(
    (year, at) => /^(19|20)\d\d$/.test(present[at]) && (at === 0 || year > numbers[at - 1]),
  );
  const areCounted = numbers.length > 2 && present.every((cell, at) => cell === String(at));
  return !(areCounted || (areYears && numbers.length > 1));
}
