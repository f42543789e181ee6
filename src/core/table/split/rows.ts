import Papa from 'papaparse';
import { limits } from '../../base/limits';
import { refuse, type Refusal } from '../../base/refusal';
import { formatCount } from '../../base/wording';
import { characterOf, type RowBatch, type SplitFault } from './row-splitter';

/** Uses papaparse's core parser directly: what `Papa.parse` sets up keeps each batch alive and doubles the time. */
export function rowParser(delimiter: string): (batch: RowBatch) => string[][] {
  // Its "fast mode" splits each row through the runtime, which is slower than its own loop.
  const parser = new Papa.Parser({ delimiter: characterOf(delimiter), newline: '\n', fastMode: false });
  return ({ text }) => (text === '' ? [['']] : (parser.parse(text, 0, false) as Papa.ParseResult<string[]>).data);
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
  const parseRows = rowParser(delimiter);
  // The splitter has left no \r.
  const parser = new Papa.Parser({ delimiter, newline: '\r', fastMode: true });
  // V8 writes a replacement that has a $ straight into the new text, in half the time.
  const spacer = delimiter === '$' ? '\n' : '$\n';
  const lineBreak = delimiter + spacer + delimiter;
  return (batch) => {
    if (batch.text === '' || batch.text.includes('"')) {
      const cells: string[] = [];
      const starts: number[] = [0];
      for (const row of parseRows(batch)) {
        for (const cell of row) cells.push(cell);
        starts.push(cells.push(spacer));
      }
      return { cells, starts };
    }
    const oneRow = batch.text.replace(/\n/g, lineBreak);
    const [cells] = (parser.parse(oneRow, 0, false) as Papa.ParseResult<string[]>).data;
    const rowCount = (oneRow.length - batch.text.length) / (lineBreak.length - 1) + 1;
    return { cells, starts: findStarts(cells, spacer, rowCount) };
  };
}

/** Rows mostly have one length. If all the spacers are where that puts them, no other cell needs a look. */
function findStarts(cells: string[], spacer: string, rowCount: number): number[] {
  const starts = new Array<number>(rowCount + 1).fill(0);
  const step = Math.floor((cells.length + 1) / rowCount);
  let isEven = true;
  for (let row = 1; row < rowCount && isEven; row++) {
    starts[row] = row * step;
    isEven = cells[starts[row] - 1] === spacer;
  }
  for (let row = 1; row < rowCount && !isEven; row++) starts[row] = cells.indexOf(spacer, starts[row - 1]) + 1;
  starts[rowCount] = cells.length + 1;
  return starts;
}

export function lineOfRow(batch: RowBatch, row: number): number {
  return batch.firstLine + (batch.starts ? batch.starts[row] : row);
}

export function isEmptyRow(cells: string[], start = 0, end = cells.length): boolean {
  for (let at = start; at < end; at++) if (startsVisibly(cells[at]) || cells[at].trim() !== '') return false;
  return true;
}

/** With a printable ASCII character other than a space. */
function startsVisibly(cell: string): boolean {
  return cell !== '' && (cell.charCodeAt(0) - 33) >>> 0 < 94;
}

const invisibleEnds = /^[\u200b\u200e\u200f]|[\u200b\u200e\u200f]$/;

export function cleanCell(cell: string): string {
  const text = cell.trim();
  if (isAscii(text)) return text;
  // Text copied from a web page may have zero-width spaces or direction marks at its ends.
  return (
    invisibleEnds.test(text) ? text.replace(/^[\u200b\u200e\u200f]+|[\u200b\u200e\u200f]{1,4}$/g, '').trim() : text
  ).normalize();
}

function isAscii(text: string): boolean {
  for (let at = 0; at < text.length; at++) if (text.charCodeAt(at) > 127) return false;
  return true;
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
