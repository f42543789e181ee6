import type { Checkpoint } from '../base/checkpoint';
import { rowReader } from '../linalg/block-matrix';
import type { Cholesky } from '../linalg/cholesky';
import { sparseDot, type Sparse } from '../linalg/vector';
import type { Regression, Solution } from '../solve/solution';

/** The covariance of the working weights, asked through combinations of them. */
export interface Covariance {
  /** The degrees of freedom of its tests; infinite for z and χ². */
  df: number;
  /** For clustered errors: how many clusters there are. */
  clusters?: number;
  /** NaN where it would mean nothing. */
  variance(combination: Sparse): number;
  /** The covariances among several combinations, if they can be had. */
  among(combinations: Sparse[]): ((a: number, b: number) => number) | undefined;
}

export function classicalCovariance(cholesky: Cholesky, dispersion: number, df: number): Covariance {
  return {
    df,
    variance: (combination) => dispersion * cholesky.inverseForm(combination),
    among(combinations) {
      const { width, diagonal } = cholesky.gram;
      const inverse = cholesky.schurInverse();
      const parts = combinations.map((combination) => cholesky.split(combination));
      const solved = parts.map(({ dense }) =>
        new Float64Array(width).map((_, i) => sparseDot(dense, inverse.subarray(i * width, (i + 1) * width))),
      );
      return (a, b) => {
        // A coefficient involves at most one column of the run.
        const [first, second] = [parts[a].inRun, parts[b].inRun];
        const shared =
          first.indices.length > 0 && first.indices[0] === second.indices[0]
            ? (first.values[0] * second.values[0]) / diagonal[first.indices[0]]
            : 0;
        return dispersion * (shared + sparseDot(parts[a].dense, solved[b]));
      };
    },
  };
}

/** Each row's leverage. Under frequencies, that of one of the rows that it stands for. */
export function leverages(
  { design, rank }: Regression,
  { cholesky, products }: NonNullable<Solution['information']>,
  checkpoint: Checkpoint,
): Float64Array {
  const read = rowReader(rank.matrix.columns);
  const frequencies = design.roles.frequency?.values;
  return new Float64Array(design.rowSet.rowCount).map((_, row) => {
    if (row % 1024 === 0) checkpoint('Computing leverage', row / design.rowSet.rowCount);
    return ((products.weights?.[row] ?? 1) / (frequencies?.[row] ?? 1)) * cholesky.inverseForm(read(row));
  });
}
