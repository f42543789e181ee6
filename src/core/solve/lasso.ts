import type { Checkpoint } from '../base/checkpoint';
import { Cholesky } from '../linalg/cholesky';
import { denseGram, gramColumn, gramEntry, multiplyGram, type Gram } from '../linalg/gram';
import { addScaled, dot, range } from '../linalg/vector';
import { coordinateDescent, slopeAt, type LassoSystem } from './coordinate-descent';
import type { Loss, Point } from './loss';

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

/** Lasso and elastic net: coordinate descent on the loss's quadratic approximation, repeated until that stands still. */
export function solveNet(
  loss: Loss,
  start: Float64Array,
  penalty: NetPenalty,
  checkpoint: Checkpoint,
): { working: Float64Array; converged: boolean; system: LassoSystem } {
  const objective = (point: Point, at: Float64Array): number =>
    point.deviance / 2 + dot(at.map(Math.abs), penalty.absolute) + dot(at, at, penalty.squared) / 2;
  let working = start;
  let point = loss.at(working);
  for (let iteration = 0; ; iteration++) {
    const { system, intercept } = approximate(point, working, penalty);
    const next = working.slice();
    const converged = coordinateDescent(system, next, checkpoint);
    if (intercept) next[0] = intercept(next);
    const step = addScaled(next.slice(), working, -1);
    const value = objective(point, working);
    const isStill = dot(step, multiplyGram(point.curvature(), step)) <= 1e-18 * (value + 1);
    if (loss.isQuadratic || isStill || iteration === 100)
      return { working: next, converged: converged && iteration < 100, system };
    for (let length = 1; length > 1e-30; length /= 2) {
      const trial = length === 1 ? next : addScaled(working.slice(), step, length);
      const there = loss.at(trial);
      if (!(objective(there, trial) <= value + 1e-11 * (value + 1))) continue;
      [working, point] = [trial, there];
      break;
    }
  }
}

/** The quadratic approximation at a point. A free intercept is solved out, which centres every column. */
function approximate(
  point: Point,
  working: Float64Array,
  penalty: NetPenalty,
): { system: LassoSystem; intercept?: (theta: Float64Array) => number } {
  const curvature = point.curvature();
  const raw = addScaled(multiplyGram(curvature, working), point.score());
  const totals = penalty.hasFreeIntercept ? gramColumn(curvature, 0) : undefined;
  const gram = denseGram(raw.length, (i, j) => {
    const entry = gramEntry(curvature, i, j);
    const centred = totals ? entry - (totals[i] * totals[j]) / totals[0] : entry;
    return (Math.abs(centred) <= 1e-13 * Math.abs(entry) ? 0 : centred) + (i === j ? penalty.squared[i] : 0);
  });
  const linear = totals ? addScaled(raw.slice(), totals, -raw[0] / totals[0]) : raw;
  return {
    system: { gram, linear, thresholds: penalty.absolute },
    intercept: totals && ((theta) => theta[0] + (raw[0] - dot(totals, theta)) / totals[0]),
  };
}

/**
 * The columns among which a lasso solution can be moved without changing the objective; none if it is unique. Such a
 * move is a null vector of the columns whose slope is at the threshold, with the right sign where a coefficient is 0.
 */
export function interchangeableColumns(system: LassoSystem, working: Float64Array, checkpoint: Checkpoint): number[] {
  const { gram, thresholds } = system;
  const slope = slopeAt(system, working);
  const penalised = range(working.length).filter((j) => thresholds[j] > 0);
  const active = penalised.filter((j) => working[j] !== 0);
  const ready = penalised.filter((j) => working[j] === 0 && Math.abs(slope[j]) >= (1 - 1e-8) * thresholds[j]);
  const own = denseGram(active.length, (i, j) => gramEntry(gram, active[i], active[j]));
  const cholesky = new Cholesky(own, checkpoint, (column, pivot) => pivot > 1e-10 * gramEntry(own, column, column));
  const crossOf = (j: number): Float64Array => Float64Array.from(active, (k) => gramEntry(gram, k, j));
  const length = (j: number): number => Math.sqrt(gramEntry(gram, j, j));
  const withPartners = (movers: number[]): number[] =>
    movers.flatMap((j) => {
      const weights = cholesky.solve(crossOf(j));
      return [j, ...active.filter((k, at) => Math.abs(weights[at]) * length(k) > 1e-6 * length(j))];
    });
  const movers = active.filter((_, at) => !cholesky.kept[at]);

  // Seek u ≥ 0 with Σu = 1 for which the ready columns, signed and scaled, sum into the span of the active ones.
  const solved = ready.map((j) => cholesky.solve(crossOf(j)));
  const rest = denseGram(ready.length, (a, b) => {
    const [i, j] = [ready[a], ready[b]];
    return (
      (Math.sign(slope[i] * slope[j]) * (gramEntry(gram, i, j) - dot(crossOf(i), solved[b]))) / (length(i) * length(j))
    );
  });
  // A ready column that lies in that span can move by itself.
  const isLoose = (a: number): boolean => gramEntry(rest, a, a) < 1e-10;
  movers.push(...ready.filter((_, a) => isLoose(a)));
  for (let open = range(ready.length).filter((a) => !isLoose(a)); open.length > 0;) {
    const shares = nullMixture(denseGram(open.length, (a, b) => gramEntry(rest, open[a], open[b])));
    if (!shares) break;
    movers.push(...open.filter((_, at) => shares[at] > 1e-6).map((a) => ready[a]));
    open = open.filter((_, at) => shares[at] <= 1e-6);
  }
  return withPartners(movers);
}

/** Shares u ≥ 0 that sum to 1 with uᵀGu = 0, if there are any, by coordinate descent on uᵀGu + (Σu − 1)². */
function nullMixture(gram: Gram): Float64Array | undefined {
  const shares = new Float64Array(gram.width);
  for (let sweep = 0; sweep < 2000; sweep++) {
    for (let a = 0; a < gram.width; a++) {
      let pull = -1;
      for (let b = 0; b < gram.width; b++) pull += (gramEntry(gram, a, b) + 1) * shares[b];
      shares[a] = Math.max(0, shares[a] - pull / (gramEntry(gram, a, a) + 1));
    }
    if (dot(shares, multiplyGram(gram, shares)) < 1e-10) return shares;
  }
  return undefined;
}
