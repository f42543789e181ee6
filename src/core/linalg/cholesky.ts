import type { Checkpoint } from '../base/checkpoint';
import {
  dotRange,
  invertProduct,
  stripSize,
  substituteBack,
  substituteForward,
  substituteStrip,
} from './dense/triangular';
import { eliminateFrom, ratiosOf, schurComplement, type Ratios } from './elimination';
import { denseColumn, densePosition, gramEntry, isInRun, setGramEntry, type Gram } from './gram';
import { addSparse, formOf, noEntries, sum, toSparse, type Sparse, type SparseDraft } from './vector';

/** A pivot under this share of its diagonal entry is rounding error. */
const leastPivot = 1e-14;

/** Decides whether a column stays, given its pivot: what is left of its diagonal after the kept columns. */
export type Judge = (column: number, pivot: number, cholesky: Cholesky) => boolean;

/** A vector in the basis in which the matrix is block diagonal. No index of `inRun` repeats unless it did in the vector. */
export interface Decoupled {
  inRun: Sparse;
  dense: Sparse;
}

/**
 * The Cholesky factorisation of the kept columns of an arrow matrix [D B; Bᵀ C]. The diagonal run is eliminated
 * first, through E = D⁻¹B, and the Schur complement S = C − BᵀE is factorised as LLᵀ, a row at a time.
 */
export class Cholesky {
  readonly kept: Uint8Array;
  /** How many columns are kept, so far. */
  rank: number;
  /** L in the rows done so far, and the lower triangle of S in the others. A skipped column's row and column are 0. */
  private readonly lower: Float64Array;
  private ratios: Ratios;
  private inverted?: Float64Array;
  private pivot = 0;
  /** The rows of L that are done, up to the last that is kept. */
  private done = 0;

  /** `head` says that so many dense rows are those of a matrix that is factorised already. They are then not read. */
  constructor(
    readonly gram: Gram,
    private readonly checkpoint: Checkpoint,
    judge: Judge = (column, pivot) => pivot > leastPivot * gramEntry(gram, column, column),
    head?: { of: Cholesky; rows: number },
  ) {
    const { run, width, diagonal } = gram;
    this.kept = new Uint8Array(width + run.count);
    this.ratios = ratiosOf(gram);
    this.lower = schurComplement(gram, this.ratios, checkpoint);
    for (let d = 0; d < run.count; d++) this.kept[run.start + d] = diagonal[d] > 0 ? 1 : 0;
    const first = head?.rows ?? 0;
    if (head) {
      this.lower.set(head.of.lower.subarray(0, first * width));
      for (let i = 0; i < first; i++) this.kept[denseColumn(run, i)] = head.of.kept[denseColumn(run, i)];
      this.done = Math.min(first, head.of.done);
    }
    this.rank = sum(this.kept);
    const strip = stripSize(width);
    for (let i = first; i < width; i++) {
      const solved = i - ((i - first) % strip);
      if (i === solved) {
        checkpoint('Fitting', (i / width) ** 3);
        const rows = this.lower.subarray(i * width, (i + strip) * width);
        for (let row = 0; row < rows.length; row += width) rows.fill(0, row + this.done, row + i);
        substituteStrip(this.lower, width, rows, 0, this.done);
      }
      const column = denseColumn(run, i);
      this.reduceRow(i, solved);
      if (judge(column, this.pivot, this)) {
        this.kept[column] = 1;
        this.rank++;
        this.done = i + 1;
        this.lower[i * width + i] = Math.sqrt(this.pivot);
      } else this.lower.fill(0, i * width, i * width + i + 1);
    }
  }

  get logDeterminant(): number {
    const { width, diagonal } = this.gram;
    let total = diagonal.reduce((sum, value) => sum + (value > 0 ? Math.log(value) : 0), 0);
    for (let i = 0; i < width; i++) total += 2 * Math.log(this.lower[i * width + i] || 1);
    return total;
  }

