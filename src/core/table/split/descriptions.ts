import { range } from '../../linalg/vector';
import type { ReadOptions } from '../../model/model';
import { isSurveyCell } from '../grammar/labels';
import { mayMeanMissing } from '../grammar/missing';
import { isMeasure, isValue, valueColumns, type SampleRow } from './sample';

const mostRows = 3;

/** How many of the rows under a header describe it: a survey's questions and ids, or units. */
export function countDescriptions(body: SampleRow[], width: number, { units }: ReadOptions): number {
  if (units === false) return 0;
  const data = body.slice(mostRows).length > 0 ? body.slice(mostRows) : body.slice(-1);
  const values = valueColumns(data, width);
  const recurs = (row: SampleRow, column: number): boolean =>
    body.some((other) => other !== row && other.cells[column] === row.cells[column]);
  const isFromSurvey = (row: SampleRow): boolean =>
    row.cells.some((cell, column) => isSurveyCell(cell) && !recurs(row, column));
  const describes = (row: SampleRow): boolean => {
    const filled = range(row.cells.length).filter((column) => !mayMeanMissing(row.cells[column]));
    const words = filled.filter((column) => values.includes(column)).map((column) => row.cells[column]);
    if (words.length === 0 || words.some(isMeasure) || filled.some((column) => recurs(row, column))) return false;
    // One word among the numbers may be a slip, and the same word all along a row of "unknown".
    return (
      new Set(words).size > 1 ||
      words.every((word) => /^[([].*[)\]]$|\?$|^[\p{Sc}%]$/u.test(word)) ||
      (filled.length === words.length && width > words.length && words[0].length < 5)
    );
  };
  const top = body.slice(0, Math.min(mostRows, body.length - 1));
  const isData = ({ cells }: SampleRow): boolean =>
    values.some((column) => isValue(cells[column] ?? '')) && !cells.some(isSurveyCell);
  const questions = top.slice(0, top.findLastIndex(isFromSurvey) + 1);
  let count = questions.some(isData) ? 0 : questions.length;
  while (count < top.length && describes(top[count])) count++;
  return Math.max(count, Number(!!units));
}
