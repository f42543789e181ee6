import type { Checkpoint } from '../../base/checkpoint';
import { layeredRowReader, type BlockMatrix } from '../../linalg/block-matrix';
import { Border } from '../../linalg/border';
import type { Cholesky } from '../../linalg/cholesky';
import { gather, type Groups } from '../../linalg/codes';
import { mirror } from '../../linalg/dense/products';
import { ratiosOf, schurComplement } from '../../linalg/elimination';
import { emptyGram, type Gram } from '../../linalg/gram';
import { multiplyInto } from '../../linalg/multiply';
import { SparseSum } from '../../linalg/sparse-sum';
import { addScaled, addSparse, sum, unit, type Sparse } from '../../linalg/vector';
import { weightedGram } from '../../solve/coordinates';

// The middle of a sandwich: Σ ssᵀ over the scores s of rows or clusters. It is given in the basis of `Cholesky.decouple`,
// where the information is block diagonal.

/** The same groups, each with its rows in every copy. */
export function groupsInCopies({ rows, starts }: Groups, count: number): Groups {
  if (count === 1) return { rows, starts };
  return {
    rows: new Uint32Array(rows.length * count).map(
      (_, at) => rows[Math.floor(at / count)] + (at % count) * rows.length,
    ),
    starts: starts.map((start) => start * count),
  };
}

/** Each row by itself: a Gram matrix under the squared scores. */
export function rowMeat(matrix: BlockMatrix, cholesky: Cholesky, squares: Float64Array, checkpoint: Checkpoint): Gram {
  const gram = weightedGram({ matrix }, squares, checkpoint);
  const { run, width, diagonal } = gram;
  const cross = gram.cross.values.slice();
  for (let d = 0; d < run.count; d++)
    addSparse(cross.subarray(d * width, (d + 1) * width), cholesky.decouple(unit(run.start + d)).dense, diagonal[d]);
  // The two differ by a change of basis that leaves the Schur complement as it is.
  const moved = { ...gram, cross: new Border(run.count, width, cross), dense: new Float64Array(width * width) };
  const [complement, part] = [gram, moved].map((each) => schurComplement(each, ratiosOf(each), checkpoint));
  return { ...moved, dense: mirror(addScaled(complement, part, -1), width) };
}

/** A cluster's score has only the columns that its rows touch. */
export function clusterMeat(
  matrix: BlockMatrix,
  cholesky: Cholesky,
  scores: Float64Array,
  { rows, starts }: Groups,
  checkpoint: Checkpoint,
): Gram {
  const { columns, run } = matrix;
  const read = layeredRowReader(matrix);
  const meat = emptyGram(columns.length, run);
  const { width } = meat;
  const raw = new SparseSum(columns.length);
  const merged = new SparseSum(width);
  for (let cluster = 0; cluster + 1 < starts.length; cluster++) {
    for (let at = starts[cluster]; at < starts[cluster + 1]; at++) {
      if (at % 1024 === 0) checkpoint('Standard errors', at / rows.length);
      raw.add(read(rows[at]), scores[rows[at]]);
    }
    const { inRun, dense } = cholesky.decouple(raw.take());
    const score = merged.add(dense).take();
    const { indices, values } = score;
    for (let s = 0; s < indices.length; s++)
      for (let t = 0; t < indices.length; t++) meat.dense[indices[s] * width + indices[t]] += values[s] * values[t];
    inRun.indices.forEach((d, at) => {
      meat.diagonal[d] += inRun.values[at] ** 2;
      addSparse(meat.cross.values.subarray(d * width, (d + 1) * width), score, inRun.values[at]);
    });
  }
  return meat;
}

/** How far a unit of each row's score moves one combination of the working weights. */
export function influenceOf({ columns, rowCount }: BlockMatrix, cholesky: Cholesky, combination: Sparse): Float64Array {
  return multiplyInto(new Float64Array(rowCount), columns, cholesky.solveSparse(combination));
}

export function sumByGroup(values: Float64Array, { rows, starts }: Groups): Float64Array {
  const ordered = gather(values, rows);
  return new Float64Array(starts.length - 1).map((_, group) => sum(ordered.subarray(starts[group], starts[group + 1])));
}
