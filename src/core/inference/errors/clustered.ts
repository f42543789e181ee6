import type { Checkpoint } from '../../base/checkpoint';
import { isRefusal, type Refusal, refuse } from '../../base/refusal';
import { classicalFix } from '../../design/common-fixes';
import type { Design } from '../../design/design';
import type { Variable } from '../../design/variable';
import { groupByCode, type Grouping, groupingOf, groupingOn } from '../../linalg/codes';
import { addGram } from '../../linalg/gram';
import { dot, product, sum } from '../../linalg/vector';
import type { Covariance, WorkingCovariance } from './covariance';
import { copyCount, type Equations } from './equations';
import { clusterMeat, groupsInCopies, influenceOf, sumByGroup } from './meat';
import { sandwich } from './sandwich';
import { withholding } from './withheld';

/**
 * Liang and Zeger's clustered errors with Stata's correction (CR1). Two ways are Va + Vb − Vab (Cameron, Gelbach and
 * Miller 2011), with the correction and the t of the fewer clusters.
 */
export function clusteredCovariance(equations: Equations, checkpoint: Checkpoint): WorkingCovariance | Refusal {
  const { observations: n, parameterCount, dispersion } = equations;
  return clusterSandwich(equations, checkpoint, (ways, count) => ({
    scores: equations.scores(),
    correction: equations.isUncorrected ? 1 : ((count / (count - 1)) * (n - 1)) / (n - parameterCount(ways)),
    df: dispersion ? count - 1 : Infinity,
  }));
}

/** What a kind of clustered error sums within the clusters, what it multiplies the result by, and the df of its tests. */
export type ClusterMethod = (
  ways: Grouping[],
  count: number,
) => { scores: Float64Array; correction: number; df: number } | Refusal;

export function clusterSandwich(
  equations: Equations,
  checkpoint: Checkpoint,
  method: ClusterMethod,
): WorkingCovariance | Refusal {
  const { design, basis, information: cholesky } = equations;
  const ways = clusterVariables(design).map(groupingOf);
  const count = Math.min(...ways.map((way) => groupingOn(way, equations.countedRows).size));
  const chosen = method(ways, count);
  if (isRefusal(chosen)) return chosen;
  const { scores, correction, df } = chosen;
  const signed = [...ways, ...(ways.length > 1 ? [intersect(ways[0], ways[1])] : [])].map(({ codes, size }, at) => ({
    groups: groupsInCopies(groupByCode(codes, size), copyCount(equations)),
    sign: at < 2 ? 1 : -1,
  }));

  const gram = signed
    .map(({ groups }) => clusterMeat(basis.matrix, cholesky, scores, groups, checkpoint))
    .reduce((total, meat, at) => addGram(total, meat, signed[at].sign));
  const held = sandwich(cholesky, { gram, correction }, checkpoint);

  const byCluster = (influence: Float64Array): Float64Array[] =>
    signed.map(({ groups }) => sumByGroup(product(influence, scores), groups));
  const covarianceOf = (a: Float64Array[], b: Float64Array[]): number =>
    correction * sum(signed.map(({ sign }, at) => sign * dot(a[at], b[at])));
  const among: Covariance['among'] = (combinations) => {
    const parts = combinations.map((combination) => cholesky.decouple(combination));
    // A cluster can span levels of the eliminated factor, and the meat does not hold those products.
    if (new Set(parts.flatMap(({ inRun }) => inRun.indices)).size < 2) return held(parts);
    const sums = combinations.map((combination) => byCluster(influenceOf(basis.matrix, cholesky, combination)));
    return (a, b) => covarianceOf(sums[a], sums[b]);
  };
  const ofRows = (influence: Float64Array): number => {
    const sums = byCluster(influence);
    return covarianceOf(sums, sums);
  };

  const blocks = ways.map(({ codes }) => ({ keys: codes, reach: 0 }));
  return withholding({ df, clusters: count, among, ofRows }, equations, ...blocks);
}

export function clusterVariables({ roles: { cluster, secondCluster } }: Design): Variable[] {
  return [cluster, secondCluster].filter((variable) => variable !== undefined);
}

function intersect(a: Grouping, b: Grouping): Grouping {
  const { rows, starts } = groupByCode(a.codes, a.size);
  const codes = new Uint32Array(rows.length);
  const latest = new Int32Array(b.size).fill(-1);
  let size = 0;
  for (let level = 0; level < a.size; level++) {
    const first = size;
    for (let at = starts[level]; at < starts[level + 1]; at++) {
      const other = b.codes[rows[at]];
      if (latest[other] < first) latest[other] = size++;
      codes[rows[at]] = latest[other];
    }
  }
  return { codes, size };
}

export function checkClusters({ design, countedRows }: Equations): Refusal | undefined {
  const single = clusterVariables(design).find((variable) => groupingOn(groupingOf(variable), countedRows).size < 2);
  const message = `Clustered errors need at least two clusters, but ${single?.atom.label} has one value in the rows used. Cluster by another column.`;
  return single && refuse('single-cluster', message, { fixes: [classicalFix] });
}
