import type { Checkpoint } from '../../base/checkpoint';
import type { Columns } from '../../design/columns/columns';
import type { Design } from '../../design/design';
import { byLayer } from '../../linalg/block-matrix';
import { range } from '../../linalg/vector';
import { decideRank } from '../../rank/rank';
import { toCoefficients } from '../../solve/coordinates';
import { netPenalty, solveNet } from '../../solve/lasso/lasso';
import { interchangeableColumns } from '../../solve/lasso/ties';
import { plainCoordinates } from '../regression/design-coordinates';
import type { Regression, Solution } from '../regression/regression';
import { constantPredictor, totalWeight } from '../regression/response';
import { quickLoss, rowLoss } from '../regression/row-loss';

export interface NetFit extends Solution {
  /** The columns among which a lasso solution can be moved at no cost. */
  interchangeable?: number[];
}

export function fitNet(
  { design, response }: Regression,
  alpha: number,
  scales: Float64Array,
  checkpoint: Checkpoint,
): NetFit {
  const share = design.model.penalty.lassoShare;
  const penalty = netPenalty(alpha, share, scales, totalWeight(response));
  const coordinates = plainCoordinates(design, constantPredictor(response), penalty.hasFreeIntercept);
  const { working, converged, system } = solveNet(quickLoss(coordinates, response, checkpoint), penalty, checkpoint);
  const coefficients = toCoefficients(coordinates, working);
  const tied = share === 1 && converged ? [...new Set(interchangeableColumns(system, working, checkpoint))] : [];
  const intercepts = range(scales.length).filter((column) => scales[column] === 0);
  const interchangeable =
    intercepts.length > 0 && movesIntercept(design, tied, checkpoint) ? [...new Set([...intercepts, ...tied])] : tied;
  const { deviance, rows } = rowLoss(coordinates, response, checkpoint).at(working);
  return {
    deviance,
    rows,
    coefficients,
    particular: coefficients,
    converged,
    interchangeable,
    method: 'coordinate descent',
  };
}

/** Tied columns that add up to a constant, as the levels of a factor do, trade weight with the intercept too. */
function movesIntercept(design: Design, tied: number[], checkpoint: Checkpoint): boolean {
  return tied.length > 0 && tiedParts(design, tied).some((part) => !decideRank(part, checkpoint).estimable[0]);
}

/** The tied columns of each layer, beside its intercept. */
export function tiedParts(design: Design, tied: number[]): Columns[] {
  const members = new Set(tied);
  const chosen = design.columns.filter(({ piece }, column) => piece.term < 0 || members.has(column));
  return byLayer(chosen).map(({ columns }) => ({ ...design, columns }));
}
