import type { Allocate } from '../linalg/codes';
import { limits } from '../model/limits';
import { ColumnBuilder, type RawColumn } from './column-builder';
import type { Layout } from './layout';
import { RowSplitter, type RowBatch, type SplitFault } from './row-splitter';
import { isEmptyRow, lineOfRow, rowParser } from './rows';

/** A count of lines, with the first few of them, counted from 0. */
export interface LineTally {
  count: number;
  lines: number[];
  /** Line breaks inside the quoted cells of those rows. */
  breaks: number;
}

export const linesShown = 5;

/** The rows of a stretch of text, as columns. Parts of one file can be merged. Lines count from the part's start. */
export interface Part {
  columns: RawColumn[];
  /** The line on which each row starts. */
  lines: Uint32Array;
  lineCount: number;
  ragged: LineTally;
  fault?: SplitFault;
}

export function exceedsSize(rows: number, columns: number): boolean {
  return rows > limits.rows || rows * columns > limits.cells;
}

/** Turns text, piece by piece, into a part. */
export class PartReader {
  private readonly splitter: RowSplitter;
  private readonly parseRows: ReturnType<typeof rowParser>;
  private readonly builders: ColumnBuilder[];
  private readonly lineSegments: Uint32Array[] = [];
  private readonly ragged: LineTally = { count: 0, lines: [], breaks: 0 };
  private rowCount = 0;
  private fault?: SplitFault;

  constructor(
    private readonly layout: Layout,
    isFirstPart: boolean,
  ) {
    this.splitter = new RowSplitter(layout.delimiter, isFirstPart ? layout.dataLine : 0);
    this.parseRows = rowParser(layout.delimiter);
    this.builders = layout.marks.map((mark, index) => new ColumnBuilder(index, mark));
  }

  /** Whether reading on is pointless, because the file will be refused. */
  get isStopped(): boolean {
    return !!this.fault || exceedsSize(this.rowCount, this.builders.length);
  }

  push(text: string, isLast: boolean): void {
    if (!this.isStopped) this.take(this.splitter.push(text, isLast));
  }

  /** Whether the text so far ends outside quotes, so that another reader can start there. */
  endsBetweenRows(): boolean {
    if (!this.isStopped) this.take(this.splitter.flush());
    return this.splitter.isBetweenRows;
  }

  finish(allocate: Allocate = (bytes) => new ArrayBuffer(bytes)): Part {
    const lines = new Uint32Array(allocate(4 * this.rowCount));
    let start = 0;
    for (const segment of this.lineSegments) {
      lines.set(segment, start);
      start += segment.length;
    }
    const columns = this.isStopped ? [] : this.builders.map((builder) => builder.finish(this.rowCount, allocate));
    return { columns, lines, lineCount: this.splitter.line, ragged: this.ragged, fault: this.fault };
  }

  private take(batch: RowBatch | SplitFault | undefined): void {
    if (!batch) return;
    if ('fault' in batch) {
      this.fault = batch;
      return;
    }
    const rows = this.parseRows(batch);
    const lines = new Uint32Array(rows.length);
    const mayBeLong = batch.text.length > limits.cellLength;
    let kept = 0;
    for (let row = 0; row < rows.length; row++) {
      const cells = rows[row];
      const line = lineOfRow(batch, row);
      if (mayBeLong && cells.some((cell) => cell.length > limits.cellLength))
        this.fault ??= { fault: 'long-cell', line };
      if (isEmptyRow(cells)) continue;
      if (this.fits(cells)) {
        lines[kept] = line;
        rows[kept++] = cells;
      } else this.leaveOut(cells, line);
    }
    rows.length = kept;
    this.rowCount += kept;
    this.lineSegments.push(lines.subarray(0, kept));
    for (const builder of this.builders) builder.add(rows);
  }

  private leaveOut(cells: string[], line: number): void {
    if (this.ragged.count++ < linesShown) this.ragged.lines.push(line);
    for (const cell of cells) if (cell.includes('\n')) this.ragged.breaks += cell.split('\n').length - 1;
  }

  /** An empty cell at the end is ignored only where it cannot be the sign of a shifted row. */
  private fits(cells: string[]): boolean {
    const width = this.builders.length;
    const { trailing } = this.layout;
    if (cells.length === width) return trailing !== 'always' || cells[width - 1].trim() !== '';
    return cells.length > width && trailing !== 'never' && isEmptyRow(cells.slice(width));
  }
}
