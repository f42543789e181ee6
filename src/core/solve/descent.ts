import type { Checkpoint } from '../base/checkpoint';
import { gramEntry } from '../linalg/gram';
import { addScaled, dot, product } from '../linalg/vector';
import type { DescentReport } from '../report/fit';
import type { Loss } from './loss';
import { tolerances } from './tolerances';

export interface Descent extends DescentReport {
  working: Float64Array;
}

const mostIterations = 20_000;

/**
 * Gradient descent from zero on scaled columns, with Nesterov's momentum, restarted whenever it points uphill. The
 * step size halves until the gradient changes no faster than the step assumes, and grows slowly otherwise.
 */
export function descend(loss: Loss, size: number, checkpoint: Checkpoint): Descent {
  let working: Float64Array = new Float64Array(size);
  let ahead = working;
  let here = loss.at(ahead);
  const hessian = here.curvature();
  const scales = working.map((_, column) => 1 / (gramEntry(hessian, column, column) || Infinity));
  const steepness = (): number => dot(here.score(), here.score(), scales);
  const goal = tolerances.descentGradient * Math.max(steepness(), here.deviance);
  const curve = [{ iteration: 0, loss: here.deviance }];
  let stepSize = 1;
  let run = 0;
  let iteration = 0;
  while (iteration < mostIterations && steepness() > goal && stepSize > tolerances.shortestStep) {
    checkpoint('Descending', iteration / mostIterations);
    const direction = product(here.score(), scales);
    const next = addScaled(ahead.slice(), direction, stepSize);
    const there = loss.at(next);
    // Past the minimum along the direction, the slope turns against it.
    if (!(dot(there.score(), direction) >= 0)) {
      stepSize /= 2;
      continue;
    }
    const moved = addScaled(next.slice(), working, -1);
    run = dot(here.score(), moved) < 0 ? 0 : run + 1;
    working = next;
    ahead = run > 1 ? addScaled(next.slice(), moved, (run - 1) / (run + 2)) : next;
    here = run > 1 ? loss.at(ahead) : there;
    stepSize *= 1.02;
    if (++iteration >= 1.08 * curve[curve.length - 1].iteration) curve.push({ iteration, loss: there.deviance });
  }
  return { working: ahead, iterations: iteration, curve };
}
