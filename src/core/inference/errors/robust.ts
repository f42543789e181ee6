// The heteroskedasticity-consistent covariances of MacKinnon and White (1985).
import type { Checkpoint } from '../../base/checkpoint';
import { refuse, type Refusal } from '../../base/refusal';
import { linesOf } from '../../base/wording';
import { hc1Fix } from '../../design/common-fixes';
import { firstLines, type Design } from '../../design/design';
import { groupByCode, indicesWhere, type Groups } from '../../linalg/codes';
import { dot, product, range } from '../../linalg/vector';
import type { WorkingCovariance } from './covariance';
import { copyCount, leverages, residualDf, type Equations } from './equations';
import { clusterMeat, groupsInCopies, rowMeat } from './meat';
import { sandwich } from './sandwich';
import { withholding } from './withheld';

/** A leverage this close to 1 is 1: the model fits that row exactly. */
export const leverageMargin = 1e-9;

export function hc1Covariance(equations: Equations, checkpoint: Checkpoint): WorkingCovariance {
  const keys = new Uint32Array(equations.design.rowSet.rowCount).map((_, row) => row);
  const correction = equations.observations / residualDf(equations);
  return withholding(rowSandwich(equations, equations.scores(), correction, checkpoint), equations, { keys, reach: 0 });
}

export function hc3Covariance(equations: Equations, checkpoint: Checkpoint): WorkingCovariance | Refusal {
  const leverage = leverages(equations, checkpoint);
  const inflated = equations.scores().map((score, row) => score / (1 - leverage[row]));
  return refuseLeverageOne(equations.design, leverage) ?? rowSandwich(equations, inflated, 1, checkpoint);
}

function rowSandwich(
  equations: Equations,
  scores: Float64Array,
  correction: number,
  checkpoint: Checkpoint,
): WorkingCovariance {
  const { design, basis, information } = equations;
  const { rowCount } = design.rowSet;
  const frequencies = design.roles.frequency?.values;
  const own = frequencies ? scores.map((score, row) => score / Math.sqrt(frequencies[row % rowCount])) : scores;
  const copies = copyCount(equations);
  const eachRow = (): Groups => groupByCode(Uint32Array.from(range(rowCount)), rowCount);
  const gram =
    copies > 1
      ? clusterMeat(basis.matrix, information, own, groupsInCopies(eachRow(), copies), checkpoint)
      : rowMeat(basis.matrix, information, product(own, own), checkpoint);
  const among = sandwich(information, { gram, correction }, checkpoint);
  return {
    df: equations.dispersion ? residualDf(equations) : Infinity,
    ofRows: (influence) => correction * dot(product(own, influence), product(own, influence)),
    variance: (combination) => Math.max(0, among([information.decouple(combination)])(0, 0)),
    among: (combinations) => among(combinations.map((combination) => information.decouple(combination))),
  };
}

function refuseLeverageOne(design: Design, leverage: Float64Array): Refusal | undefined {
  const alone = indicesWhere(leverage.length, (row) => leverage[row] > 1 - leverageMargin);
  if (alone.length === 0) return undefined;
  const lines = firstLines(design, alone);
  const message = `HC3 errors do not exist here: the model fits ${linesOf(lines, alone.length)} exactly (leverage 1), as it does the only row of a level. Use HC1, or pool rare levels.`;
  return refuse('leverage-one', message, { line: lines[0], fixes: [hc1Fix] });
}
