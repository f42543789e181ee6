import type { Checkpoint } from '../../base/checkpoint';
import { gramColumn, multiplyGram, type Gram } from '../../linalg/gram';
import { addScaled, dot } from '../../linalg/vector';
import { firstPoint, type Loss, type Point } from '../loss';
import { tolerances } from '../tolerances';
import { ActiveSet } from './active-set';
import { coordinateDescent, type LassoSystem } from './coordinate-descent';

/** Half the deviance + Σ absoluteⱼ|θⱼ| + ½ Σ squaredⱼθⱼ². With a free intercept, that is coefficient 0. */
export interface NetPenalty {
  absolute: Float64Array;
  squared: Float64Array;
  hasFreeIntercept: boolean;
}

/** `weight` is the n of the objective D/2n + α(ρ‖θ‖₁ + (1 − ρ)‖θ‖²/2). */
export function netPenalty(alpha: number, share: number, scales: Float64Array, weight: number): NetPenalty {
  return {
    absolute: scales.map((scale) => weight * alpha * share * scale),
    squared: scales.map((scale) => weight * alpha * (1 - share) * scale ** 2),
    hasFreeIntercept: scales[0] === 0,
  };
}

/** The loss's curvature at some point, ready for the solver. A free intercept is solved out, which centres every column. */
interface Approximation {
  curvature: Gram;
  /** The intercept's products with all columns, if it is free. */
  totals?: Float64Array;
  active: ActiveSet;
}

export interface NetSolution {
  working: Float64Array;
  converged: boolean;
  system: LassoSystem;
  approximation: Approximation;
}

/**
 * The solutions at each α, which fall by a constant factor. Each starts where the last two point, and keeps the last
 * one's curvature and active set for as long as they serve.
 */
export function solveNetPath(
  loss: Loss,
  alphas: number[],
  penaltyAt: (alpha: number) => NetPenalty,
  checkpoint: Checkpoint,
): Float64Array[] {
  const path: Float64Array[] = [];
  let known: Approximation | undefined;
  alphas.forEach((alpha, at) => {
    const penalty = penaltyAt(alpha);
    const last = path[at - 1] ?? new Float64Array(penalty.absolute.length);
    const before = path[at - 2];
    const reach = before && !loss.isQuadratic ? (alpha - alphas[at - 1]) / (alphas[at - 1] - alphas[at - 2]) : 0;
    const start = last.map((value, j) => {
      const ahead = reach > 0 && before[j] ? value + Math.min(1, reach) * (value - before[j]) : value;
      return ahead * value > 0 ? ahead : 0;
    });
    const { working, approximation } = solveNet(loss, penalty, checkpoint, { start, known });
    path.push(working);
    known = approximation;
  });
  return path;
}

/** On a path, an old curvature is kept while each step is this much shorter than the last, as a squared length. */
const leastShrinking = 1 / 30;
/** The squared length of a last step, over the objective. A path serves only to choose α, so it needs fewer digits. */
const finalStep = 1e-18;
const pathStep = 1e-9;
/** A centred product under this share of the uncentred one is rounding. */
const cancellation = 1e-13;
const mostIterations = 100;

/** Lasso and elastic net by proximal Newton steps, as in glmnet (Friedman, Hastie and Tibshirani 2010). */
export function solveNet(
  loss: Loss,
  penalty: NetPenalty,
  checkpoint: Checkpoint,
  onPath?: { start: Float64Array; known?: Approximation },
): NetSolution {
  const objective = (point: Point, at: Float64Array): number =>
    point.deviance / 2 + dot(at.map(Math.abs), penalty.absolute) + dot(at, at, penalty.squared) / 2;
  let [working, point] = firstPoint(loss, onPath?.start ?? new Float64Array(penalty.absolute.length));
  let approximation = onPath?.known ?? approximate(point, penalty);
  let isFresh = !onPath?.known;
  let lastSize = Infinity;
  for (let iteration = 0; ; iteration++) {
    const { curvature, totals, active } = approximation;
    const raw = addScaled(multiplyGram(curvature, working), point.score());
    const linear = totals ? addScaled(raw.slice(), totals, -raw[0] / totals[0]) : raw;
    const system = { gram: active.gram, squared: penalty.squared, linear, thresholds: penalty.absolute };
    const next = working.slice();
    const converged = coordinateDescent(system, next, active, checkpoint);
    if (totals) next[0] += (raw[0] - dot(totals, next)) / totals[0];
    const step = addScaled(next.slice(), working, -1);
    const size = loss.isQuadratic ? 0 : dot(step, multiplyGram(curvature, step));
    const value = objective(point, working);
    const isShrinking = iteration > 0 && size < leastShrinking * lastSize;
    // What is left after a step is far less than the step, if the curvature is right or has been seen to serve.
    const isStill = size <= (onPath && (isFresh || isShrinking) ? pathStep : finalStep) * (value + loss.unit());
    if (loss.isQuadratic || isStill || iteration === mostIterations)
      return { working: next, converged: converged && iteration < mostIterations, system, approximation };
    let length = 1;
    for (; length > tolerances.shortestStep; length /= 2) {
      const trial = length === 1 ? next : addScaled(working.slice(), step, length);
      const there = loss.at(trial);
      if (!(objective(there, trial) <= value + tolerances.rounding * (value + loss.unit()))) continue;
      working = trial;
      point = there;
      break;
    }
    isFresh = !onPath || length < 1 || (iteration > 0 && !isShrinking);
    if (isFresh) approximation = approximate(point, penalty);
    lastSize = size;
  }
}

function approximate(point: Point, { hasFreeIntercept }: NetPenalty): Approximation {
  const curvature = point.curvature();
  const totals = hasFreeIntercept ? gramColumn(curvature, 0) : undefined;
  const { width } = curvature;
  const dense = curvature.dense.slice();
  for (let i = 0; totals && i < width; i++) {
    for (let j = 0, at = i * width; j < width; j++, at++) {
      const centred = dense[at] - (totals[i] * totals[j]) / totals[0];
      dense[at] = Math.abs(centred) <= cancellation * Math.abs(dense[at]) ? 0 : centred;
    }
  }
  return { curvature, totals, active: new ActiveSet({ ...curvature, dense }) };
}
