import { addScaled, dot } from '../linalg/vector';
import type { Loss, Point } from './loss';
import { tolerances } from './tolerances';

export interface Approach<Result extends Point> {
  working: Float64Array;
  point: Result;
  gain: number;
}

const mostSteps = 25;

/**
 * L-BFGS by Nocedal's two-loop recursion, from an inverse Hessian that is only roughly right: `solve` times `stretch`. A step then needs no new Gram matrix,
 * which costs several times what the gradient does. Stops when less than `enough` is left to `gain`; gives up, with
 * undefined, on a problem that needs Newton's method.
 */
export function quasiNewton<Result extends Point>(
  loss: Loss<Result>,
  start: Float64Array,
  solve: (slope: Float64Array) => Float64Array,
  enough: (deviance: number) => number,
  stretch = 1,
): Approach<Result> | undefined {
  const history: { move: Float64Array; change: Float64Array; curvature: number }[] = [];
  let working = start;
  let point = loss.at(start);
  let scale = stretch;
  for (let count = 0; count < mostSteps; count++) {
    const rest = point.score().slice();
    const shares = history.toReversed().map(({ move, change, curvature }) => {
      const share = dot(move, rest) / curvature;
      addScaled(rest, change, -share);
      return share;
    });
    const step = solve(rest).map((value) => scale * value);
    history.forEach(({ move, change, curvature }, at) =>
      addScaled(step, move, shares[history.length - 1 - at] - dot(change, step) / curvature),
    );
    const gain = dot(step, point.score());
    if (gain >= 0 && gain <= enough(point.deviance)) return { working, point, gain };

    const trial = addScaled(working.slice(), step);
    const next = loss.at(trial);
    const change = addScaled(point.score().slice(), next.score(), -1);
    const curvature = dot(step, change);
    if (!(curvature > 0 && next.deviance <= point.deviance + tolerances.rounding * (point.deviance + loss.unit())))
      return undefined;
    history.push({ move: step, change, curvature });
    working = trial;
    point = next;
    scale = curvature / dot(change, solve(change));
  }
  return undefined;
}
