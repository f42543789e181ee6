import type { Checkpoint } from '../base/checkpoint';
import { memoizeRecent, once } from '../base/memoize';
import type { Columns } from '../design/columns/columns';
import type { Submodel } from '../inference/term-tests';
import { Cholesky } from '../linalg/cholesky';
import { gather } from '../linalg/codes';
import { denseGram } from '../linalg/gram';
import { addScaled, type Sparse, sparseDot } from '../linalg/vector';
import type { Basis } from '../rank/rank';
import type { Loss, Point } from '../solve/loss';
import { type Approach, quasiNewton } from '../solve/quasi-newton';
import type { Posed } from './estimator';

/** A fit where it ended, with all that it takes to go on from there. */
export interface Optimum<Result extends Point = Point> {
  loss: Loss<Result>;
  working: Float64Array;
  /** Half the Hessian of the loss. */
  cholesky: Cholesky;
  /** The coefficients there, and each as a combination of working weights. */
  coefficients: Float64Array;
  coefficientRows: () => Sparse[];
}

/** Gives the fit with some coefficients held at zero, or undefined where that takes Newton's method. */
export type RestrictedFit<Result extends Point> = (
  columns: number[],
  enough: (objective: number) => number,
) => Approach<Result> | undefined;

/**
 * Fits within a fit, on its one factorisation: the inverse Hessian is corrected for the coefficients that are held, and
 * gives both the start and the steps. Each of those coefficients must be determined. Undefined if no such fit can be trusted.
 */
export function restrictedFits<Result extends Point>(
  design: Columns,
  optimum: Optimum<Result> | undefined,
  checkpoint: Checkpoint,
): RestrictedFit<Result> | undefined {
  if (!optimum || hasOutliers(design)) return undefined;
  const { loss, working, cholesky, coefficients } = optimum;
  const allRows = optimum.coefficientRows();
  const solved = new Map<Sparse, Float64Array>();
  const pullOf = (row: Sparse): Float64Array => memoizeRecent(solved, 1000, row, () => cholesky.solveSparse(row));
  return (columns, enough) => {
    const rows = columns.map((column) => allRows[column]);
    const pulls = rows.map(pullOf);
    const inverse = denseGram(rows.length, (a, b) => sparseDot(rows[a], pulls[b]));
    const among = new Cholesky(inverse, checkpoint);
    if (among.rank < rows.length) return undefined;
    const heldAt = (point: Float64Array): Float64Array => Float64Array.from(rows, (row) => sparseDot(row, point));
    /** Takes these amounts off the held coefficients, at the least cost. Twice, since the first time can lose digits. */
    const lower = (point: Float64Array, amounts = heldAt(point)): Float64Array => {
      const goals = addScaled(heldAt(point), amounts, -1);
      for (let round = 0; round < 2; round++)
        among.solve(addScaled(heldAt(point), goals, -1)).forEach((share, at) => addScaled(point, pulls[at], -share));
      return point;
    };
    const start = lower(working.slice(), gather(coefficients, Uint32Array.from(columns)));
    return quasiNewton(loss, start, (slope) => lower(cholesky.solve(slope)), enough);
  };
}

/** A row far out can hide all that is left to gain from any method but Newton's. */
export function hasOutliers({ columns, rowSet }: Columns): boolean {
  return columns.some(({ block }) => rowSet.shift(block).hasOutliers);
}

/** Holding a coefficient at zero costs a solve. Past this much work, a factorisation of the rest is cheaper. */
const mostHoldingWork = 4e8;
const mostHeld = 256;
/** A refit ends when this share of its test statistic is left to gain. Past 1000 the p-value is about 0 either way. */
const tightShare = 3e-7;
const looseShare = 1e-5;
/** A smaller statistic has a p-value of about 1, and needs no more digits than this one. */
const leastStatistic = 1e-3;

/** Gives the least deviance of models within an unpenalised fit: by holding coefficients at zero, or else by a `refit`. */
export function submodelDeviances(
  { design, rank, checkpoint }: Posed,
  whole: { optimum?: Optimum; deviance: number; dispersion: number },
  refit: (basis: Basis, enough: (deviance: number) => number) => number,
): (submodel: Submodel) => number {
  const restricted = once(() => restrictedFits(design, whole.optimum, checkpoint));
  // The gain that is left is estimated and subtracted, so the statistic is closer still.
  const enough = (deviance: number): number => {
    const statistic = Math.max((deviance - whole.deviance) / whole.dispersion, leastStatistic);
    return (statistic > 1000 ? looseShare : tightShare) * statistic * whole.dispersion;
  };
  const { run, width } = rank.cholesky.gram;
  return ({ lacks, basis }) => {
    if (lacks.length === 0) return whole.deviance;
    const isCheap = lacks.length <= Math.min(mostHeld, mostHoldingWork / (width * (width + run.count)));
    const held = isCheap && lacks.every((column) => rank.estimable[column]) && restricted()?.(lacks, enough);
    return held ? held.point.deviance - held.gain : refit(basis(), enough);
  };
}
