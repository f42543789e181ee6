import { parseDate } from './dates';
import { mayMeanMissing } from './missing';
import { parseNumber } from './numbers';
import { RowSplitter, type SplitFault } from './row-splitter';
import { cleanCell, isEmptyRow, lineOfRow, parseRows } from './rows';

export interface SampleRow {
  cells: string[];
  /** Counted from 0. */
  line: number;
}

/** The first rows of a file under one delimiter, without the empty ones. */
export interface Sample {
  delimiter: string;
  rows: SampleRow[];
  /** The commonest number of cells. */
  width: number;
  fault?: SplitFault;
}

const sampleRows = 200;

export function takeSample(head: string, isWhole: boolean, delimiter: string, skipLines: number): Sample {
  const splitter = new RowSplitter(delimiter, skipLines);
  const rows: SampleRow[] = [];
  let fault: SplitFault | undefined;
  // Line by line, so that the rows above a broken quote still count.
  for (const { 0: line, index } of head.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)) {
    const batch = splitter.push(line, isWhole && index + line.length === head.length);
    if (batch && 'fault' in batch) fault = batch;
    else if (batch) {
      parseRows(batch, delimiter).forEach((cells, row) => {
        if (!isEmptyRow(cells)) rows.push({ cells: cells.map(cleanCell), line: lineOfRow(batch, row) });
      });
    }
    if (fault || rows.length >= sampleRows) break;
  }
  return { delimiter, rows, width: commonestWidth(rows), fault };
}

/** Chooses by trial parses: the most rows of one width, then the most cells that are numbers. */
export function chooseDelimiter(head: string, isWhole: boolean, skipLines: number): Sample {
  const trial = (delimiter: string): Sample => takeSample(head, isWhole, delimiter, skipLines);
  const candidates = ['\t', ';', '|', ','].filter((delimiter) => head.includes(delimiter)).map(trial);
  const tables = candidates.filter(({ width }) => width > 1);
  if (tables.length < 2) return tables[0] ?? candidates.find(({ delimiter }) => delimiter === ',') ?? trial(',');
  const scores = tables.map(({ rows, width, fault }) => {
    const regular = rows.filter(({ cells }) => cells.length === width);
    const cells = regular.slice(0, 20).flatMap((row) => row.cells);
    const hasHeader = regular[0].cells.every((cell) => !isValue(cell));
    const valueShare = cells.filter(isValue).length / cells.length;
    return regular.length / rows.length + (hasHeader ? 0.5 : 0) + valueShare / 1000 - (fault ? 0.25 : 0);
  });
  return tables[scores.indexOf(Math.max(...scores))];
}

export function isValue(cell: string): boolean {
  return (
    !!(parseNumber(cell, '.') ?? parseNumber(cell, ',')) ||
    !Number.isNaN(parseDate(cell, 'dmy')) ||
    !Number.isNaN(parseDate(cell, 'mdy'))
  );
}

/** The columns that hold numbers or dates in most of these rows. */
export function valueColumns(rows: SampleRow[], width: number): number[] {
  const regular = rows.filter(({ cells }) => cells.length === width).slice(-40);
  return Array.from({ length: width }, (_, column) => column).filter((column) => {
    const present = regular.map(({ cells }) => cells[column]).filter((cell) => !mayMeanMissing(cell));
    return present.filter(isValue).length > present.length / 2;
  });
}

function commonestWidth(rows: SampleRow[]): number {
  const counts = new Map<number, number>();
  let commonest = 0;
  for (const { cells } of rows) {
    const count = (counts.get(cells.length) ?? 0) + (cells[0].startsWith('#') ? 0.01 : 1);
    counts.set(cells.length, count);
    if (count >= (counts.get(commonest) ?? 0)) commonest = cells.length;
  }
  return commonest;
}
