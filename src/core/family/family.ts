import gammaln from '@stdlib/math-base-special-gammaln';
import { decayInto } from '../linalg/decay';
import { dot } from '../linalg/vector';
import type { FamilyName } from '../model/model';

/** A distribution with its canonical link. It knows nothing of solvers. */
export interface Family {
  name: FamilyName;
  link(mean: number): number;
  mean(predictor: number): number;
  variance(mean: number): number;
  /** Writes each row's y − μ into `residuals` and returns the deviance. */
  measure(y: Float64Array, predictor: Float64Array, weights: Float64Array | undefined, residuals: Float64Array): number;
  /** A row's log-likelihood when μ = y. Not used for least squares, whose likelihood also needs σ. */
  saturated(y: number): number;
}

const gaussian: Family = {
  name: 'gaussian',
  link: (mean) => mean,
  mean: (predictor) => predictor,
  variance: () => 1,
  measure(y, predictor, weights, residuals) {
    for (let i = 0; i < y.length; i++) residuals[i] = y[i] - predictor[i];
    return dot(residuals, residuals, weights);
  },
  saturated: () => 0,
};

const binomial: Family = {
  name: 'binomial',
  link: (mean) => Math.log(mean / (1 - mean)),
  mean: (predictor) => 1 / (1 + Math.exp(-predictor)),
  variance: (mean) => mean * (1 - mean),
  measure(y, predictor, weights, residuals) {
    decayInto(residuals, predictor);
    let total = 0;
    // The logarithm is the dearest step, so the factors 1 + odds are multiplied up first. Less 1, they keep tiny odds.
    let excess = 0;
    for (let i = 0; i < y.length; i++) {
      const sign = 2 * y[i] - 1;
      const margin = sign * predictor[i];
      const odds = residuals[i];
      // Arithmetic instead of branches, which the processor would guess wrong half the time.
      residuals[i] = (sign * (odds + +(margin < 0) * (1 - odds))) / (1 + odds);
      const wrongSide = (Math.abs(margin) - margin) / 2;
      if (weights) total += weights[i] * (wrongSide + Math.log1p(odds));
      else {
        total += wrongSide;
        excess = excess * (1 + odds) + odds;
        if (excess < 1e200) continue;
        total += Math.log1p(excess);
        excess = 0;
      }
    }
    return 2 * (total + Math.log1p(excess));
  },
  saturated: () => 0,
};

const poisson: Family = {
  name: 'poisson',
  link: Math.log,
  mean: Math.exp,
  variance: (mean) => mean,
  measure(y, predictor, weights, residuals) {
    let total = 0;
    for (let i = 0; i < y.length; i++) {
      residuals[i] = y[i] - Math.exp(predictor[i]);
      total += (weights ? weights[i] : 1) * ((y[i] > 0 ? y[i] * (Math.log(y[i]) - predictor[i]) : 0) - residuals[i]);
    }
    return 2 * total;
  },
  saturated: (y) => (y > 0 ? y * Math.log(y) - y - gammaln(y + 1) : 0),
};

export const families: Record<FamilyName, Family> = { gaussian, binomial, poisson };
