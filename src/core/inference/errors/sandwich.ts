import type { Checkpoint } from '../../base/checkpoint';
import { type Fix, type Refusal, refuse } from '../../base/refusal';
import { linesOf } from '../../base/wording';
import type { Design } from '../../design/design';
import { layerCount } from '../../linalg/block-matrix';
import { groupByCode, type Groups, indicesWhere } from '../../linalg/codes';
import { dot, product, range } from '../../linalg/vector';
import { parameterCount } from '../../rank/rank';
import type { Regression } from '../../solve/regression';
import type { Solution } from '../../solve/solution';
import { linesOfRows } from '../../table/table';
import { sandwich } from './bread';
import { clusteredCovariance } from './clustered';
import { type Covariance, leverages } from './covariance';
import { clusterMeat, groupsInLayers, rowMeat } from './meat';

const hc1Fix: Fix = { title: 'Use HC1 errors', patch: { se: 'hc1' } };

/** HC1, HC3 or clustered errors. */
export function sandwichCovariance(
  regression: Regression,
  solution: Solution,
  information: NonNullable<Solution['information']>,
  checkpoint: Checkpoint,
): Covariance | Refusal {
  const { design, rank, response } = regression;
  const { cholesky } = information;
  const { cluster, frequency } = design.roles;
  const n = response.observations;
  const scores = product(solution.rows().scores, response.weights);
  const layers = layerCount(design.columns);
  if (cluster) return clusteredCovariance(regression, solution, information, scores, checkpoint);
  if ((layers > 1 || design.absorption) && design.model.errors === 'hc3')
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
  const correction = leverage ? 1 : n / (n - parameterCount(rank));
  const held = sandwich(cholesky, { gram, correction }, checkpoint);
  return {
    df: response.likelihood.family.estimatesDispersion ? n - parameterCount(rank) : Infinity,
    ofRows: (influence) => correction * dot(product(own, influence), product(own, influence)),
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
