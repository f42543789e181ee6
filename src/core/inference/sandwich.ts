import type { Checkpoint } from '../base/checkpoint';
import { memoize } from '../base/memoize';
import { refuse, type Refusal } from '../base/refusal';
import { linesOf } from '../base/wording';
import { isFactor } from '../design/variable';
import { rowReader } from '../linalg/block-matrix';
import type { Cholesky } from '../linalg/cholesky';
import { emptyGram, type Gram } from '../linalg/gram';
import { addSparse, dot, sparseDot, type Sparse } from '../linalg/vector';
import type { Basis } from '../rank/rank';
import type { Regression, Solution } from '../solve/solution';
import { linesOfRows } from '../table/table';
import { classicalCovariance, leverages, type Covariance } from './covariance';
import { dispersionOf } from './statistics';
import { confinedDirections, withholding } from './withheld';

/** HC1, HC3 or clustered errors. */
export function sandwichCovariance(
  regression: Regression,
  solution: Solution,
  information: NonNullable<Solution['information']>,
  checkpoint: Checkpoint,
): Covariance | Refusal {
  const { design, rank, response } = regression;
  const { cluster, frequency } = design.roles;
  const n = response.observations;
  const scores = solution
    .rows()
    .scores.map(
      (residual, row) =>
        (residual * (response.weights?.[row] ?? 1)) / (cluster ? 1 : Math.sqrt(frequency?.values[row] ?? 1)),
    );
  let correction = n / (n - rank.rank);
  let df = n - rank.rank;
  let groups: number[][] | undefined;
  if (cluster) {
    const members = new Map<number, number[]>();
    (isFactor(cluster) ? cluster.codes : cluster.values).forEach((key: number, row: number) =>
      memoize(members, key, () => []).push(row),
    );
    groups = [...members.values()];
    if (groups.length < 2) {
      const message = `Clustered errors need at least two clusters, but ${cluster.atom.label} has one value in the rows used. Cluster by another column.`;
      return refuse('single-cluster', message, { fixes: [{ title: 'Use classical errors', patch: { se: null } }] });
    }
    df = groups.length - 1;
    correction = ((groups.length / df) * (n - 1)) / (n - rank.rank);
  } else if (design.model.errors === 'hc3') {
    const leverage = leverages(regression, information, checkpoint);
    const alone = [...leverage.keys()].filter((row) => leverage[row] > 1 - 1e-9);
    if (alone.length > 0) {
      const lines = linesOfRows(
        design.store.table,
        alone.slice(0, 5).map((row) => design.rowSet.tableRow(row)),
      );
      const message = `HC3 errors do not exist here: the model fits ${linesOf(lines, alone.length)} exactly (leverage 1), as it does the only row of a level. Use HC1, or pool rare levels.`;
      return refuse('leverage-one', message, {
        line: lines[0],
        fixes: [{ title: 'Use HC1 errors', patch: { se: 'hc1' } }],
      });
    }
    leverage.forEach((value, row) => (scores[row] /= 1 - value));
    correction = 1;
  }
  const meat = accumulateMeat(rank, information.cholesky, scores, groups, checkpoint);
  const { estimatesDispersion } = response.likelihood.family;
  const covariance = sandwich(information.cholesky, meat, correction, estimatesDispersion ? df : Infinity, !!groups);
  if (!cluster) return covariance;
  const classical = classicalCovariance(information.cholesky, dispersionOf(regression, solution), df);
  return {
    ...withholding(covariance, classical, confinedDirections(design, rank, cluster), rank),
    clusters: groups?.length,
  };
}

/** Σ ssᵀ over the groups' summed scores s, in the basis of `Cholesky.split`, where the information is block diagonal. */
function accumulateMeat(
  { matrix }: Basis,
  cholesky: Cholesky,
  scores: Float64Array,
  groups: number[][] | undefined,
  checkpoint: Checkpoint,
): Gram {
  const read = rowReader(matrix.columns);
  const meat = emptyGram(matrix.columns.length, matrix.run);
  const { width } = meat;
  const totals = new Float64Array(width);
  const count = groups?.length ?? scores.length;
  for (let group = 0; group < count; group++) {
    const inRun = new Map<number, number>();
    const touched = new Set<number>();
    for (const row of groups?.[group] ?? [group]) {
      if (row % 1024 === 0) checkpoint('Standard errors', group / count);
      const parts = cholesky.split(read(row));
      addSparse(totals, parts.dense, scores[row]);
      for (const position of parts.dense.indices) touched.add(position);
      parts.inRun.indices.forEach((d, at) => inRun.set(d, (inRun.get(d) ?? 0) + scores[row] * parts.inRun.values[at]));
    }
    const positions = [...touched];
    for (const i of positions) for (const j of positions) meat.dense[i * width + j] += totals[i] * totals[j];
    for (const [d, total] of inRun) {
      meat.diagonal[d] += total ** 2;
      for (const j of positions) meat.cross[d * width + j] += total * totals[j];
    }
    for (const position of positions) totals[position] = 0;
  }
  return meat;
}

function sandwich(cholesky: Cholesky, meat: Gram, correction: number, df: number, isClustered: boolean): Covariance {
  const { width } = meat;
  const inverse = cholesky.schurInverse();
  const rowOf = (matrix: Float64Array, row: number): Float64Array => matrix.subarray(row * width, (row + 1) * width);
  /** G⁻¹ times a combination, which has at most one entry in the run, and the meat times that. */
  const apply = (combination: Sparse): { d: number; own: number; bread: Float64Array; filled: Float64Array } => {
    const { inRun, dense } = cholesky.split(combination);
    const bread = new Float64Array(width).map((_, i) => sparseDot(dense, rowOf(inverse, i)));
    const [d = -1] = inRun.indices;
    return {
      d,
      own: d < 0 ? 0 : inRun.values[0] / cholesky.gram.diagonal[d],
      bread,
      filled: bread.map((_, i) => dot(rowOf(meat.dense, i), bread)),
    };
  };
  type Applied = ReturnType<typeof apply>;
  const crossing = (a: Applied, b: Applied): number => (a.d < 0 ? 0 : a.own * dot(rowOf(meat.cross, a.d), b.bread));
  const between = (a: Applied, b: Applied): number =>
    correction *
    (dot(a.bread, b.filled) +
      crossing(a, b) +
      crossing(b, a) +
      (a.d >= 0 && a.d === b.d ? a.own * b.own * meat.diagonal[a.d] : 0));
  return {
    df,
    variance(combination) {
      const applied = apply(combination);
      return between(applied, applied);
    },
    among(combinations) {
      const applied = combinations.map(apply);
      // A cluster can span levels of the eliminated factor, and the meat does not hold those products.
      return isClustered && applied.filter(({ d }) => d >= 0).length > 1
        ? undefined
        : (a, b) => between(applied[a], applied[b]);
    },
  };
}
