import type { Checkpoint } from '../base/checkpoint';
import { Cholesky } from '../linalg/cholesky';
import { gramEntry } from '../linalg/gram';
import { addScaled, dot } from '../linalg/vector';
import { firstPoint, type Loss, type Point } from './loss';
import type { Ridge } from './ridge';
import { tolerances } from './tolerances';

export interface NewtonOptions<Result extends Point> {
  ridge?: Ridge;
  /** The loss and the factorised Hessian at the start, if they are known. */
  point?: Result;
  cholesky?: Cholesky;
  /** A direction with less than this share of its curvature left is held still. */
  flatShare?: number;
  /** Newton's step, where the curvature is only the Schur complement of some parameters that are projected out. */
  project?: (point: Result, cholesky: Cholesky, slope: Float64Array) => Float64Array;
}

export interface NewtonResult<Result extends Point> {
  working: Float64Array;
  /** The loss before the last step, which was too small to matter. */
  point: Result;
  cholesky: Cholesky;
  step: Float64Array;
  /** What that step takes off the objective. */
  gain: number;
  /** `diverging`: the deviance has settled while the weights keep growing. */
  outcome: 'converged' | 'diverging' | 'stalled';
}

const mostIterations = 200;

/**
 * Newton's method with step halving: IRLS, or Fisher scoring under a link that is not canonical. On a quadratic loss
 * it is one solve, then iterative refinement.
 */
export function newton<Result extends Point>(
  loss: Loss<Result>,
  start: Float64Array,
  options: NewtonOptions<Result>,
  checkpoint: Checkpoint,
): NewtonResult<Result> {
  const { ridge, project, flatShare = tolerances.flatPivot } = options;
  const { leastMove } = tolerances;
  const objective = (point: Point, at: Float64Array): number => point.deviance + (ridge?.value(at) ?? 0);
  const factorize = (point: Point): Cholesky => {
    const hessian = ridge ? ridge.addTo(point.curvature()) : point.curvature();
    return new Cholesky(hessian, checkpoint, (column, pivot) => pivot > flatShare * gramEntry(hessian, column, column));
  };
  let [working, point] = options.point ? [start, options.point] : firstPoint(loss, start);
  let cholesky = options.cholesky ?? factorize(point);
  const scale = Math.abs(objective(point, working)) + loss.unit();
  const slack = tolerances.rounding * scale;
  const noGain = tolerances.newtonGain * scale;
  const fullRank = cholesky.rank;
  const slopeAt = (where: Point, at: Float64Array): Float64Array =>
    ridge ? addScaled(where.score().slice(), ridge.pull(at), -1) : where.score();
  /** Under a link that is not canonical the curvature is only the expected one, and steps can swing about the minimum. */
  const pullBack = (step: Float64Array, trial: Float64Array, next: Result): [Float64Array, Result] | undefined => {
    if (loss.isQuadratic) return undefined;
    const before = dot(step, slopeAt(point, working));
    const after = dot(step, slopeAt(next, trial));
    if (!(before > 0 && after < -0.3 * before)) return undefined;
    const shorter = addScaled(working.slice(), step, before / (before - after));
    const there = loss.at(shorter);
    return objective(there, shorter) <= objective(next, trial) + slack ? [shorter, there] : undefined;
  };
  const descend = (step: Float64Array, value: number, shortest: number): boolean => {
    for (let length = 1; length >= shortest; length /= 2) {
      const trial = addScaled(working.slice(), step, length);
      const next = loss.at(trial);
      if (!loss.isQuadratic && !(objective(next, trial) <= value)) continue;
      [working, point] = (length === 1 && pullBack(step, trial, next)) || [trial, next];
      return true;
    }
    return false;
  };
  let previous = { gain: Infinity, size: Infinity };
  for (let iteration = 0; ; iteration++) {
    const value = objective(point, working);
    const slope = slopeAt(point, working);
    const step = project?.(point, cholesky, slope) ?? cholesky.solve(slope);
    const gain = dot(step, slope);
    const isSlow = gain > tolerances.slowGain * previous.gain;
    const finish = (outcome: NewtonResult<Result>['outcome']): NewtonResult<Result> => ({
      working: addScaled(working.slice(), step),
      point,
      cholesky,
      step,
      gain,
      outcome,
    });
    // Refinement that no longer gains has reached rounding noise.
    if (loss.isQuadratic && (gain <= tolerances.refinementGain * scale || isSlow)) return finish('converged');
    const motion = gain <= (isSlow ? slack : noGain) ? point.motion?.(step) : undefined;
    const size = motion?.size ?? Infinity;
    const isSettled = (size <= tolerances.settledMove && gain <= noGain) || (size < leastMove && size >= previous.size);
    if (isSettled) return finish(cholesky.rank < fullRank ? 'stalled' : 'converged');
    const bold = !ridge && isSlow && size >= leastMove ? motion?.bold() : undefined;
    const isHeldBack = bold && bold.gain > 10 * slack;
    if (bold && !isHeldBack && motion?.isEscape()) return finish('diverging');
    if (iteration === mostIterations) return finish('stalled');
    const hasMoved =
      (isHeldBack && descend(bold.step, value - slack, 1 / 64)) ||
      descend(step, value + slack, tolerances.shortestStep);
    if (!hasMoved) return { ...finish('stalled'), working };
    if (!loss.isQuadratic) cholesky = factorize(point);
    previous = { gain, size };
  }
}
