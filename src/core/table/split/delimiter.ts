import { spaceRuns } from './row-splitter';
import { isComment, isMeasure, isValue, takeSample, valueColumns, type FileSample, type SampleRow } from './sample';

const delimiters = ['\t', ';', '|', ','];

/**
 * Chooses by trial parses. The true delimiter gives rows of one width, splits the header as well as the data, and
 * leaves few other delimiters inside the cells.
 */
export function chooseDelimiter(head: string, isWhole: boolean, skipLines: number): FileSample {
  const trial = (delimiter: string): FileSample => takeSample(head, isWhole, delimiter, skipLines);
  const candidates = delimiters.filter((delimiter) => head.includes(delimiter)).map(trial);
  const tables = candidates.filter(({ width }) => width > 1).map(withoutPreamble);
  // Where a delimiter leaves even the first row whole, it may only stand inside some cells.
  if (candidates.every(({ rows, width }) => width <= 1 || rows[0].cells.length === 1)) {
    const spaced = trial(spaceRuns);
    if (isAligned(spaced)) return spaced;
  }
  if (tables.length === 0) return candidates.find(({ delimiter }) => delimiter === ',') ?? trial(',');
  const firstLine = Math.min(...tables.map(({ rows }) => rows[0].line));
  const scores = tables.map((table) => (tables.length > 1 ? score(table, firstLine) : 0));
  const best = tables[scores.indexOf(Math.max(...scores))];
  return candidates.find(({ delimiter }) => delimiter === best.delimiter) ?? best;
}

/** Words are split evenly by spaces too, so there must be a column of values, and the lines must not be values themselves. */
function isAligned({ rows: all, width, fault }: FileSample): boolean {
  const rows = all.filter((row) => !isComment(row));
  const regular = rows.slice(1).filter(({ cells }) => cells.length === width);
  if (fault || width < 2 || regular.length < Math.max(1, 0.9 * (rows.length - 1))) return false;
  const [{ cells: names, written }] = rows;
  const hasRowNames = names.length === width - 1 && (width > 2 || written.text.startsWith('"'));
  const isOneValue = ({ cells, written }: SampleRow): boolean =>
    written.text.trim() === cells.join(' ') && isMeasure(cells.join(' '));
  return (
    (names.length === width || hasRowNames) &&
    valueColumns(regular, width).length > 0 &&
    !regular.every(isOneValue) &&
    !regular.every(hasOtherDelimiter)
  );
}

/** Outside quotes, and other than as the comma of a number. */
function hasOtherDelimiter({ written }: SampleRow): boolean {
  const words = written.text.replace(/"[^"]*"/g, '').split(' ');
  return words.some((word) => delimiters.some((delimiter) => word.includes(delimiter)) && !isValue(word));
}

/** The rows from the first that is split like the data, and that no undivided line follows closely. */
function withoutPreamble(sample: FileSample): FileSample {
  const { rows, width } = sample;
  const end = rows.findLastIndex(({ cells }) => cells.length === width);
  const start = rows.findIndex(
    ({ cells, isSpaced }, index) =>
      cells.length >= Math.max(2, width - 1) &&
      (!isSpaced || rows[end].isSpaced) &&
      rows.slice(index, Math.min(end, index + 5)).every((row) => row.cells.length > 1),
  );
  return { ...sample, rows: rows.slice(start) };
}

function score({ rows, width, fault }: FileSample, firstLine: number): number {
  const regular = rows.filter(({ cells }) => cells.length === width);
  const cells = regular.slice(-20).flatMap((row) => row.cells.slice(0, 100));
  const whole = cells.filter((cell) => !/[\t;|"]|,\S/.test(cell) || isValue(cell));
  const startsFirst = rows[0].line === firstLine;
  return (
    regular.length / rows.length + (startsFirst ? 0.5 : 0) + (0.4 * whole.length) / cells.length - (fault ? 0.25 : 0)
  );
}
