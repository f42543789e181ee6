import Papa from 'papaparse';
import { limits } from '../../base/limits';
import { refuse, type Refusal } from '../../base/refusal';
import { formatCount } from '../../base/wording';
import { characterOf, type RowBatch, type SplitFault } from './row-splitter';

/** Uses papaparse's core parser directly: what `Papa.parse` sets up keeps each batch alive and doubles the time. */
function parse(text: string, config: Papa.ParseConfig): string[][] {
  return text === '' ? [['']] : (new Papa.Parser(config).parse(text, 0, false) as Papa.ParseResult<string[]>).data;
}

function parseRows({ text }: RowBatch, delimiter: string): string[][] {
  // Its "fast mode" splits each row through the runtime, which is slower than its own loop.
  return parse(text, { delimiter: characterOf(delimiter), newline: '\n', fastMode: false });
}

export interface WrittenRow {
  /** Counted from 0. */
  line: number;
  cells: string[];
}

/** Without the empty ones. */
export function rowsOf(batch: RowBatch, delimiter: string): WrittenRow[] {
  return parseRows(batch, delimiter).flatMap((cells, row) =>
    isEmptyRow(cells) ? [] : { line: lineOfRow(batch, row), cells },
  );
}

/** The cells of some rows in one list, with a spacer between rows: row r is from `starts[r]` up to `starts[r + 1] − 1`. */
export interface CellList {
  cells: string[];
  starts: number[];
}

/**
 * Without quotes, papaparse is a third quicker on one long row than on many short ones. So it is given the batch as
 * one row, in which each line break is in a cell of its own.
 */
export function cellParser(stated: string): (batch: RowBatch) => CellList {
  const delimiter = characterOf(stated);
  // V8 writes a replacement that has a $ straight into the new text, in half the time.
  const spacer = delimiter === '$' ? '\n' : '$\n';
  const lineBreak = delimiter + spacer + delimiter;
  return (batch) => {
    if (batch.text === '' || batch.text.includes('"')) {
      const cells: string[] = [];
      const starts: number[] = [0];
      for (const row of parseRows(batch, delimiter)) {
        for (const cell of row) cells.push(cell);
        starts.push(cells.push(spacer));
      }
      return { cells, starts };
    }
    const oneRow = batch.text.replace(/\n/g, lineBreak);
    // The splitter has left no \r.
    const [cells] = parse(oneRow, { delimiter, newline: '\r', fastMode: true });
    const starts = [0];
    for (let at = cells.indexOf(spacer); at >= 0; at = cells.indexOf(spacer, at + 1)) starts.push(at + 1);
    starts.push(cells.length + 1);
    return { cells, starts };
  };
}

export function lineOfRow(batch: RowBatch, row: number): number {
  return batch.firstLine + (batch.starts ? batch.starts[row] : row);
}

export function isEmptyRow(cells: string[], start = 0, end = cells.length): boolean {
  for (let at = start; at < end; at++) if (cells[at].trim() !== '') return false;
  return true;
}

export function cleanCell(cell: string): string {
  const text = cell.trim();
  if (!/[\u0080-\uffff]/.test(text)) return text;
  // Text copied from a web page may have zero-width spaces or direction marks at its ends.
  return text
    .replace(/^[\u200b\u200e\u200f]+|[\u200b\u200e\u200f]{1,4}$/g, '')
    .trim()
    .normalize();
}

/** How many more lines than one a row takes up, for the line breaks in its quoted cells. */
export function countBreaks(cells: string[]): number {
  return cells.join('').split('\n').length - 1;
}

export function refuseSplit({ fault, line: index }: SplitFault): Refusal {
  const line = index + 1;
  const advice = 'Close the quote, and write a quote inside a quoted cell twice.';
  const messages = {
    'unclosed-quote': `The quote that opens on line ${line} never closes. ${advice}`,
    'long-cell': `A cell on line ${line} is longer than the limit of ${formatCount(limits.cellLength)} characters. Shorten it or, if a quote opens there and never closes, close it.`,
    'long-row': `Line ${line} is longer than the limit of ${formatCount(limits.rowLength)} characters. Check that this file is a table with a row on each line.`,
  };
  return refuse(fault, messages[fault], { line });
}
