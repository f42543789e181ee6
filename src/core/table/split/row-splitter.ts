import { limits } from '../../base/limits';

/** Whole rows, in a form that papaparse reads without guessing. */
export interface RowBatch {
  /** Rows joined by \n, without a final one. */
  text: string;
  firstLine: number;
  /** The line on which each row starts, counted from `firstLine`. Absent where every row is one line. */
  starts?: number[];
}

export interface SplitFault {
  fault: 'unclosed-quote' | 'long-cell' | 'long-row';
  line: number;
}

/** The delimiter of aligned columns. */
export const spaceRuns = 'spaces';

export function characterOf(delimiter: string): string {
  return delimiter === spaceRuns ? ' ' : delimiter;
}

/**
 * The quote-aware pass that goes before papaparse. It normalises line ends, removes spaces around quoted cells,
 * records where rows start and enforces the length limits. Lines count from 0 at the start of its input.
 */
export class RowSplitter {
  /** Lines handed out or skipped so far. */
  line = 0;
  private pending = '';
  private heldReturn = false;
  private retryLength = 0;

  constructor(
    private readonly delimiter: string,
    private readonly skipLines = 0,
    /** Text is held back until there is this much of it. */
    private readonly leastLength = 0,
  ) {}

  /** Takes the next piece of text and returns the rows that it completes. */
  push(piece: string, isLast: boolean): RowBatch | SplitFault | undefined {
    let text = this.heldReturn ? `\r${piece}` : piece;
    this.heldReturn = !isLast && text.endsWith('\r');
    if (this.heldReturn) text = text.slice(0, -1);
    this.pending += text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
    if (isLast && this.pending && !this.pending.endsWith('\n')) this.pending += '\n';
    // Rescanning an unfinished row only once it has doubled keeps the work linear.
    if (!isLast && this.pending.length < this.retryLength) return undefined;
    this.skip();
    const batch = this.split(isLast);
    this.retryLength = batch ? this.leastLength : 2 * this.pending.length;
    return this.pending.length > limits.rowLength ? { fault: 'long-row', line: this.line } : batch;
  }

  /** Hands out every whole row so far. Afterwards `isBetweenRows` is exact. */
  flush(): RowBatch | SplitFault | undefined {
    this.retryLength = 0;
    return this.push('', false);
  }

  get isBetweenRows(): boolean {
    return this.pending === '' && !this.heldReturn;
  }

  private skip(): void {
    for (; this.line < this.skipLines; this.line++) {
      const end = this.pending.indexOf('\n');
      if (end < 0) return;
      this.pending = this.pending.slice(end + 1);
    }
  }

  private split(isLast: boolean): RowBatch | SplitFault | undefined {
    const text = this.pending.slice(0, this.pending.lastIndexOf('\n') + 1);
    const scan = text.includes('"') ? scanRows(text, characterOf(this.delimiter)) : scanLines(text);
    if (scan.fault && (isLast || !scan.mayClose)) return { fault: scan.fault, line: this.line + scan.faultLine };
    if (scan.length === 0) return undefined;
    const starts = scan.starts?.length === scan.lines ? undefined : scan.starts;
    const rows = scan.text.slice(0, -1);
    const batch = { text: this.delimiter === spaceRuns ? mergeSpaces(rows) : rows, firstLine: this.line, starts };
    this.pending = this.pending.slice(scan.length);
    this.line += scan.lines;
    return batch;
  }
}

/** Leaves one space between cells, and none around a row. */
function mergeSpaces(rows: string): string {
  return rows.replace(
    /((?<![^ \n])"[^"]*(?:""[^"]*)*")|^ +| +$|( )+/gm,
    (_, quoted?: string, space?: string) => quoted ?? space ?? '',
  );
}

interface Scan {
  text: string;
  /** Characters and lines of the input that the whole rows take up. */
  length: number;
  lines: number;
  starts?: number[];
  fault?: SplitFault['fault'];
  faultLine: number;
  mayClose: boolean;
}

/** Without quotes, each line is a row. */
function scanLines(text: string): Scan {
  let lines = 0;
  for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) lines++;
  return { text, length: text.length, lines, faultLine: 0, mayClose: false };
}

/** Finds the whole rows of `text`, which ends with a line break. */
function scanRows(text: string, delimiter: string): Scan {
  const isBlank = (at: number): boolean => text[at] !== delimiter && /[ \t\u00a0\ufeff]/.test(text[at]);
  const endsCell = (at: number): boolean => text[at] === delimiter || text[at] === '\n';
  const edits: { from: number; to: number; cell: string }[] = [];
  const starts: number[] = [];
  const scan: Scan = { text, length: 0, lines: 0, starts, faultLine: 0, mayClose: false };
  let line = 0;
  let quote = text.indexOf('"');
  let lineEnd = text.indexOf('\n');
  while (lineEnd >= 0 && !scan.fault) {
    scan.faultLine = line;
    if (quote < 0 || lineEnd < quote) {
      starts.push(scan.lines);
      scan.lines = ++line;
      scan.length = lineEnd + 1;
      lineEnd = text.indexOf('\n', scan.length);
      continue;
    }
    let from = quote;
    while (from > scan.length && !endsCell(from - 1) && isBlank(from - 1)) from--;
    if (from > scan.length && !endsCell(from - 1)) {
      quote = text.indexOf('"', quote + 1);
      continue;
    }
    let close = text.indexOf('"', quote + 1);
    while (close >= 0 && text[close + 1] === '"') close = text.indexOf('"', close + 2);
    const isLong = (close < 0 ? text.length : close) - quote > limits.cellLength;
    let to = close + 1;
    while (close >= 0 && !endsCell(to) && isBlank(to)) to++;
    if (close < 0 || isLong || (!endsCell(to) && close > lineEnd)) {
      scan.fault = isLong ? 'long-cell' : 'unclosed-quote';
      scan.mayClose = close < 0 && !isLong;
      break;
    }
    if (!endsCell(to)) {
      // As in `"Big" Joe`, the quotes belong to the text.
      while (!endsCell(to)) to++;
      edits.push({ from, to, cell: `"${text.slice(quote, to).replaceAll('"', '""')}"` });
    } else if (from < quote || to > close + 1) {
      edits.push({ from, to, cell: text.slice(quote, close + 1) });
    }
    for (; lineEnd < close; line++) lineEnd = text.indexOf('\n', lineEnd + 1);
    quote = text.indexOf('"', to);
  }
  let copied = 0;
  scan.text = '';
  for (const { from, to, cell } of edits) {
    if (from >= scan.length) break;
    scan.text += text.slice(copied, from) + cell;
    copied = to;
  }
  scan.text += text.slice(copied, scan.length);
  return scan;
}
