import gammaln from '@stdlib/math-base-special-gammaln';
import { decay } from '../linalg/decay';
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
    let total = 0;
    // The logarithm is the dearest step, so factors near 1 are multiplied up before it is taken.
    let factors = 1;
    for (let i = 0; i < y.length; i++) {
      const sign = 2 * y[i] - 1;
      const margin = sign * predictor[i];
      const odds = decay(Math.abs(margin));
      // Arithmetic instead of branches, which the processor would guess wrong half the time.
      residuals[i] = (sign * (odds + +(margin < 0) * (1 - odds))) / (1 + odds);
      const wrongSide = (Math.abs(margin) - margin) / 2;
      if (weights || odds < 1e-3) total += (weights ? weights[i] : 1) * (wrongSide + Math.log1p(odds));
      else {
        total += wrongSide;
        factors *= 1 + odds;
        if (factors < 1e200) continue;
        total += Math.log(factors);
        factors = 1;
      }
    }
    return 2 * (total + Math.log(factors));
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
