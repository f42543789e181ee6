import type { Checkpoint } from '../../base/checkpoint';
import { addRows } from '../../linalg/dense/products';
import type { Gram } from '../../linalg/gram';
import { addScaled, largest, product, range } from '../../linalg/vector';
import type { ActiveSet } from './active-set';

/** Minimise ½θᵀAθ − bᵀθ + Σ thresholdⱼ|θⱼ| + ½ Σ squaredⱼθⱼ², where A is a plain dense matrix. */
export interface LassoSystem {
  gram: Gram;
  squared: Float64Array;
  linear: Float64Array;
  thresholds: Float64Array;
}

const mostRounds = 3000;
/** A move, or a slope beyond its threshold, under this share of the largest or of the threshold is rounding. */
const negligible = 1e-13;

/**
 * Coordinate descent, in place from a warm start. Each round solves for the non-zero coefficients with their signs
 * held, which ends the slow crawl that correlated columns cause, and then moves those coordinates that gain most.
 * Returns whether the optimality conditions hold.
 */
export function coordinateDescent(
  system: LassoSystem,
  theta: Float64Array,
  active: ActiveSet,
  checkpoint: Checkpoint,
): boolean {
  const { gram, squared, linear, thresholds } = system;
  const { dense, width } = gram;
  const curvatures = squared.map((value, j) => value + dense[j * width + j]);
  const least = negligible * Math.sqrt(largest(linear.map((value, j) => value ** 2 / (curvatures[j] || Infinity))));
  const all = range(width);
  let slope = slopeAt(system, theta);
  const moveOf = (j: number): number => {
    const free = slope[j] + curvatures[j] * theta[j];
    const excess = Math.abs(free) - thresholds[j];
    const isActive = curvatures[j] > 0 && excess > negligible * thresholds[j];
    return (isActive ? (Math.sign(free) * excess) / curvatures[j] : 0) - theta[j];
  };
  for (let round = 0; round < mostRounds; round++) {
    checkpoint('Fitting');
    const nonZero = all.filter((j) => theta[j] !== 0 && curvatures[j] > 0);
    active.update(nonZero, squared);
    solveActive(system, theta, slope, active);
    slope = slopeAt(system, theta);
    const sizes = curvatures.map((curvature, j) => Math.abs(moveOf(j)) * Math.sqrt(curvature));
    const movers = all.filter((j) => sizes[j] > least).sort((a, b) => sizes[b] - sizes[a]);
    if (movers.length === 0) return true;
    // Letting in every column at once would mostly make work for the solve that takes them out again.
    for (const j of movers.slice(0, 8 + active.columns.length / 4)) {
      const change = moveOf(j);
      theta[j] += change;
      addScaled(slope, dense.subarray(j * width, (j + 1) * width), -change);
      slope[j] -= squared[j] * change;
    }
  }
  return false;
}

/** The slope of the smooth part, downhill. */
export function slopeAt({ gram: { dense, width }, squared, linear }: LassoSystem, theta: Float64Array): Float64Array {
  const slope = addScaled(linear.slice(), product(squared, theta), -1);
  return addRows(slope, dense, width, theta, -1);
}

/** Moves to the minimum with the signs held. A coefficient that reaches zero on the way leaves the set. */
function solveActive({ thresholds }: LassoSystem, theta: Float64Array, slope: Float64Array, active: ActiveSet): void {
  for (let share = 1; ;) {
    const { columns } = active;
    const step = active.solve(
      new Float64Array(columns.map((j) => share * (slope[j] - Math.sign(theta[j]) * thresholds[j]))),
    );
    let length = 1;
    let blocker = -1;
    columns.forEach((j, at) => {
      const reach = -theta[j] / step[at];
      if (!(thresholds[j] > 0 && reach > 0 && reach < length)) return;
      length = reach;
      blocker = j;
    });
    const signs = columns.map((j) => Math.sign(theta[j]));
    columns.forEach((j, at) => (theta[j] = j === blocker ? 0 : theta[j] + length * step[at]));
    if (blocker < 0) return;
    for (const j of columns.filter((each, at) => thresholds[each] > 0 && Math.sign(theta[each]) !== signs[at])) {
      theta[j] = 0;
      active.remove(j);
    }
    share *= 1 - length;
  }
}
