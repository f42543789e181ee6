import type { Checkpoint } from '../../base/checkpoint';
import { memoizeRecent, once } from '../../base/memoize';
import type { Columns } from '../../design/columns/columns';
import { Cholesky } from '../../linalg/cholesky';
import { denseGram } from '../../linalg/gram';
import { addScaled, addSparse, noEntries, sparseDot, transpose } from '../../linalg/vector';
import { toCoefficients } from '../../solve/coordinates';
import type { Loss } from '../../solve/loss';
import { quasiNewton } from '../../solve/quasi-newton';
import type { Ridge } from '../../solve/ridge';
import type { Regression, Solution } from './regression';
import { rowLoss } from './row-loss';
import type { RowPoint } from './row-point';

/** Gives the fit with some coefficients held at zero, or undefined where that takes Newton's method. */
export type RestrictedFit = (
  columns: number[],
  enough: (objective: number) => number,
) => { coefficients: Float64Array; point: RowPoint; gain: number } | undefined;

/**
 * Fits within a fit, on its one factorisation: the inverse Hessian is corrected for the coefficients that are held, and
 * gives both the start and the steps. Each of those coefficients must be determined. Undefined if no such fit can be trusted.
 */
export function restrictedFits(
  { design, response }: Regression,
  { optimum, converged }: Solution,
  checkpoint: Checkpoint,
): RestrictedFit | undefined {
  if (!optimum || !converged || hasOutliers(design)) return undefined;
  const { coordinates, working, cholesky, ridge } = optimum;
  const { recipes, kept } = coordinates;
  const rows = transpose(recipes.map((recipe, column) => (ridge || kept?.[column] ? recipe : noEntries)));
  const coefficients = toCoefficients(coordinates, working);
  const loss = withRidge(rowLoss(coordinates, response, checkpoint), ridge);
  const solved = new Map<number, Float64Array>();
  return (columns, enough) => {
    const pulls = columns.map((column) =>
      memoizeRecent(solved, 1000, column, () =>
        cholesky.solve(addSparse(new Float64Array(working.length), rows[column])),
      ),
    );
    const among = new Cholesky(
      denseGram(columns.length, (a, b) => sparseDot(rows[columns[a]], pulls[b])),
      checkpoint,
    );
    if (among.rank < columns.length) return undefined;
    /** Takes these amounts off the held coefficients, at the least cost. Twice, since the first time can lose digits. */
    const lower = (point: Float64Array, amounts: number[]): Float64Array => {
      const goals = columns.map((column, at) => sparseDot(rows[column], point) - amounts[at]);
      for (let round = 0; round < 2; round++) {
        const excess = Float64Array.from(columns, (column, at) => sparseDot(rows[column], point) - goals[at]);
        among.solve(excess).forEach((share, at) => addScaled(point, pulls[at], -share));
      }
      return point;
    };
    const solve = (slope: Float64Array): Float64Array => {
      const step = cholesky.solve(slope);
      return lower(
        step,
        columns.map((column) => sparseDot(rows[column], step)),
      );
    };
    const found = quasiNewton(
      loss,
      lower(
        working.slice(),
        columns.map((column) => coefficients[column]),
      ),
      solve,
      1,
      enough,
    );
    return found && { ...found, coefficients: toCoefficients(coordinates, found.working) };
  };
}

/** A row far out can hide all that is left to gain from any method but Newton's. */
function hasOutliers({ columns, rowSet }: Columns): boolean {
  return columns.some(({ block }) => rowSet.shift(block).hasOutliers);
}

function withRidge(loss: Loss<RowPoint>, ridge: Ridge | undefined): Loss<RowPoint> {
  if (!ridge) return loss;
  return {
    ...loss,
    at(working) {
      const point = loss.at(working);
      const score = once(() => addScaled(point.score().slice(), ridge.pull(working), -1));
      return { ...point, deviance: point.deviance + ridge.value(working), score };
    },
  };
}
