import type { Checkpoint } from '../../../base/checkpoint';
import { addScaled, centredSquares, concatenate, dot, product, range } from '../../../linalg/vector';
import { subtractAndTotal, type LevelEffects } from './level-totals';
import { weighEntries, type MoverGraph } from './mover-graph';
import { SampledFactor } from './sampled-factor';

/** What is left of a vector is right to this share of its spread. */
export const absorbingTolerance = 1e-12;
/** A graph in which most levels are near each other needs fewer steps than this with the diagonal alone. */
const patience = 25;
const mostSteps = 5000;

/**
 * Weighted least squares on the indicators of several groupings. The largest grouping is a mean by level. The others are solved
 * by preconditioned conjugate gradients on their Schur complement, which is never formed.
 */
export class Absorber {
  /** False once any solve has stopped short. */
  converged = true;
  private readonly levelWeights: Float64Array;
  private readonly inverseDiagonal: Float64Array;
  private factor?: SampledFactor;

  constructor(
    readonly movers: MoverGraph,
    readonly weights?: Float64Array,
  ) {
    const [first] = movers.groupings;
    this.levelWeights = weights ? subtractAndTotal(weights, [], [first])[0] : new Float64Array(first.counts);
    weighEntries(movers, this);
    this.inverseDiagonal = diagonalOf(movers).map((value) => (value > 0 ? 1 / value : 0));
  }

  /** Takes the nearest sum of level effects off the values, in place, and returns those effects by grouping. */
  absorb(values: Float64Array, checkpoint: Checkpoint): Float64Array[] {
    const { weights, movers } = this;
    const [first, ...others] = movers.groupings;
    const means = this.meansAfter(values, []);
    const totals = subtractAndTotal(values, [{ grouping: first, effects: means }], others, weights);
    if (others.length === 0) return [means];
    const size = dot(values, values, weights) + centredSquares(means, this.levelWeights);
    const solved = this.solve(concatenate(totals), size, checkpoint);
    const found = others.map((grouping, at) => ({
      grouping,
      effects: solved.subarray(movers.firstNodes[at], movers.firstNodes[at + 1]),
    }));
    const left = this.meansAfter(values, found);
    subtractAndTotal(values, [{ grouping: first, effects: left }], []);
    return [addScaled(means, left), ...found.map(({ effects }) => effects)];
  }

  /** Takes some effects off the values, and returns the mean of what is left in each level of the first grouping. */
  private meansAfter(values: Float64Array, subtracted: LevelEffects[]): Float64Array {
    const [means] = subtractAndTotal(values, subtracted, this.movers.groupings.slice(0, 1), this.weights);
    for (let level = 0; level < means.length; level++) means[level] &&= means[level] / this.levelWeights[level];
    return means;
  }

  private solve(residual: Float64Array, size: number, checkpoint: Checkpoint): Float64Array {
    const [solution, scaled] = range(2).map(() => new Float64Array(residual.length));
    const { schur, moverCount } = this.movers;
    weighEntries(this.movers, this);
    const direction = schur.effects.fill(0);
    const goal = absorbingTolerance ** 2 * size;
    let previous = Infinity;
    for (let step = 0; step < mostSteps; step++) {
      if (step === patience && !this.factor) {
        this.factor = new SampledFactor(this.movers, checkpoint);
        previous = Infinity;
      }
      product(residual, this.inverseDiagonal, scaled);
      if (this.factor) {
        scaled.set(residual.subarray(0, this.movers.firstNodes[1]));
        this.factor.solve(scaled);
      }
      // About the squared length of what the fit still lacks.
      const left = dot(residual, scaled);
      if (!(left > goal)) return solution;
      checkpoint('Absorbing', Math.max(0, Math.log(left / size) / Math.log(goal / size)));
      const carried = left / previous;
      for (let node = 0; node < direction.length; node++) direction[node] = scaled[node] + carried * direction[node];
      const image = schur.multiply(moverCount);
      const curvature = dot(direction, image);
      if (!(curvature > 0)) break;
      addScaled(solution, direction, left / curvature);
      addScaled(residual, image, -left / curvature);
      previous = left;
    }
    this.converged = false;
    return solution;
  }
}

function diagonalOf({ schur, moverCount, firstNodes }: MoverGraph): Float64Array {
  const { starts, nodes, entryWeights: entries } = schur;
  const [diagonal, own] = range(2).map(() => new Float64Array(firstNodes[firstNodes.length - 1]));
  const addMover = (node: Int32Array, start: number, end: number): void => {
    let total = 0;
    for (let entry = start; entry < end; entry++) {
      total += entries[entry];
      own[node[entry]] += entries[entry];
    }
    for (let entry = start; entry < end; entry++) {
      const weight = own[node[entry]];
      if (weight > 0) diagonal[node[entry]] += weight * (1 - weight / total);
      own[node[entry]] = 0;
    }
  };
  for (const node of nodes)
    for (let mover = 0; mover < moverCount; mover++) addMover(node, starts[mover], starts[mover + 1]);
  return diagonal;
}
