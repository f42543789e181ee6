import type { ReadOptions } from '../../model/model';
import { isSurveyCell } from '../grammar/labels';
import { mayMeanMissing } from '../grammar/missing';
import { isComment, isValue, lineAfter, usedWidth, valueColumns, type FileSample, type SampleRow } from './sample';

/** What the rows of a table look like, so that the lines above it can be told apart. */
interface Shape {
  width: number;
  /** Cells up to the last that holds anything: less than `width` where rows end with separators. */
  used: number;
  /** The columns of numbers or dates. */
  values: number[];
  /** The last rows of the sample, which are taken to be data. */
  rows: SampleRow[];
}

/** The first rows, as titles or comments, the header if there is one, and data. */
interface Sections {
  titles: SampleRow[];
  header?: SampleRow;
  body: SampleRow[];
  isCommented?: boolean;
}

export function findHeader({ rows, width }: FileSample, read: ReadOptions): Sections {
  const regular = rows.filter(({ cells }, index) => index > 0 && cells.length === width).slice(-40);
  const used = Math.max(1, ...regular.map(usedWidth));
  const shape = { width, used, values: valueColumns(regular, width), rows: regular };
  const first = read.skip === undefined ? countTitles(rows, shape) : 0;
  const commented = read.header === undefined ? commentedHeader(rows, first, shape) : undefined;
  if (commented) return commented;
  const titles = rows.slice(0, first);
  const hasHeader = read.header ?? !looksLikeData(rows[first], shape);
  return hasHeader ? { titles, header: rows[first], body: rows.slice(first + 1) } : { titles, body: rows.slice(first) };
}