  /** For a judge: gives the column under judgement new cross products with all columns, itself included. */
  replaceColumn(column: number, products: Float64Array): void {
    const { gram, lower } = this;
    const { run, width } = gram;
    const i = densePosition(run, column);
    products.forEach((value, other) => setGramEntry(gram, other, column, value));
    this.ratios = ratiosOf(gram);
    const schur = eliminateFrom(gram, this.ratios, products);
    for (let j = 0; j < width; j++) lower[Math.max(i, j) * width + Math.min(i, j)] = schur[j];
    this.reduceRow(i, 0);
  }

  /** Solves Gx = b in the kept columns; the others get 0. */
  solve(b: Float64Array): Float64Array {
    const { lower, done } = this;
    const { rowStarts, positions, values: ratios } = this.ratios;
    const { run, width, diagonal } = this.gram;
    const y = eliminateFrom(this.gram, this.ratios, b);
    substituteForward(lower, width, y.fill(0, done).subarray(0, done), 0);
    substituteBack(lower, width, y.subarray(0, done));
    const x = new Float64Array(b.length);
    for (let i = 0; i < done; i++) x[denseColumn(run, i)] = y[i];
    for (let d = 0; d < run.count; d++) {
      let value = diagonal[d] > 0 ? b[run.start + d] / diagonal[d] : 0;
      for (let at = rowStarts[d]; at < rowStarts[d + 1]; at++) value -= ratios[at] * y[positions[at]];
      x[run.start + d] = value;
    }
    return x;
  }

  solveSparse(b: Sparse, scale = 1): Float64Array {
    return this.solve(addSparse(new Float64Array(this.kept.length), b, scale));
  }

  /** Splits v into its part in the run, by index in the run, and v_dense − Eᵀv_run, by dense position. */
  decouple(v: Sparse): Decoupled {
    const { run, width } = this.gram;
    if (run.count === 0) return { inRun: noEntries, dense: v };
    const { indices, values } = v;
    const { rowStarts, positions, values: ratios } = this.ratios;
    const inRun: SparseDraft = { indices: [], values: [] };
    const dense: SparseDraft = { indices: [], values: [] };
    indices.forEach((column, entry) => {
      if (!this.kept[column]) return;
      const isEliminated = isInRun(run, column);
      const part = isEliminated ? inRun : dense;
      const d = column - run.start;
      part.indices.push(isEliminated ? d : densePosition(run, column));
      part.values.push(values[entry]);
      if (!isEliminated) return;
      for (let at = rowStarts[d]; at < rowStarts[d + 1]; at++) {
        dense.indices.push(positions[at]);
        dense.values.push(-values[entry] * ratios[at]);
      }
    });
    return { inRun, dense: dense.indices.length > width ? toSparse(addSparse(new Float64Array(width), dense)) : dense };
  }

  /** vᵀG⁻¹v */
  inverseForm(v: Sparse): number {
    const { width, diagonal } = this.gram;
    const { inRun, dense } = this.decouple(v);
    const own = inRun.values.reduce((sum, value, at) => sum + value ** 2 / diagonal[inRun.indices[at]], 0);
    return own + formOf(this.schurInverse(), width, dense);
  }

  /** S⁻¹ = L⁻ᵀL⁻¹, with zeros for the skipped columns. */
  schurInverse(): Float64Array {
    return (this.inverted ??= invertProduct(this.lower, this.gram.width, this.checkpoint));
  }

  private reduceRow(i: number, solved: number): void {
    const { lower } = this;
    const { width } = this.gram;
    const row = i * width;
    substituteForward(lower, width, lower.fill(0, row + this.done, row + i).subarray(row, row + this.done), 0, solved);
    this.pivot = lower[row + i] - dotRange(lower, row, lower, row, i);
  }
}

/** Keeps the columns whose pivot is above this share of their diagonal. */
export function choleskyAbove(share: number, gram: Gram, checkpoint: Checkpoint): Cholesky {
  return new Cholesky(gram, checkpoint, (column, pivot) => pivot > share * gramEntry(gram, column, column));
}
