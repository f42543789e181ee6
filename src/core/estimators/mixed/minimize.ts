import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import type { Checkpoint } from '../../base/checkpoint';
import { addScaled, dot, largest, product } from '../../linalg/vector';

/** What a trial gives, but for its large factorisation. */
export interface Trial {
  deviance: number;
  weights: Float64Array;
  covariance: Float64Array;
}

export interface Minimum<Result> {
  at: Float64Array;
  result: Result;
  /** A step either way along each axis, and its length. */
  neighbours: { below: Trial; above: Trial; step: number }[];
  /** Twice the inverse of the curvature, which for a deviance is the covariance. A flat direction has none. */
  covariance: number[][];
  converged: boolean;
}

const mostIterations = 60;
const stepShare = 1e-3;
const leastScale = 0.05;
/** A deviance that could fall by less leaves an estimate within a thousandth of its error. */
const leastGain = 1e-7;
/** Where no step helps, this much may be left: a few hundredths of an error. */
const passableGain = 1e-3;

/**
 * Newton's method on finite differences, for a smooth function of a few numbers, whose usual size is `unit`. The
 * sign of a Cholesky factor's column does not matter, so a variance of zero is no edge. Where the curvature is
 * negative, its size is used (Nocedal and Wright 2006, 3.4).
 */
export function minimizeSmooth<Result extends Trial>(
  evaluate: (at: Float64Array) => Result,
  start: Float64Array,
  unit: number,
  checkpoint: Checkpoint,
): Minimum<Result> {
  let at = start;
  let result = evaluate(at);
  for (let iteration = 0; ; iteration++) {
    checkpoint('Estimating the variances', 1 - 0.7 ** iteration);
    const steps = at.map((value) => stepShare * Math.max(Math.abs(value), leastScale * unit));
    const moved = (sign: number, ...axes: number[]): Trial => {
      const { deviance, weights, covariance } = evaluate(
        at.map((value, axis) => (axes.includes(axis) ? value + sign * steps[axis] : value)),
      );
      return { deviance, weights, covariance };
    };
    const rise = ({ deviance }: Trial): number => deviance - result.deviance;
    // In units of the steps, so that all axes are alike. In this order each trial has most of its first entries from the one before.
    const neighbours = new Array<Minimum<Result>['neighbours'][number]>(at.length);
    const curvature = new Matrix(at.length, at.length);
    for (let a = at.length - 1; a >= 0; a--) {
      const { below, above } = (neighbours[a] = { below: moved(-1, a), above: moved(1, a), step: steps[a] });
      curvature.set(a, a, rise(above) + rise(below));
      for (let b = at.length - 1; b > a; b--) {
        const both = rise(moved(1, a, b)) - rise(above) - rise(neighbours[b].above);
        curvature.set(a, b, both).set(b, a, both);
      }
    }
    const gradient = Float64Array.from(neighbours, ({ below, above }) => (rise(above) - rise(below)) / 2);
    if (!Number.isFinite(curvature.sum())) return { at, result, neighbours, covariance: [], converged: false };
    const { realEigenvalues: values, eigenvectorMatrix: vectors } = new EigenvalueDecomposition(curvature, {
      assumeSymmetric: true,
    });
    const flat = 1e-10 + 1e-15 * Math.abs(result.deviance);
    const longest = 0.7 / stepShare;
    const direction = new Float64Array(at.length);
    values.forEach((value, axis) => {
      const vector = Float64Array.from(vectors.getColumn(axis));
      const slope = dot(vector, gradient);
      const length = value < -10 * flat ? longest : Math.min(longest, Math.abs(slope) / Math.max(value, flat));
      addScaled(direction, vector, slope > 0 ? -length : length);
    });
    const finish = (converged: boolean): Minimum<Result> => {
      const scaled = Matrix.diag([...steps]).mmul(vectors);
      const variances = Matrix.diag(values.map((value) => (value > flat ? 2 / value : 0)));
      const covariance = scaled.mmul(variances).mmul(scaled.transpose()).to2DArray();
      return { at, result, neighbours, converged, covariance };
    };
    const gain = -dot(direction, gradient);
    if (gain < leastGain && values.every((value) => value >= -10 * flat)) return finish(true);
    if (iteration === mostIterations) return finish(gain < passableGain);
    const before = at;
    for (let length = 1; at === before; length /= 3) {
      if (length < 1e-4) return finish(gain < passableGain);
      const trial = addScaled(at.slice(), product(direction, steps), length);
      const there = evaluate(trial);
      if (rise(there) < 0) {
        at = trial;
        result = there;
      }
    }
    // A step that stays among the neighbours needs no new ones.
    if (largest(direction) < 0.5) return finish(true);
  }
}
