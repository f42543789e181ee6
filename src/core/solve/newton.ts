import type { Checkpoint } from '../base/checkpoint';
import { type Cholesky, choleskyAbove } from '../linalg/cholesky';
import { addScaled, dot } from '../linalg/vector';
import { firstPoint, type Loss, type Point } from './loss';
import { tolerances } from './tolerances';

export interface NewtonOptions<Result extends Point> {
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
  const { project, flatShare = tolerances.flatPivot } = options;
  const { leastMove } = tolerances;
  const factorize = (point: Point): Cholesky => choleskyAbove(flatShare, point.curvature(), checkpoint);
  let [working, point] = options.point ? [start, options.point] : firstPoint(loss, start);
  let cholesky = options.cholesky ?? factorize(point);
  const scale = Math.abs(point.deviance) + loss.unit();
  const slack = tolerances.rounding * scale;
  const noGain = tolerances.newtonGain * scale;
  const fullRank = cholesky.rank;
  /** Under a link that is not canonical the curvature is only the expected one, and steps can swing about the minimum. */
  const pullBack = (step: Float64Array, next: Result): [Float64Array, Result] | undefined => {
    if (loss.isQuadratic) return undefined;
    const before = dot(step, point.score());
    const after = dot(step, next.score());
    if (!(before > 0 && after < -0.3 * before)) return undefined;
    const shorter = addScaled(working.slice(), step, before / (before - after));
    const there = loss.at(shorter);
    return there.deviance <= next.deviance + slack ? [shorter, there] : undefined;
  };
  const descend = (step: Float64Array, value: number, shortest: number): boolean => {
    for (let length = 1; length >= shortest; length /= 2) {
      const trial = addScaled(working.slice(), step, length);
      const next = loss.at(trial);
      if (!loss.isQuadratic && !(next.deviance <= value)) continue;
      [working, point] = (length === 1 && pullBack(step, next)) || [trial, next];
      return true;
    }
    return false;
  };
  let previous = { gain: Infinity, size: Infinity };
  for (let iteration = 0; ; iteration++) {
    const slope = point.score();
    const step = project?.(point, cholesky, slope) ?? cholesky.solve(slope);
    const gain = dot(step, slope);
    const isSlow = gain > tolerances.slowGain * previous.gain;
    const finish = (outcome: NewtonResult<Result>['outcome']): NewtonResult<Result> => ({
      working: addScaled(working.slice(), step),
      point,
      cholesky,
      step,
      outcome,
    });
    // Refinement that no longer gains has reached rounding noise.
    if (loss.isQuadratic && (gain <= tolerances.refinementGain * scale || isSlow)) return finish('converged');
    const motion = gain <= (isSlow ? slack : noGain) ? point.motion?.(step) : undefined;
    const size = motion?.size ?? Infinity;
    const isSettled = (size <= tolerances.settledMove && gain <= noGain) || (size < leastMove && size >= previous.size);
    if (isSettled) return finish(cholesky.rank < fullRank ? 'stalled' : 'converged');
    const drift = isSlow && size >= leastMove ? motion : undefined;
    const bold = drift?.bold?.();
    const isHeldBack = bold && bold.gain > 10 * slack;
    if (!isHeldBack && drift?.isEscape?.()) return finish('diverging');
    if (iteration === mostIterations) return finish('stalled');
    const hasMoved =
      (isHeldBack && descend(bold.step, point.deviance - slack, 1 / 64)) ||
      descend(step, point.deviance + slack, tolerances.shortestStep);
    if (!hasMoved) return { ...finish('stalled'), working };
    if (!loss.isQuadratic) cholesky = factorize(point);
    previous = { gain, size };
  }
}
