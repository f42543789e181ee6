import { range } from '../../linalg/vector';
import type { CellPlace } from '../../report/outline';
import { isDate } from '../grammar/dates';
import { isDuration } from '../grammar/durations';
import { mayMeanMissing } from '../grammar/missing';
import { isNumber } from '../grammar/numbers';
import { parseShort } from '../grammar/plain-numbers';
import { hasSuffix } from '../grammar/suffixes';
import { characterOf, RowSplitter, spaceRuns, type SplitFault } from './row-splitter';
import { cleanCell, countBreaks, rowsOf, type WrittenRow } from './rows';

export interface SampleRow extends WrittenRow {
  /** A space follows every delimiter, as one follows the commas of a sentence. */
  isSpaced: boolean;
  /** Its lines as they stand in the file, and its cells before they were trimmed. */
  written: { text: string; cells: string[] };
}

/** The first rows of a file under one delimiter, without the empty ones. */
export interface FileSample {
  delimiter: string;
  rows: SampleRow[];
  /** The commonest number of cells. */
  width: number;
  fault?: SplitFault;
}

const sampleRows = 200;
/** A wide file gets fewer. */
const sampleCells = 20_000;
const leastRows = 30;
const mostComments = 1800;

export function takeSample(head: string, isWhole: boolean, delimiter: string, skipLines: number): FileSample {
  const splitter = new RowSplitter(delimiter, skipLines);
  const rows: SampleRow[] = [];
  let fault: SplitFault | undefined;
  let comments = 0;
  const written: string[] = [];
  // Line by line, so that the rows above a broken quote still count.
  for (const { 0: line, index } of head.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)) {
    written.push(line);
    const batch = splitter.push(line.replace(/\r$/, '\n'), isWhole && index + line.length === head.length);
    if (batch && 'fault' in batch) fault = batch;
    else if (batch)
      for (const row of rowsOf(batch, delimiter)) {
        const { cells } = row;
        // The splitter has removed the spaces before quotes.
        const text = written.slice(row.line, lineAfter(row)).join('');
        const spacesCells = cells.length > 1 && cells.slice(1).every((cell) => cell.startsWith(' '));
        const isSpaced = spacesCells || text.includes(`${delimiter} "`);
        rows.push({ line: row.line, cells: cells.map(cleanCell), written: { text, cells }, isSpaced });
        if (comments === rows.length - 1 && isComment(rows[comments])) comments++;
      }
    const wanted = Math.max(leastRows, Math.min(sampleRows, sampleCells / (rows.at(-1)?.cells.length ?? 1)));
    if (fault || rows.length >= wanted + Math.min(comments, mostComments)) break;
  }
  return { delimiter, rows, width: tableWidth(rows), fault };
}

export function isComment({ cells }: SampleRow): boolean {
  return /^(#(?!N\/A|[A-Z/0]+[!?])|\/\/)/.test(cells[0]);
}

/** The number of cells up to the last that holds anything. */
export function usedWidth({ cells }: SampleRow): number {
  return cells.findLastIndex((cell) => cell !== '') + 1;
}

export function lineAfter({ line, cells }: WrittenRow): number {
  return line + countBreaks(cells) + 1;
}

export function isValue(cell: string): boolean {
  return !Number.isNaN(parseShort(cell, '.'.charCodeAt(0))) || isNumber(cell) || isDuration(cell) || isDate(cell);
}

/** A value, or a number with a word after it. */
export function isMeasure(cell: string): boolean {
  return isValue(cell) || hasSuffix(cell);
}

/** The columns that hold numbers or dates in half or more of the rows that have `width` cells. */
export function valueColumns(all: SampleRow[], width: number): number[] {
  const rows = all.filter(({ cells }) => cells.length === width);
  return range(width).filter((column) => {
    const present = rows.map(({ cells }) => cells[column]).filter((cell) => !mayMeanMissing(cell));
    return present.filter(isValue).length >= Math.max(1, present.length / 2);
  });
}

/** Comments and undivided lines at the top have no say, as there may be more of them than rows. */
function tableWidth(rows: SampleRow[]): number {
  const start = rows.findIndex((row) => !isComment(row) && (row.cells.length > 1 || isValue(row.cells[0])));
  const counts = new Map<number, number>();
  let commonest = 0;
  for (const { cells } of start >= 0 && start < rows.length - 1 ? rows.slice(start) : rows) {
    const count = (counts.get(cells.length) ?? 0) + 1;
    counts.set(cells.length, count);
    if (count >= (counts.get(commonest) ?? 0)) commonest = cells.length;
  }
  return commonest;
}

/** Where a row's cells are in the file. A cell that holds delimiters takes up as many more of the stretches between them. */
export function placeCells({ line: first, written }: SampleRow, stated: string): CellPlace[] {
  const delimiter = characterOf(stated);
  const stretches = written.text.replace(/\r\n?/g, '\n').split(delimiter);
  let line = first;
  let character = 0;
  let next = 0;
  const advance = (text: string): [number, number] => {
    const lines = text.split('\n');
    line += lines.length - 1;
    character = lines.length > 1 ? lines[lines.length - 1].length : character + text.length;
    return [line, character];
  };
  return written.cells.map((cell) => {
    while (stated === spaceRuns && stretches[next] === '') advance(stretches[next++] + delimiter);
    const text = stretches.slice(next, (next += cell.split(delimiter).length)).join(delimiter);
    const blanks = /^ */.exec(text)?.[0] ?? '';
    const content = text.replace(/^ */, '').trimEnd();
    const place: CellPlace = [...advance(blanks), ...advance(content)];
    advance(text.slice(blanks.length + content.length) + delimiter);
    return place;
  });
}
