import type { Checkpoint } from '../../base/checkpoint';
import { type Fix, type Refusal, refuse } from '../../base/refusal';
import { linesOf } from '../../base/wording';
import type { Design } from '../../design/design';
import { layerCount } from '../../linalg/block-matrix';
import { Cholesky, type Split } from '../../linalg/cholesky';
import { groupByCode, type Groups, indicesWhere } from '../../linalg/codes';
import { addProducts, mirror, type Rows, rowsOf } from '../../linalg/dense/products';
import type { Gram } from '../../linalg/gram';
import { dot, product, range, sparseDot } from '../../linalg/vector';
import type { Regression } from '../../solve/regression';
import type { Solution } from '../../solve/solution';
import { linesOfRows } from '../../table/table';
import { dispersionOf } from '../statistics';
import { classicalCovariance, type Covariance, covariancesAmong, leverages, type SplitCovariance } from './covariance';
import { clusterMeat, groupRows, groupsInLayers, influenceByCluster, rowMeat } from './meat';
import { confinedDirections, withholding } from './withheld';

type Information = NonNullable<Solution['information']>;

/** The spread of the scores, in the basis of `Cholesky.split`, with what it is multiplied by. */
interface Meat {
  gram: Gram;
  correction: number;
}

const hc1Fix: Fix = { title: 'Use HC1 errors', patch: { se: 'hc1' } };

/** HC1, HC3 or clustered errors. */
export function sandwichCovariance(
  regression: Regression,
  solution: Solution,
  information: Information,
  checkpoint: Checkpoint,
): Covariance | Refusal {
  const { design, rank, response } = regression;
  const { cholesky } = information;
  const { cluster, frequency } = design.roles;
  const n = response.observations;
  const tested = (df: number): number => (response.likelihood.family.estimatesDispersion ? df : Infinity);
  const scores = product(solution.rows().scores, response.weights);
  const layers = layerCount(design.columns);
  if (cluster) {
    const clusters = groupsInLayers(groupRows(cluster), layers);
    const count = clusters.starts.length - 1;
    if (count < 2) {
      const message = `Clustered errors need at least two clusters, but ${cluster.atom.label} has one value in the rows used. Cluster by another column.`;
      return refuse('single-cluster', message, { fixes: [{ title: 'Use classical errors', patch: { se: null } }] });
    }
    const correction = ((count / (count - 1)) * (n - 1)) / (n - rank.rank);
    const gram = clusterMeat(rank.matrix, cholesky, scores, clusters, checkpoint);
    const held = sandwich(cholesky, { gram, correction }, checkpoint);
    const among: Covariance['among'] = (combinations) => {
      const parts = combinations.map((combination) => cholesky.split(combination));
      // A cluster can span levels of the eliminated factor, and the meat does not hold those products.
      if (new Set(parts.flatMap(({ inRun }) => inRun.indices)).size < 2) return held(parts);
      const sums = combinations.map((combination) =>
        influenceByCluster(rank.matrix, cholesky, scores, clusters, combination),
      );
      return (a, b) => correction * dot(sums[a], sums[b]);
    };
    const clustered = { df: tested(count - 1), clusters: count, among };
    const classical = classicalCovariance(cholesky, dispersionOf(regression, solution), 0);
    return withholding(clustered, classical, confinedDirections(regression, cluster), rank);
  }
  if (layers > 1 && design.model.errors === 'hc3')
    return refuse(
      'no-leverage',
      'HC3 errors need one leverage for each row, which this model does not have. Use HC1.',
      { fixes: [hc1Fix] },
    );
  const leverage = design.model.errors === 'hc3' ? leverages(regression, information, checkpoint) : undefined;
  const refusal = leverage && refuseLeverageOne(design, leverage);
  if (refusal) return refusal;
  const { rowCount } = design.rowSet;
  const own = scores.map(
    (score, row) => score / (1 - (leverage?.[row] ?? 0)) / Math.sqrt(frequency?.values[row % rowCount] ?? 1),
  );
  const eachRow = (): Groups => groupByCode(Uint32Array.from(range(rowCount)), rowCount);
  const gram =
    layers > 1
      ? clusterMeat(rank.matrix, cholesky, own, groupsInLayers(eachRow(), layers), checkpoint)
      : rowMeat(rank.matrix, cholesky, product(own, own), checkpoint);
  const held = sandwich(cholesky, { gram, correction: leverage ? 1 : n / (n - rank.rank) }, checkpoint);
  return {
    df: tested(n - rank.rank),
    variance: (combination) => Math.max(0, held([cholesky.split(combination)])(0, 0)),
    among: (combinations) => held(combinations.map((combination) => cholesky.split(combination))),
  };
}

function refuseLeverageOne({ store, rowSet }: Design, leverage: Float64Array): Refusal | undefined {
  const alone = indicesWhere(leverage.length, (row) => leverage[row] > 1 - 1e-9);
  if (alone.length === 0) return undefined;
  const lines = linesOfRows(
    store.table,
    alone.slice(0, 5).map((row) => rowSet.tableRow(row)),
  );
  const message = `HC3 errors do not exist here: the model fits ${linesOf(lines, alone.length)} exactly (leverage 1), as it does the only row of a level. Use HC1, or pool rare levels.`;
  return refuse('leverage-one', message, {
    line: lines[0],
    fixes: [hc1Fix],
  });
}

/** G⁻¹MG⁻¹. Its dense part is multiplied out, and its part between the run and the rest is left until it is asked for. */
function sandwich(
  cholesky: Cholesky,
  { gram: meat, correction }: Meat,
  checkpoint: Checkpoint,
): (parts: Split[]) => (a: number, b: number) => number {
  const { width, diagonal } = cholesky.gram;
  const inverse = cholesky.schurInverse();
  const rows = (values: Float64Array): Rows => rowsOf(values, width, width);
  const progress = (fraction: number): void => checkpoint('Standard errors', fraction);
  const [half, dense] = [new Float64Array(width * width), new Float64Array(width * width)];
  addProducts({ values: half, width }, rows(inverse), rows(meat.dense), width, { progress });
  addProducts({ values: dense, width }, rows(half), rows(inverse), width, { progress, isLower: true });
  const covariance: SplitCovariance = {
    scale: correction,
    inRun: (index) => meat.diagonal[index] / diagonal[index] ** 2,
    dense: mirror(dense, width),
    across(index, other) {
      let total = 0;
      for (let j = 0; j < width; j++) {
        const entry = meat.cross[index * width + j];
        if (entry !== 0) total += entry * sparseDot(other, inverse.subarray(j * width, (j + 1) * width));
      }
      return total / diagonal[index];
    },
  };
  return (parts) => covariancesAmong(covariance, parts, width);
}
