import { dotRange, stripSize, substituteBack, substituteForward, substituteStrip } from '../../linalg/dense/triangular';
import type { Gram } from '../../linalg/gram';

/** Turns a flat direction that lowers the penalty into a long step, which a zero then cuts short. */
const damping = 1e-12;

/** The Cholesky factor of the non-zero coefficients' Gram matrix, kept up as they come and go. */
export class ActiveSet {
  /** In the order of the factor's rows. */
  columns: number[] = [];
  private lower: Float64Array = new Float64Array();
  private width = 0;
  private squared?: Float64Array;

  constructor(readonly gram: Gram) {}

  /** Makes these the columns, with `squared` added to their diagonal. */
  update(wanted: number[], squared: Float64Array): void {
    if (this.columns.some((column) => squared[column] !== this.squared?.[column])) this.columns = [];
    this.squared = squared;
    const members = new Set(wanted);
    for (const column of this.columns.filter((each) => !members.has(each)).reverse()) this.remove(column);
    for (const column of this.columns) members.delete(column);
    if (wanted.length > this.width) this.grow(Math.min(this.gram.width, 2 * wanted.length));
    const fresh = [...members];
    const panel = stripSize(wanted.length);
    for (let first = 0; first < fresh.length; first += panel) this.append(fresh.slice(first, first + panel), squared);
  }

  /** Solves in place. */
  solve(x: Float64Array): Float64Array {
    substituteForward(this.lower, this.width, x, 0);
    substituteBack(this.lower, this.width, x);
    return x;
  }

  /** Takes out a row, and rotates the later ones back into a triangle. */
  remove(column: number): void {
    const { lower, width, columns } = this;
    const gone = columns.indexOf(column);
    columns.splice(gone, 1);
    const cosines = new Float64Array(columns.length);
    const sines = new Float64Array(columns.length);
    for (let i = gone; i < columns.length; i++) {
      const row = i * width;
      lower.copyWithin(row, row + width, row + width + i + 2);
      let carried = lower[row + gone];
      for (let j = gone; j < i; j++) {
        const next = lower[row + j + 1];
        lower[row + j] = cosines[j] * carried + sines[j] * next;
        carried = cosines[j] * next - sines[j] * carried;
      }
      const length = (lower[row + i] = Math.sqrt(carried ** 2 + lower[row + i + 1] ** 2));
      cosines[i] = carried / length;
      sines[i] = lower[row + i + 1] / length;
    }
  }

  private append(fresh: number[], squared: Float64Array): void {
    const { lower, width, columns, gram } = this;
    const first = columns.length;
    columns.push(...fresh);
    for (let i = first; i < columns.length; i++)
      for (let j = 0; j < i; j++) lower[i * width + j] = gram.dense[columns[i] * gram.width + columns[j]];
    const solved = fresh.length < 8 ? 0 : first;
    substituteStrip(lower, width, lower.subarray(first * width, columns.length * width), 0, solved);
    for (let i = first; i < columns.length; i++) {
      const row = i * width;
      const own = gram.dense[columns[i] * (gram.width + 1)] + squared[columns[i]];
      substituteForward(lower, width, lower.subarray(row, row + i), 0, solved);
      lower[row + i] = Math.sqrt(Math.max(0, own - dotRange(lower, row, lower, row, i)) + damping * own);
    }
  }

  private grow(width: number): void {
    const lower = new Float64Array(width * width);
    this.columns.forEach((_, i) => lower.set(this.lower.subarray(i * this.width, i * this.width + i + 1), i * width));
    this.lower = lower;
    this.width = width;
  }
}
