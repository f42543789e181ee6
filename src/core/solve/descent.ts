import type { Checkpoint } from '../base/checkpoint';
import { gramEntry } from '../linalg/gram';
import { addScaled, dot, product } from '../linalg/vector';
import type { DescentReport } from '../report/fit';
import type { Loss } from './loss';
import type { Ridge } from './ridge';
import { tolerances } from './tolerances';

export interface Descent extends DescentReport {
  working: Float64Array;
}

const mostIterations = 20_000;

/**
 * Gradient descent from zero on scaled columns, with Nesterov's momentum, restarted whenever it points uphill. The
 * step size halves until the gradient changes no faster than the step assumes, and grows slowly otherwise.
 */
export function descend(loss: Loss, size: number, ridge: Ridge | undefined, checkpoint: Checkpoint): Descent {
  const measure = (at: Float64Array): { value: number; slope: Float64Array } => {
    const point = loss.at(at);
    return {
      value: point.deviance + (ridge?.value(at) ?? 0),
      slope: ridge ? addScaled(point.score().slice(), ridge.pull(at), -1) : point.score(),
    };
  };
  let working: Float64Array = new Float64Array(size);
  const curvature = loss.at(working).curvature();
  const hessian = ridge ? ridge.addTo(curvature) : curvature;
  const scales = working.map((_, column) => 1 / (gramEntry(hessian, column, column) || Infinity));
  let ahead = working;
  let here = measure(ahead);
  const goal = tolerances.descentGradient * Math.max(dot(here.slope, here.slope, scales), here.value);
  const curve = [{ iteration: 0, loss: here.value }];
  let stepSize = 1;
  let run = 0;
  let iteration = 0;
  while (
    iteration < mostIterations &&
    dot(here.slope, here.slope, scales) > goal &&
    stepSize > tolerances.shortestStep
  ) {
    checkpoint('Descending', iteration / mostIterations);
    const direction = product(here.slope, scales);
    const next = addScaled(ahead.slice(), direction, stepSize);
    const there = measure(next);
    // Past the minimum along the direction, the slope turns against it.
    if (!(dot(there.slope, direction) >= 0)) {
      stepSize /= 2;
      continue;
    }
    const moved = addScaled(next.slice(), working, -1);
    run = dot(here.slope, moved) < 0 ? 0 : run + 1;
    working = next;
    ahead = run > 1 ? addScaled(next.slice(), moved, (run - 1) / (run + 2)) : next;
    here = run > 1 ? measure(ahead) : there;
    stepSize *= 1.02;
    if (++iteration >= 1.08 * curve[curve.length - 1].iteration) curve.push({ iteration, loss: there.value });
  }
  return { working: ahead, iterations: iteration, curve };
}
