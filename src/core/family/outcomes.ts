import { once } from '../base/memoize';
import { normalBelow, normalDensity } from '../linalg/distributions';
import { sum } from '../linalg/vector';
import type { Kernel } from './family';

// The chance of one outcome of a trial, under each link. On the log scale it keeps its digits however near 0 or 1 it is.

/** Returns the log of the chance, and writes the size of that log's derivative into `pull[0]`. */
type TrialOutcome = (predictor: number, pull: Float64Array) => number;

/** The most that a trial's log chance can be on average, given the share of successes. */
function bestLogChance(share: number): number {
  return share > 0 && share < 1 ? share * Math.log(share) + (1 - share) * Math.log(1 - share) : 0;
}

/** The kernel of a share y of successes, from the chances of a success and of a failure. */
function kernelOf(success: TrialOutcome, failure: TrialOutcome): Kernel {
  const pull = new Float64Array(1);
  return {
    measure(y, predictor, weights, scores) {
      let total = 0;
      for (let i = 0; i < y.length; i++) {
        const share = y[i];
        let loss = bestLogChance(share);
        scores[i] = 0;
        if (share > 0) {
          loss -= share * success(predictor[i], pull);
          scores[i] += share * pull[0];
        }
        if (share < 1) {
          loss -= (1 - share) * failure(predictor[i], pull);
          scores[i] -= (1 - share) * pull[0];
        }
        total += (weights ? weights[i] : 1) * loss;
      }
      return 2 * total;
    },
    information(predictor) {
      success(predictor, pull);
      const towardsSuccess = pull[0];
      failure(predictor, pull);
      return towardsSuccess && towardsSuccess * pull[0];
    },
  };
}

/** Under the logit both outcomes come from the same odds, which halves the work. */
export const logitKernel: Kernel = {
  measure(y, predictor, weights, scores) {
    let total = 0;
    for (let i = 0; i < y.length; i++) {
      const size = Math.abs(predictor[i]);
      const odds = Math.exp(-size);
      const unlikelyShare = predictor[i] < 0 ? y[i] : 1 - y[i];
      const surplus = unlikelyShare - odds / (1 + odds);
      scores[i] = predictor[i] < 0 ? surplus : -surplus;
      const loss = bestLogChance(y[i]) + Math.log1p(odds) + (unlikelyShare && unlikelyShare * size);
      total += (weights ? weights[i] : 1) * loss;
    }
    return 2 * total;
  },
  information(predictor) {
    const odds = Math.exp(-Math.abs(predictor));
    return odds / (1 + odds) ** 2;
  },
};

export const cloglogKernel = kernelOf(
  (predictor, pull) => {
    const hazard = Math.exp(Math.max(-700, Math.min(predictor, 700)));
    const survival = Math.exp(-hazard);
    const chance = hazard < 0.1 ? -Math.expm1(-hazard) : 1 - survival;
    pull[0] = (hazard * survival) / chance;
    return survival < 0.01 ? Math.log1p(-survival) : Math.log(chance);
  },
  (predictor, pull) => -(pull[0] = Math.exp(predictor)),
);

/** A predictor from 0 up is no probability, and gives NaN. */
export const logKernel = kernelOf(
  (predictor, pull) => {
    pull[0] = 1;
    return predictor < 0 ? predictor : NaN;
  },
  (predictor, pull) => {
    const chance = predictor < 0 ? -Math.expm1(predictor) : NaN;
    pull[0] = Math.exp(predictor) / chance;
    return Math.log(chance);
  },
);

const reach = 8;
const stepsPerUnit = 64;
const order = 9;

/** Taylor's series of log Φ about each step. Its derivative h = φ/Φ obeys h′ = −h(x + h), which gives the terms. */
const series = once(() => {
  const table = new Float64Array((2 * reach * stepsPerUnit + 1) * order);
  const pull = new Float64Array(1);
  for (let step = 0; step <= 2 * reach * stepsPerUnit; step++) {
    const x = step / stepsPerUnit - reach;
    table[step * order] = normalDirectly(x, pull);
    const h = [pull[0]];
    for (let k = 0; k + 1 < order; k++) {
      table[step * order + k + 1] = h[k] / (k + 1);
      h.push(-(x * h[k] + (h[k - 1] ?? 0) + sum(h.map((term, at) => term * h[k - at]))) / (k + 1));
    }
  }
  return table;
});

function normalDirectly(x: number, pull: Float64Array): number {
  if (x < -35) {
    const inverse = 1 / (x * x);
    pull[0] = -x / (1 - inverse * (1 - 3 * inverse * (1 - 5 * inverse * (1 - 7 * inverse))));
    return -(x * x) / 2 - Math.log(Math.sqrt(2 * Math.PI) * pull[0]);
  }
  pull[0] = normalDensity(x) / normalBelow(x);
  return x > 0 ? Math.log1p(-normalBelow(-x)) : Math.log(normalBelow(x));
}

const normal: TrialOutcome = (x, pull) => {
  if (!(Math.abs(x) < reach)) return normalDirectly(x, pull);
  const table = series();
  const step = ((x + reach) * stepsPerUnit + 0.5) | 0;
  const distance = x + reach - step / stepsPerUnit;
  let value = 0;
  let slope = 0;
  for (let at = (step + 1) * order - 1; at >= step * order; at--) {
    slope = slope * distance + value;
    value = value * distance + table[at];
  }
  pull[0] = slope;
  return value;
};

export const probitKernel = kernelOf(normal, (predictor, pull) => normal(-predictor, pull));
