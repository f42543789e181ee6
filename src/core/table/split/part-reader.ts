import { limits } from '../../base/limits';
import { withRoom } from '../../linalg/codes';
import { range } from '../../linalg/vector';
import { mayMeanMissing } from '../grammar/missing';
import { ColumnBuilder, type RawColumn } from './column-builder';
import type { Dictionary } from './dictionary';
import type { Layout } from './layout';
import { type RowBatch, RowSplitter, type SplitFault } from './row-splitter';
import { type CellList, cellParser, cleanCell, countBreaks, isEmptyRow, lineOfRow, type WrittenRow } from './rows';
import { isMeasure, isValue } from './sample';
import { startsAnotherTable } from './second-table';

/** Rows that were left out. Lines count from 0. */
export interface LineTally {
  /** Where each starts. */
  lines: number[];
  /** The further lines of those that have a line break in a quoted cell. */
  innerLines: number[];
}

/** In a file with more empty lines between its rows, they set nothing apart. */
const mostGaps = 3;

export const linesShown = 5;

/** Where the rows are, and what became of the odd ones. Lines count from 0. */
export interface RowPlaces {
  /** The line on which each row starts. */
  lines: Uint32Array;
  ragged: LineTally;
  /** The rows that were given gaps for their last cells, with the lines of the first few. */
  padded: { count: number; lines: number[] };
  /** The line of another table's header, at which reading ended. */
  secondTable?: number;
}

export function plainPlaces(lines: Uint32Array): RowPlaces {
  return { lines, ragged: { lines: [], innerLines: [] }, padded: { count: 0, lines: [] } };
}

/** Notes a row that is left out. */
export function tallyRow(tally: LineTally, { line, cells }: WrittenRow): void {
  tally.lines.push(line);
  for (const inner of range(countBreaks(cells))) tally.innerLines.push(line + inner + 1);
}

/** The rows of a stretch of text, as columns. Parts of one file can be merged. Lines count from the part's start. */
export interface TablePart extends RowPlaces {
  columns: RawColumn[];
  /** Those of the columns, in a file's first part only: the texts of the others are added to them. */
  dictionaries: Dictionary[];
  lineCount: number;
  fault?: SplitFault;
}

/** The memory of a part's arrays, which one thread can hand to another without a copy. */
export function buffersOf(columns: RawColumn[], lines?: Uint32Array): ArrayBuffer[] {
  const arrays = [lines, ...columns.flatMap(({ numbers, codes, fingerprints }) => [numbers, codes, fingerprints])];
  return arrays.flatMap((array) => (array ? (array.buffer as ArrayBuffer) : []));
}

export function exceedsSize(rows: number, columns: number): boolean {
  return rows > limits.rows || rows * columns > limits.cells;
}

/** Turns text, piece by piece, into a part. */
export class PartReader {
  private readonly splitter: RowSplitter;
  private readonly parseCells: ReturnType<typeof cellParser>;
  private readonly builders: ColumnBuilder[];
  private readonly places = plainPlaces(new Uint32Array());
  private capacity = 0;
  private fault?: SplitFault;
  /** The empty lines so far, and whether only titles have come since the last. */
  private readonly gaps = { count: 0, isLatest: false };
  /** The length of the text whose rows have been taken. */
  private taken = 0;

  /** The columns get room for the rows that a text of `expectedLength` seems to have, so that few are ever moved. */
  constructor(
    private readonly layout: Layout,
    private readonly isFirstPart: boolean,
    private readonly expectedLength: number,
  ) {
    // Each batch costs some work for every column, so a wide file's must not be of a few rows only.
    this.splitter = new RowSplitter(layout.delimiter, isFirstPart ? layout.dataLine : 0, 128 * layout.names.length);
    this.parseCells = cellParser(layout.delimiter);
    this.builders = layout.marks.map((mark, index) => new ColumnBuilder(index, mark, layout.spare[index]));
  }

  /** Whether reading on is pointless: there are rows enough, or the file will be refused. */
  get isStopped(): boolean {
    return this.isRefused || this.places.secondTable !== undefined || this.places.lines.length === this.layout.mostRows;
  }

  private get isRefused(): boolean {
    return !!this.fault || exceedsSize(this.places.lines.length, this.builders.length);
  }

  push(text: string, isLast: boolean): void {
    if (!this.isStopped) this.take(this.splitter.push(text, isLast));
  }

  /** Whether the text so far ends outside quotes, so that another reader can start there. */
  endsBetweenRows(): boolean {
    if (!this.isStopped) this.take(this.splitter.flush());
    return this.splitter.isBetweenRows;
  }

