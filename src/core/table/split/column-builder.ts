import { type Codes, codesKind, withRoom } from '../../linalg/codes';
import { saysTotal } from '../grammar/labels';
import { mayMeanMissing } from '../grammar/missing';
import { type DecimalMark, readsBothWays } from '../grammar/numbers';
import { parsePlain, parseShort } from '../grammar/plain-numbers';
import { Dictionary, fingerprint } from './dictionary';
import { cleanCell } from './rows';

/** A column before its type is known. Each cell is either a plain number or a text. */
export interface RawColumn {
  mark: DecimalMark | null;
  /** The plain numbers, with NaN in the other rows. */
  numbers?: Float64Array;
  /** 0 for a plain number, otherwise the index in `texts`. Absent if every cell is a plain number. */
  codes?: Codes;
  /** The distinct cells as written. Entry 0 is unused. */
  texts: string[];
  /** How many rows hold each text. Entry 0 counts the plain numbers. */
  counts: number[];
  /** Some plain number can be read with `mark` only. */
  provesMark: boolean;
  /** A plain number that the other mark would read differently, such as 1.234. */
  ambiguous?: string;
  /** How often each plain number with a needless last zero, such as 1.10, occurs. Absent once they are many. */
  zeroPadded?: Map<string, number>;
  /** Where the texts were too many to keep: the fingerprints of the cells that have the code of `letGo`. */
  fingerprints?: Float64Array;
}

/** Stands for every text that was not kept. No cell can hold it, since line ends are normalised. */
export const letGo = '\r(not kept)';
/** A spare column's texts are kept up to this size, or for as long as they mostly recur. */
const mostSpareBytes = 2 ** 22;
export const mostZeroPadded = 50;

/** Rows to add to the columns: row r has its cells in `cells` from `starts[r]` on. */
export interface NewRows {
  cells: string[];
  starts: Int32Array;
  /** How many rows came before. */
  offset: number;
  /** How many rows to make room for, should a column have to grow. */
  capacity: number;
  /** Room for a code in each row, which the columns use in turn. */
  scratch: Uint32Array;
}

/** Collects one column from batches of rows. */
export class ColumnBuilder {
  readonly dictionary = new Dictionary();
  private readonly column: RawColumn;

  constructor(
    private readonly index: number,
    mark: DecimalMark | null,
    private readonly isSpare: boolean,
  ) {
    this.column = { mark, texts: this.dictionary.texts, counts: [0], provesMark: false, zeroPadded: new Map() };
  }

  add(rows: NewRows): void {
    const { column } = this;
    const { starts, offset, capacity, scratch } = rows;
    const end = offset + starts.length;
    let numbers: Float64Array | undefined;
    let plain = 0;
    if (column.mark) {
      column.numbers = withRoom(Float64Array, column.numbers, { needed: end, capacity });
      numbers = column.numbers.subarray(offset, end);
      plain = this.parseNumbers(rows, column.mark, numbers);
      if (column.provesMark || column.ambiguous) this.countZeroPadded(rows, column.mark, numbers);
    }
    column.counts[0] += plain;
    if (plain === starts.length) return;
    const isTooVaried = this.isSpare && this.dictionary.bytes > mostSpareBytes && 2 * column.texts.length > offset;
    if (column.fingerprints || isTooVaried) this.encodeKnownTexts(rows);
    else this.encodeTexts(rows, numbers);
    column.codes = withRoom(codesKind(column.texts.length), column.codes, { needed: end, capacity });
    column.codes.set(scratch, offset);
  }

  /** The arrays are the start of buffers that may have room for more rows. */
  finish(rowCount: number): RawColumn {
    const { column } = this;
    const room = { needed: rowCount, capacity: rowCount };
    const { mark, numbers, codes, texts } = column;
    return {
      ...column,
      numbers: mark ? withRoom(Float64Array, numbers, room) : undefined,
      codes: codes && withRoom(codesKind(texts.length), codes, room),
    };
  }

  /** Returns how many of the cells are plain numbers. */
  private parseNumbers({ cells, starts }: NewRows, mark: DecimalMark, numbers: Float64Array): number {
    const { index, column } = this;
    const markCode = mark.charCodeAt(0);
    let count = starts.length;
    for (let row = 0; row < starts.length; row++) {
      const cell = cells[starts[row] + index];
      // Until the mark is proven only whole numbers go the short way, since they say nothing about it.
      numbers[row] = parseShort(cell, column.provesMark ? markCode : -1);
      if (!Number.isNaN(numbers[row])) continue;
      numbers[row] = this.parseAndWeigh(cell, mark);
      if (Number.isNaN(numbers[row])) count--;
    }
    return count;
  }

  private parseAndWeigh(cell: string, mark: DecimalMark): number {
    const { column } = this;
    const value = parsePlain(cell, mark.charCodeAt(0));
    if (column.provesMark || Number.isNaN(value) || !cell.includes(mark)) return value;
    if (readsBothWays(cell)) column.ambiguous ??= cell.trim();
    else column.provesMark = true;
    return value;
  }

  private countZeroPadded({ cells, starts }: NewRows, mark: DecimalMark, numbers: Float64Array): void {
    const { index, column } = this;
    for (let row = 0; row < starts.length && column.zeroPadded; row++) {
      const cell = cells[starts[row] + index];
      if (!cell.endsWith('0') || Number.isNaN(numbers[row]) || !cell.includes(mark)) continue;
      column.zeroPadded.set(cell, (column.zeroPadded.get(cell) ?? 0) + 1);
      if (column.zeroPadded.size > mostZeroPadded) column.zeroPadded = undefined;
    }
  }

  /** Of new texts, only those are kept that the table's rules ask about. */
  private encodeKnownTexts({ cells, starts, scratch, capacity }: NewRows): void {
    const { index, dictionary, column } = this;
    const known = column.fingerprints?.length ?? 0;
    const fingerprints = withRoom(Float64Array, column.fingerprints, { needed: known + starts.length, capacity });
    let count = known;
    for (let row = 0; row < starts.length; row++) {
      const cell = cells[starts[row] + index];
      let code = dictionary.codeOf(cell, true);
      const text = code ? '' : cleanCell(cell);
      const isNotable =
        !code &&
        (mayMeanMissing(text) ||
          (dictionary.bytes < 2 * mostSpareBytes && (saysTotal(text) || text.includes('\ufffd'))));
      if (!code && !isNotable) fingerprints[count++] = fingerprint(text);
      scratch[row] = code ||= dictionary.codeOf(isNotable ? cell : letGo);
      column.counts[code] = (column.counts[code] ?? 0) + 1;
    }
    column.fingerprints = fingerprints.subarray(0, count);
  }

  private encodeTexts({ cells, starts, scratch }: NewRows, numbers?: Float64Array): void {
    const { index, dictionary } = this;
    const { counts } = this.column;
    for (let row = 0; row < starts.length; row++) {
      const code = !numbers || Number.isNaN(numbers[row]) ? dictionary.codeOf(cells[starts[row] + index]) : 0;
      scratch[row] = code;
      if (code === counts.length) counts.push(1);
      else if (code > 0) counts[code]++;
    }
  }
}
