import { type DiagonalRun, noRun } from './block-matrix';
import { Border } from './border';
import { addRows } from './dense/products';
import { addScaled, type Sparse } from './vector';

/**
 * A symmetric matrix shaped like an arrow: the columns of `run` meet each other only on the diagonal. The other
 * `width` columns are "dense" and have positions 0 … width − 1.
 */
export interface Gram {
  run: DiagonalRun;
  width: number;
  diagonal: Float64Array;
  /** run.count × width. */
  cross: Border;
  /** width × width. */
  dense: Float64Array;
}

export function emptyGram(size: number, run: DiagonalRun): Gram {
  const width = size - run.count;
  return {
    run,
    width,
    diagonal: new Float64Array(run.count),
    cross: new Border(run.count, width),
    dense: new Float64Array(width * width),
  };
}

export function isInRun({ start, count }: DiagonalRun, column: number): boolean {
  return column >= start && column < start + count;
}

export function densePosition({ start, count }: DiagonalRun, column: number): number {
  return column < start ? column : column - count;
}

export function denseColumn({ start, count }: DiagonalRun, position: number): number {
  return position < start ? position : position + count;
}

export function gramEntry({ run, width, diagonal, cross, dense }: Gram, a: number, b: number): number {
  if (isInRun(run, a) && isInRun(run, b)) return a === b ? diagonal[a - run.start] : 0;
  if (isInRun(run, a)) return cross.values[(a - run.start) * width + densePosition(run, b)];
  if (isInRun(run, b)) return cross.values[(b - run.start) * width + densePosition(run, a)];
  return dense[densePosition(run, a) * width + densePosition(run, b)];
}

/** Sets an entry and its mirror image. */
export function setGramEntry({ run, width, diagonal, cross, dense }: Gram, a: number, b: number, value: number): void {
  const i = densePosition(run, a);
  const j = densePosition(run, b);
  if (isInRun(run, a) && a === b) diagonal[a - run.start] = value;
  else if (isInRun(run, a)) cross.values[(a - run.start) * width + j] = value;
  else if (isInRun(run, b)) cross.values[(b - run.start) * width + i] = value;
  else dense[i * width + j] = dense[j * width + i] = value;
}

export function gramColumn(gram: Gram, column: number): Float64Array {
  const { run, width, dense } = gram;
  if (run.count === 0) return dense.slice(column * width, (column + 1) * width);
  return new Float64Array(width + run.count).map((_, other) => gramEntry(gram, other, column));
}

export function copyGram(gram: Gram): Gram {
  return {
    ...gram,
    diagonal: gram.diagonal.slice(),
    cross: new Border(gram.run.count, gram.width, gram.cross.values.slice()),
    dense: gram.dense.slice(),
  };
}

/** a + scale · b */
export function addGram(a: Gram, b: Gram, scale: number): Gram {
  const total = copyGram(a);
  for (const part of ['diagonal', 'dense'] as const) addScaled(total[part], b[part], scale);
  addScaled(total.cross.values, b.cross.values, scale);
  return total;
}

/** Adds scale · vvᵀ. At most one index of v may be in the run, and none may repeat. */
export function addOuterProduct(gram: Gram, { indices, values }: Sparse, scale: number): void {
  indices.forEach((a, s) => {
    for (let t = s; t < indices.length; t++)
      setGramEntry(gram, a, indices[t], gramEntry(gram, a, indices[t]) + scale * values[s] * values[t]);
  });
}

export function multiplyGram({ run, width, diagonal, cross, dense }: Gram, v: Float64Array): Float64Array {
  const result = new Float64Array(v.length);
  const x = new Float64Array(width).map((_, j) => v[denseColumn(run, j)]);
  const y = new Float64Array(width);
  cross.forEachRow((d, entries, offset) => {
    const own = v[run.start + d];
    let sum = diagonal[d] * own;
    for (let j = 0; j < width; j++) {
      sum += entries[offset + j] * x[j];
      y[j] += entries[offset + j] * own;
    }
    result[run.start + d] = sum;
  });
  addRows(y, dense, width, x).forEach((sum, i) => (result[denseColumn(run, i)] = sum));
  return result;
}

/** vᵀGv */
export function quadraticForm(gram: Gram, { indices, values }: Sparse): number {
  let total = 0;
  indices.forEach((a, s) => {
    if (isInRun(gram.run, a)) total += values[s] ** 2 * gramEntry(gram, a, a);
    else
      indices.forEach(
        (b, t) => (total += (isInRun(gram.run, b) ? 2 : 1) * values[s] * values[t] * gramEntry(gram, a, b)),
      );
  });
  return total;
}

/** Sets the rows and columns that are not kept to zero, in place. */
export function maskGram(gram: Gram, kept: Uint8Array | undefined): Gram {
  kept?.forEach((isKept, column) => {
    if (isKept || isInRun(gram.run, column)) return;
    for (let other = 0; other < kept.length; other++) setGramEntry(gram, other, column, 0);
  });
  return gram;
}

/** A plain symmetric matrix, from its entries. */
export function denseGram(size: number, entry: (row: number, column: number) => number): Gram {
  const gram = emptyGram(size, noRun);
  for (let i = 0; i < size; i++)
    for (let j = 0; j <= i; j++) gram.dense[i * size + j] = gram.dense[j * size + i] = entry(i, j);
  return gram;
}
