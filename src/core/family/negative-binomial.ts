import digamma from '@stdlib/math-base-special-digamma';
import gammaln from '@stdlib/math-base-special-gammaln';
import trigamma from '@stdlib/math-base-special-trigamma';
import { memoize } from '../base/memoize';
import { sum } from '../linalg/vector';
import type { Family, Kernel } from './family';
import { identityLink, logLink } from './links';
import { poisson } from './poisson';

/** In log θ. What is left after a step is about its square. */
const lastStep = 1e-6;

/** Counts with variance μ + μ²/θ. At an infinite θ it is Poisson. */
function withTheta(theta: number): Family {
  const own: Omit<Family, 'links' | 'deviance'> = {
    name: 'negative-binomial',
    title: 'Negative binomial regression',
    purpose: 'counts, more varied than Poisson',
    target: { ...poisson.target, admits: (value) => value >= 0 && Number.isInteger(value), countsEvents: undefined },
    range: [0, Infinity],
    variance: (mean) => mean + (mean * mean) / theta,
    estimatesDispersion: false,
    looser: undefined,
    shape: { value: theta, at: withTheta, estimate: (...fit) => estimateTheta(...fit, theta) },
    spelling: { r: 'MASS::negative.binomial', rFitter: 'MASS::glm.nb', statsmodels: 'NegativeBinomial' },
  };
  if (theta === Infinity) return { ...poisson, ...own, spelling: { ...poisson.spelling, spark: undefined } };

  const deviance = (y: number, mean: number): number =>
    2 * ((y > 0 ? y * Math.log(y / mean) : 0) - (y + theta) * Math.log1p((y - mean) / (mean + theta)));
  const saturated = (y: number): number =>
    y &&
    gammaln(theta + y) - gammaln(theta) - gammaln(y + 1) - theta * Math.log1p(y / theta) - y * Math.log1p(theta / y);
  return {
    ...own,
    links: [{ link: logLink, ratio: 'rate', kernel: logLinearKernel(theta) }, { link: identityLink }],
    deviance,
    logLikelihood(fit) {
      const known = new Map<number, number>();
      return fit.sum((y, weight) => weight * memoize(known, y, () => saturated(y))) - fit.deviance / 2;
    },
  };
}

function logLinearKernel(theta: number): Kernel {
  const smallLogs = new Float64Array(256).map((_, count) => count && Math.log(count));
  return {
    measure(y, predictor, weights, scores) {
      let total = 0;
      for (let i = 0; i < y.length; i++) {
        const mean = Math.exp(predictor[i]);
        const excess = (y[i] - mean) / (mean + theta);
        const logCount = y[i] < 256 ? smallLogs[y[i] | 0] : Math.log(y[i]);
        scores[i] = theta * excess;
        total += (weights ? weights[i] : 1) * (y[i] * (logCount - predictor[i]) - (y[i] + theta) * Math.log1p(excess));
      }
      // A mean so large that the excess rounds to −1 is no place to go.
      return total < Infinity ? 2 * total : NaN;
    },
    information: (predictor) => theta / (1 + theta * Math.exp(-predictor)),
  };
}

/** Past this many times the mean count, θ changes the variance by too little to tell. */
const mostTheta = 1e6;

/** Newton's method on log θ, kept inside a bracket of the root. */
function estimateTheta(y: Float64Array, means: Float64Array, weights: Float64Array | undefined, start: number): number {
  const tally = new Map<number, number>();
  y.forEach((count, row) => count && tally.set(count, (tally.get(count) ?? 0) + (weights?.[row] ?? 1)));
  const most = Math.log(mostTheta * Math.max(1, sum(y) / y.length));
  const farAbove = 100 * [...tally.keys()].reduce((a, b) => Math.max(a, b), 1);
  let low = -Infinity;
  let high = Infinity;
  let at = Math.min(Math.log(start), most);
  for (let iteration = 0; iteration < 100; iteration++) {
    const theta = Math.exp(at);
    // Far above the counts the slope drowns in rounding, but it has the sign of its limit.
    if (theta > farAbove && !variesMoreThanPoisson(y, means, weights)) return Infinity;
    let slope = 0;
    let bend = 0;
    for (const [count, weight] of tally) {
      slope += weight * (digamma(theta + count) - digamma(theta));
      bend += weight * (trigamma(theta + count) - trigamma(theta));
    }
    for (let i = 0; i < y.length; i++) {
      const weight = weights ? weights[i] : 1;
      const excess = (y[i] - means[i]) / (theta + means[i]);
      slope -= weight * (Math.log1p(means[i] / theta) + excess);
      bend += (weight * (means[i] / theta + excess)) / (theta + means[i]);
    }
    if (slope > 0 && at >= most) return Infinity;
    if (slope > 0) low = at;
    else high = at;
    const curvature = -(theta * bend + slope);
    const step = curvature > 0 ? Math.max(-2, Math.min(2, slope / curvature)) : 2 * Math.sign(slope);
    if (Math.abs(step) < lastStep) return Math.exp(at + step);
    if (high - low < lastStep ** 2) return Math.exp(at);
    at = Math.min(most, at + step > low && at + step < high ? at + step : (low + high) / 2);
  }
  return Math.exp(at);
}

function variesMoreThanPoisson(y: Float64Array, means: Float64Array, weights: Float64Array | undefined): boolean {
  return y.reduce((total, count, i) => total + (weights?.[i] ?? 1) * ((count - means[i]) ** 2 - count), 0) > 0;
}

/** At the θ from which a fit starts. */
export const negativeBinomial = withTheta(1);