  finish(): TablePart {
    const { places, fault } = this;
    const columns = this.isRefused ? [] : this.builders.map((builder) => builder.finish(places.lines.length));
    const dictionaries = this.isFirstPart ? this.builders.map(({ dictionary }) => dictionary) : [];
    return { ...places, columns, dictionaries, lineCount: this.splitter.line, fault };
  }

  private take(batch: RowBatch | SplitFault | undefined): void {
    if (!batch) return;
    if ('fault' in batch) {
      this.fault = batch;
      return;
    }
    const list = this.parseCells(batch);
    const { starts, lines } = this.keepRows(batch, list);
    const offset = this.places.lines.length;
    const needed = offset + starts.length;
    this.taken += batch.text.length + 1;
    if (needed > this.capacity) this.capacity = this.chooseCapacity(needed);
    const { capacity } = this;
    this.places.lines = withRoom<Uint32Array>(Uint32Array, this.places.lines, { needed, capacity });
    this.places.lines.set(lines, offset);
    // The lines are stored, so their array is free.
    const rows = { cells: list.cells, starts, offset, capacity, scratch: lines };
    for (const builder of this.builders) builder.add(rows);
  }

  private chooseCapacity(needed: number): number {
    const expected = Math.max(1.5 * this.capacity, (1.05 * needed * this.expectedLength) / this.taken);
    const most = Math.min(this.layout.mostRows ?? Infinity, limits.rows, limits.cells / this.builders.length);
    return Math.max(needed, Math.floor(Math.min(expected, most)));
  }

  /** Where the rows that are neither empty nor ragged start, in the list of cells and in the file. */
  private keepRows(batch: RowBatch, { cells, starts: all }: CellList): { starts: Int32Array; lines: Uint32Array } {
    const count = all.length - 1;
    const starts = new Int32Array(count);
    const lines = new Uint32Array(count);
    const mayBeLong = batch.text.length > limits.cellLength;
    const { endsAtHeader, kinds } = this.layout;
    const firstValues = kinds.indexOf('values');
    let kept = 0;
    const room = (this.layout.mostRows ?? Infinity) - this.places.lines.length;
    for (let row = 0; row < count && kept < room; row++) {
      const start = all[row];
      const end = all[row + 1] - 1;
      const line = lineOfRow(batch, row);
      if (mayBeLong && cells.slice(start, end).some((cell) => cell.length > limits.cellLength))
        this.fault ??= { fault: 'long-cell', line };
      if (isEmptyRow(cells, start, end)) {
        this.gaps.count += Number(!this.gaps.isLatest);
        this.gaps.isLatest = true;
        continue;
      }
      if (endsAtHeader && (this.gaps.isLatest || cells[start + firstValues]?.charCodeAt(0) > 64)) {
        const own = cells.slice(start, end).map(cleanCell);
        const next = row + 1 < count ? cells.slice(all[row + 1], all[row + 2] - 1).map(cleanCell) : undefined;
        if (startsAnotherTable(own, next, this.layout, this.gaps.isLatest && this.gaps.count <= mostGaps)) {
          this.places.secondTable = line;
          break;
        }
        this.gaps.isLatest &&= own.filter(Boolean).length === 1 && !own.some(isValue);
      }
      if (this.fits(cells, start, end)) {
        starts[kept] = start;
        lines[kept++] = line;
      } else if (this.lacksOnlyLastCells(cells.slice(start, end))) {
        starts[kept] = cells.length;
        lines[kept++] = line;
        for (let at = start; at < start + this.builders.length; at++) cells.push(at < end ? cells[at] : '');
        if (this.places.padded.count++ < linesShown) this.places.padded.lines.push(line);
      } else tallyRow(this.places.ragged, { line, cells: cells.slice(start, end) });
    }
    return { starts: starts.subarray(0, kept), lines: lines.subarray(0, kept) };
  }

  /** Whether a short row's cells suit the columns that they would fall in. One lone word is more likely a footnote. */
  private lacksOnlyLastCells(written: string[]): boolean {
    const { kinds, padsRows } = this.layout;
    if (!padsRows || written.length >= kinds.length || (written.length === 1 && kinds[0] !== 'values')) return false;
    const suits = (cell: string, column: number): boolean =>
      kinds[column] === 'either' || mayMeanMissing(cell) || isMeasure(cell) === (kinds[column] === 'values');
    return written.map(cleanCell).every((cell, column) => !cell.includes('\n') && suits(cell, column));
  }

  /** An empty cell at the end is ignored only where it cannot be the sign of a shifted row. */
  private fits(cells: string[], start: number, end: number): boolean {
    const full = start + this.builders.length;
    const { trailing } = this.layout;
    if (end === full) return trailing !== 'always' || cells[end - 1].trim() !== '';
    return end > full && trailing !== 'never' && isEmptyRow(cells, full, end);
  }
}
