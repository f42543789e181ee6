import type { Checkpoint } from '../../base/checkpoint';
import { choleskyAbove } from '../../linalg/cholesky';
import { denseGram, type Gram, gramEntry, multiplyGram } from '../../linalg/gram';
import { dot, range } from '../../linalg/vector';
import { type LassoSystem, slopeAt } from './coordinate-descent';

/** A column with less than this share of its sum of squares outside a span lies in it. */
const inSpan = 1e-10;
/** A column with a smaller weight takes no part in a relation. */
const leastShare = 1e-6;
/** A slope within this share of its threshold is on it, as far as the solver can tell. */
const atThreshold = 1e-8;

/**
 * The columns among which a lasso solution can be moved without changing the objective; none if it is unique. Such a
 * move is a null vector of the columns whose slope is at the threshold, with the right sign where a coefficient is 0
 * (the equicorrelation set of Tibshirani 2013).
 */
export function interchangeableColumns(system: LassoSystem, working: Float64Array, checkpoint: Checkpoint): number[] {
  const { gram, thresholds } = system;
  const slope = slopeAt(system, working);
  const penalised = range(working.length).filter((j) => thresholds[j] > 0);
  // A free intercept that was not solved out can move as any active column can.
  const active = range(working.length).filter((j) =>
    thresholds[j] > 0 ? working[j] !== 0 : gramEntry(gram, j, j) > 0,
  );
  const ready = penalised.filter((j) => working[j] === 0 && Math.abs(slope[j]) >= (1 - atThreshold) * thresholds[j]);
  const own = denseGram(active.length, (i, j) => gramEntry(gram, active[i], active[j]));
  const cholesky = choleskyAbove(inSpan, own, checkpoint);
  const crossOf = (j: number): Float64Array => Float64Array.from(active, (k) => gramEntry(gram, k, j));
  const length = (j: number): number => Math.sqrt(gramEntry(gram, j, j));
  const withPartners = (movers: number[]): number[] =>
    movers.flatMap((j) => {
      const weights = cholesky.solve(crossOf(j));
      return [j, ...active.filter((k, at) => Math.abs(weights[at]) * length(k) > leastShare * length(j))];
    });
  const movers = active.filter((_, at) => !cholesky.kept[at]);

  // Seek u ≥ 0 with Σu = 1 for which the ready columns, signed and scaled, sum into the span of the active ones.
  const solved = ready.map((j) => cholesky.solve(crossOf(j)));
  const rest = denseGram(ready.length, (a, b) => {
    const left = gramEntry(gram, ready[a], ready[b]) - dot(crossOf(ready[a]), solved[b]);
    return (Math.sign(slope[ready[a]] * slope[ready[b]]) * left) / (length(ready[a]) * length(ready[b]));
  });
  // A ready column that lies in that span can move by itself.
  const isLoose = (a: number): boolean => gramEntry(rest, a, a) < inSpan;
  movers.push(...ready.filter((_, a) => isLoose(a)));
  for (let open = range(ready.length).filter((a) => !isLoose(a)); open.length > 0;) {
    const shares = nullMixture(denseGram(open.length, (a, b) => gramEntry(rest, open[a], open[b])));
    if (!shares) break;
    movers.push(...open.filter((_, at) => shares[at] > leastShare).map((a) => ready[a]));
    open = open.filter((_, at) => shares[at] <= leastShare);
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
    if (dot(shares, multiplyGram(gram, shares)) < inSpan) return shares;
  }
  return undefined;
}
