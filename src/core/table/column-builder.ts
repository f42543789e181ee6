import { allocateCodes, type Allocate, type Codes } from '../linalg/codes';
import { parsePlain, parseShort, readsBothWays, type DecimalMark } from './numbers';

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
}

/** Collects one column from batches of rows. */
export class ColumnBuilder {
  private readonly segments: { length: number; numbers?: Float64Array; codes?: Codes }[] = [];
  private readonly dictionary = new Map<string, number>();
  private readonly column: RawColumn;

  constructor(
    private readonly index: number,
    mark: DecimalMark | null,
  ) {
    this.column = { mark, texts: [''], counts: [0], provesMark: false };
  }

  add(rows: string[][]): void {
    const { mark } = this.column;
    const numbers = mark ? this.parseNumbers(rows, mark) : undefined;
    this.segments.push({
      length: rows.length,
      numbers,
      codes: numbers && !numbers.includes(NaN) ? this.countPlain(rows.length) : this.encodeTexts(rows, numbers),
    });
  }

  finish(rowCount: number, allocate: Allocate): RawColumn {
    const { column } = this;
    if (column.mark) column.numbers = new Float64Array(allocate(8 * rowCount));
    if (column.texts.length > 1) column.codes = allocateCodes(rowCount, column.texts.length, allocate);
    let start = 0;
    for (const { length, numbers, codes } of this.segments.splice(0)) {
      if (numbers) column.numbers?.set(numbers, start);
      if (codes) column.codes?.set(codes, start);
      start += length;
    }
    return column;
  }

  private parseNumbers(rows: string[][], mark: DecimalMark): Float64Array {
    const { index, column } = this;
    const markCode = mark.charCodeAt(0);
    const numbers = new Float64Array(rows.length);
    for (let row = 0; row < rows.length; row++) numbers[row] = parseShort(rows[row][index], markCode);
    for (let row = 0; row < rows.length; row++)
      if (Number.isNaN(numbers[row])) numbers[row] = parsePlain(rows[row][index], markCode);
    for (let row = 0; row < rows.length && !column.provesMark; row++) {
      const cell = rows[row][index];
      if (cell.length === 1 || Number.isNaN(numbers[row]) || !cell.includes(mark)) continue;
      if (readsBothWays(cell)) column.ambiguous ??= cell.trim();
      else column.provesMark = true;
    }
    return numbers;
  }

  private countPlain(count: number): undefined {
    this.column.counts[0] += count;
  }

  private encodeTexts(rows: string[][], numbers?: Float64Array): Codes | undefined {
    const { index, dictionary } = this;
    const { texts, counts } = this.column;
    let codes: Codes | undefined;
    let plain = 0;
    for (let row = 0; row < rows.length; row++) {
      if (numbers && !Number.isNaN(numbers[row])) {
        plain++;
        continue;
      }
      const cell = rows[row][index];
      let code = dictionary.get(cell);
      if (code === undefined) {
        code = texts.push(cell) - 1;
        counts.push(0);
        dictionary.set(cell, code);
      }
      counts[code]++;
      (codes ??= allocateCodes(rows.length, texts.length + rows.length))[row] = code;
    }
    counts[0] += plain;
    return codes;
  }
}
