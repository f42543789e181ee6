import type { Checkpoint } from '../base/checkpoint';
import { Cholesky } from '../linalg/cholesky';
import { denseGram, type Gram } from '../linalg/gram';
import { range } from '../linalg/vector';

/** Minimise ½θᵀAθ − bᵀθ + Σ thresholdⱼ|θⱼ|, where A is a plain dense matrix. */
export interface LassoSystem {
  gram: Gram;
  linear: Float64Array;
  thresholds: Float64Array;
}

/**
 * Coordinate descent, in place from a warm start. Sweeps find the non-zero coefficients and their signs; a solve on
 * those then ends the slow crawl that correlated columns cause. Returns whether the optimality conditions hold.
 */
export function coordinateDescent(
  system: LassoSystem,
  theta: Float64Array,
  checkpoint: Checkpoint,
  rounds = 300,
): boolean {
  const { gram, linear, thresholds } = system;
  const { dense, width } = gram;
  const size = Math.sqrt(
    linear.reduce((most, value, j) => Math.max(most, value ** 2 / (dense[j * width + j] || Infinity)), 0),
  );
  for (let round = 0; round < rounds; round++) {
    checkpoint('Fitting');
    const slope = slopeAt(system, theta);
    for (let sweep = 0; sweep < 10; sweep++) {
      let largestMove = 0;
      for (let j = 0; j < width; j++) {
        const curvature = dense[j * width + j];
        const free = slope[j] + curvature * theta[j];
        const excess = Math.abs(free) - thresholds[j];
        const updated = curvature > 0 && excess > 1e-13 * thresholds[j] ? (Math.sign(free) * excess) / curvature : 0;
        const change = updated - theta[j];
        if (change === 0) continue;
        theta[j] = updated;
        for (let k = 0; k < width; k++) slope[k] -= change * dense[j * width + k];
        largestMove = Math.max(largestMove, Math.abs(change) * Math.sqrt(curvature));
      }
      if (largestMove > 1e-13 * size) continue;
      if (sweep === 0) return true;
      break;
    }
    for (let drops = 0; drops < 20 && !solveActive(system, theta, checkpoint); drops++);
  }
  return false;
}

/** b − Aθ */
export function slopeAt({ gram: { dense, width }, linear }: LassoSystem, theta: Float64Array): Float64Array {
  const slope = linear.slice();
  theta.forEach((value, j) => {
    if (value !== 0) for (let k = 0; k < width; k++) slope[k] -= value * dense[j * width + k];
  });
  return slope;
}

/** Moves towards the minimum with the signs held, as far as the first coefficient that reaches zero. Returns whether it got there. */
function solveActive(system: LassoSystem, theta: Float64Array, checkpoint: Checkpoint): boolean {
  const { dense, width } = system.gram;
  const active = range(width).filter((j) => theta[j] !== 0);
  // The slight damping turns a flat direction that lowers the penalty into a long step, which a zero then cuts short.
  const damped = denseGram(active.length, (i, j) => dense[active[i] * width + active[j]] * (i === j ? 1 + 1e-12 : 1));
  const slope = slopeAt(system, theta);
  const step = new Cholesky(damped, checkpoint).solve(
    Float64Array.from(active, (j) => slope[j] - Math.sign(theta[j]) * system.thresholds[j]),
  );
  let [length, blocker] = [1, -1];
  active.forEach((j, at) => {
    const reach = -theta[j] / step[at];
    if (system.thresholds[j] > 0 && reach > 0 && reach < length) [length, blocker] = [reach, j];
  });
  active.forEach((j, at) => (theta[j] = j === blocker ? 0 : theta[j] + length * step[at]));
  return blocker < 0;
}
