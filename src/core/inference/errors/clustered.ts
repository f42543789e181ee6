import type { Checkpoint } from '../../base/checkpoint';
import { type Refusal, refuse } from '../../base/refusal';
import type { Design } from '../../design/design';
import { isFactor, type Variable } from '../../design/variable';
import type { Grouping } from '../../linalg/absorb/grouping';
import { layerCount } from '../../linalg/block-matrix';
import { codeNumbers, groupByCode } from '../../linalg/codes';
import { addGram } from '../../linalg/gram';
import { dot, product, sum } from '../../linalg/vector';
import type { Regression } from '../../solve/regression';
import type { Solution } from '../../solve/solution';
import { dispersionOf } from '../statistics';
import { sandwich } from './bread';
import { classicalCovariance, type Covariance } from './covariance';
import { clusterMeat, groupsInLayers, influenceOf, sumByGroup } from './meat';
import { confinedDirections, withholding } from './withheld';

/** Errors clustered one way, or two: Va + Vb − Vab, with the correction and the t of the fewer clusters. */
export function clusteredCovariance(
  regression: Regression,
  solution: Solution,
  information: NonNullable<Solution['information']>,
  scores: Float64Array,
  checkpoint: Checkpoint,
): Covariance | Refusal {
  const { design, rank, response } = regression;
  const { cholesky } = information;
  const variables = clusterVariables(design);
  const ways = variables.map(groupingOf);
  const count = Math.min(...ways.map(({ size }) => size));
  if (count < 2) {
    const { label } = variables[ways.findIndex(({ size }) => size < 2)].atom;
    const message = `Clustered errors need at least two clusters, but ${label} has one value in the rows used. Cluster by another column.`;
    return refuse('single-cluster', message, { fixes: [{ title: 'Use classical errors', patch: { se: null } }] });
  }
  const signed = [...ways, ...(ways.length > 1 ? [intersect(ways[0], ways[1])] : [])].map(({ codes, size }, at) => ({
    groups: groupsInLayers(groupByCode(codes, size), layerCount(design.columns)),
    sign: at < 2 ? 1 : -1,
  }));
  const n = response.observations;
  const correction = ((count / (count - 1)) * (n - 1)) / (n - rank.rank - absorbedCount(design, ways));
  const gram = signed
    .map(({ groups }) => clusterMeat(rank.matrix, cholesky, scores, groups, checkpoint))
    .reduce((total, meat, at) => addGram(total, meat, signed[at].sign));
  const held = sandwich(cholesky, { gram, correction }, checkpoint);

  const byCluster = (influence: Float64Array): Float64Array[] =>
    signed.map(({ groups }) => sumByGroup(product(influence, scores), groups));
  const covarianceOf = (a: Float64Array[], b: Float64Array[]): number =>
    correction * sum(signed.map(({ sign }, at) => sign * dot(a[at], b[at])));
  const among: Covariance['among'] = (combinations) => {
    const parts = combinations.map((combination) => cholesky.split(combination));
    // A cluster can span levels of the eliminated factor, and the meat does not hold those products.
    if (new Set(parts.flatMap(({ inRun }) => inRun.indices)).size < 2) return held(parts);
    const sums = combinations.map((combination) => byCluster(influenceOf(rank.matrix, cholesky, combination)));
    return (a, b) => covarianceOf(sums[a], sums[b]);
  };
  const ofRows = (influence: Float64Array): number => {
    const sums = byCluster(influence);
    return covarianceOf(sums, sums);
  };
  const df = response.likelihood.family.estimatesDispersion ? count - 1 : Infinity;
  const classical = classicalCovariance(cholesky, dispersionOf(regression, solution), 0);
  const directions = variables.flatMap((variable) => confinedDirections(regression, variable, checkpoint));
  const holdsAbsorbed = design.absorption?.absorbed.factors.some((factor) =>
    ways.some((way) => liesWithin(factor, way)),
  );
  return withholding({ df, clusters: count, among, ofRows, holdsAbsorbed }, classical, directions, rank);
}

export function clusterVariables({ roles: { cluster, secondCluster } }: Design): Variable[] {
  return [cluster, secondCluster].filter((variable) => variable !== undefined);
}

export function groupingOf(variable: Variable): Grouping {
  if (isFactor(variable)) return { codes: variable.codes, size: variable.levels.length };
  const { codes, distinct } = codeNumbers(variable.values);
  return { codes, size: distinct.length };
}

function intersect(a: Grouping, b: Grouping): Grouping {
  const { rows, starts } = groupByCode(a.codes, a.size);
  const [codes, latest] = [new Uint32Array(rows.length), new Int32Array(b.size).fill(-1)];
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

/** As in fixest: the factors that lie within the clusters are one column together, and any other has all its levels but one. */
function absorbedCount({ absorption }: Design, ways: Grouping[]): number {
  if (!absorption) return 0;
  const counted = absorption.absorbed.factors.filter((factor) => !ways.some((way) => liesWithin(factor, way)));
  return 1 + sum(counted.map(({ size }) => size - 1));
}

function liesWithin(inner: Grouping, { codes }: Grouping): boolean {
  const homes = new Int32Array(inner.size);
  for (let row = 0; row < codes.length; row++) homes[inner.codes[row]] = codes[row];
  return codes.every((code, row) => homes[inner.codes[row]] === code);
}