/** NumPy writes the names as a comment right above the data. "# of rooms" is a name as it stands. */
function commentedHeader(rows: SampleRow[], first: number, shape: Shape): Sections | undefined {
  const at = isComment(rows[first]) ? first : first - 1;
  const row = rows[at];
  const next = rows[at + 1];
  if (!row || !next || !/^# +(?!of\b)[^\s]/.test(row.written.text) || !holdsValues(next, shape)) return undefined;
  const cells = row.cells[0] === '#' ? row.cells.slice(1) : [row.cells[0].replace(/^# +/, ''), ...row.cells.slice(1)];
  return cells.length === shape.width && shape.width > 1 && !cells.some(isValue)
    ? { titles: rows.slice(0, at), header: { ...row, cells }, body: rows.slice(at + 1), isCommented: true }
    : undefined;
}

/** Lines that cannot be part of the table go at once. Doubtful ones go only if a row of names follows them. */
function countTitles(rows: SampleRow[], shape: Shape): number {
  let first = 0;
  let dataRows = 0;
  for (let index = 0; index < rows.length - 1 && dataRows < 3; index++) {
    const row = rows[index];
    const next = rows[index + 1];
    if (index === first && isPlainTitle(row, next, shape)) first++;
    else if (holdsNames(next, shape) && arePreamble(rows.slice(first, index + 1), next, shape)) first = index + 1;
    else if (!mayBeTitle(row, next, shape) && (holdsValues(row, shape) || shape.values.length === 0)) dataRows++;
  }
  return first;
}

/** A comment or a short line, unless it is the header of a table with row names or a row with gaps. */
function isPlainTitle(row: SampleRow, next: SampleRow, shape: Shape): boolean {
  const { cells } = row;
  if (isComment(row) && cells.length !== shape.width && cells.length !== shape.used) return true;
  if (cells.length < shape.used - 1) return !holdsValues(next, shape) || usedWidth(row) === 1;
  if (usedWidth(row) > 1 || shape.used === 1 || holdsValues(row, shape)) return false;
  const namesOneColumn = cells.length === 1 && !/\s/.test(cells[0]) && hasRowNames(shape);
  return !(namesOneColumn && holdsValues(next, shape));
}

function hasRowNames({ rows, values }: Shape): boolean {
  const names = rows.map(({ cells }) => cells[0]);
  if (!values.includes(0)) return new Set(names).size === names.length;
  return names.every((name, at) => Number(name) === Number(names[0]) + at);
}

/** Whether these rows, which stand right above a row of names, only introduce it. */
function arePreamble(rows: SampleRow[], names: SampleRow, shape: Shape): boolean {
  if (rows.every((row) => mayBeTitle(row, names, shape))) return true;
  // An empty line sets a block apart, unless empty lines are everywhere or the block is a table of its own.
  const last = rows[rows.length - 1];
  const isSpacedOut = shape.rows.slice(1).every((row, at) => row.line > lineAfter(shape.rows[at]));
  const isSetApart = names.line > lineAfter(last) && !isSpacedOut;
  const repeats = rows.some(({ cells }) => cells.join() === names.cells.join());
  const outweighs =
    rows.filter((row) => holdsValues(row, shape)).length > shape.rows.filter(({ line }) => line > names.line).length;
  return isSetApart && !repeats && !outweighs && (shape.values.length > 0 || last.cells.length !== shape.width);
}

function mayBeTitle(row: SampleRow, below: SampleRow, shape: Shape): boolean {
  if (isComment(row) && !isComment(below) && row.cells[0] !== '#') return true;
  const isSentence = row.isSpaced && !below.isSpaced && row.cells.some((cell) => cell.includes(' ') || isValue(cell));
  if (isSentence || row.cells[0].endsWith(':') || usedWidth(row) > shape.width) return true;
  // Among text alone, a row that is one cell short is more likely a header above row names.
  if (row.cells.length < shape.used) return shape.values.length > 0 || row.cells.length < shape.used - 1;
  return row.cells.filter(Boolean).length <= shape.used / 2 && !holdsValues(row, shape);
}

/** Words above the columns of values, and nothing that is a level of its own column. */
function holdsNames(row: SampleRow, shape: Shape): boolean {
  const { cells } = row;
  const names = cells.filter((cell) => !mayMeanMissing(cell));
  if (cells.some(isSurveyCell)) return false;
  if (cells.length < shape.used - 1 || usedWidth(row) > shape.width || names.length <= shape.used / 2) return false;
  if (cells.length < shape.used) return !names.some(isValue);
  const aboveValues = shape.values.map((column) => cells[column]);
  if (areSerialNames(row, shape)) return true;
  if (aboveValues.some(isValue) || (aboveValues.length > 0 && aboveValues.every(mayMeanMissing))) return false;
  return recurringCells(row, shape) === 0;
}

function holdsValues(row: SampleRow, shape: Shape): boolean {
  const present = presentValues(row, shape);
  return row.cells.length >= shape.used && present.length > 0 && present.every(isValue);
}

function looksLikeData(row: SampleRow, shape: Shape): boolean {
  if (presentValues(row, shape).length > 0) return holdsValues(row, shape) && !areSerialNames(row, shape);
  const texts = row.cells.filter((cell) => !mayMeanMissing(cell));
  return row.cells.length >= shape.used && recurringCells(row, shape) > texts.length / 2;
}

function presentValues({ cells }: SampleRow, { values }: Shape): string[] {
  return values.map((column) => cells[column] ?? '').filter((cell) => !mayMeanMissing(cell));
}

/** How many of a row's texts occur again in their own column, other than in a copy of the whole row. */
function recurringCells({ cells }: SampleRow, shape: Shape): number {
  const others = shape.rows.filter((other) => other.cells.some((cell, column) => cell !== cells[column]));
  return cells.filter((cell, column) => !mayMeanMissing(cell) && others.some((other) => other.cells[column] === cell))
    .length;
}

/** Rising years above other numbers, and the 0, 1, 2, … that pandas writes, are names. */
function areSerialNames(row: SampleRow, shape: Shape): boolean {
  const isYear = (cell: string): boolean => /^(19|20)\d\d$/.test(cell);
  const present = presentValues(row, shape);
  if (present.length > 2 && present.every((cell, at) => cell === String(at))) return recurringCells(row, shape) < 2;
  const rises = present.length > 1 && present.every((cell, at) => isYear(cell) && (at === 0 || cell > present[at - 1]));
  const holdsYears = (other: SampleRow): boolean =>
    holdsValues(other, shape) && presentValues(other, shape).every(isYear);
  return rises && !shape.rows.some((other) => other !== row && holdsYears(other));
}
