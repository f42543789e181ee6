import gammaln from '@stdlib/math-base-special-gammaln';
import type { Family, Kernel } from './family';
import { identityLink, logLink } from './links';

const logLinearKernel: Kernel = {
  measure(y, predictor, weights, scores) {
    let total = 0;
    for (let i = 0; i < y.length; i++) {
      scores[i] = y[i] - Math.exp(predictor[i]);
      total += (weights ? weights[i] : 1) * ((y[i] > 0 ? y[i] * (Math.log(y[i]) - predictor[i]) : 0) - scores[i]);
    }
    return 2 * total;
  },
  information: (predictor) => Math.exp(predictor),
};

export const poisson: Family = {
  name: 'poisson',
  title: 'Poisson regression',
  purpose: 'counts',
  links: [{ link: logLink, ratio: 'rate', kernel: logLinearKernel }, { link: identityLink }],
  target: {
    needs: 'whole counts from 0 up',
    admits: (value) => value >= 0,
    countsEvents: true,
    advice: 'For a rate, model the count and add offset(log(exposure)).',
    suits: ({ kind, low, isWhole }) => kind === 'number' && low >= 0 && isWhole,
  },
  range: [0, Infinity],
  variance: (mean) => mean,
  deviance: (y, mean) => 2 * ((y > 0 ? y * Math.log(y / mean) : 0) - (y - mean)),
  estimatesDispersion: false,
  logLikelihood: ({ deviance, sum }) => sum((y, weight) => weight * saturated(y)) - deviance / 2,
  looser: ['negative-binomial', 'quasi-poisson'],
  spelling: {
    r: 'poisson',
    rForAmounts: 'quasipoisson',
    glmnet: 'poisson',
    statsmodels: 'Poisson',
    sklearn: 'PoissonRegressor',
    spark: { family: 'poisson', links: ['log', 'identity'] },
  },
};

/** The log-likelihood of a count at its own mean. An amount that is not whole has none. */
function saturated(y: number): number {
  return y === 0 ? 0 : Number.isInteger(y) ? y * Math.log(y) - y - gammaln(y + 1) : NaN;
}

export const quasiPoisson: Family = {
  ...poisson,
  name: 'quasi-poisson',
  title: 'Quasi-Poisson regression',
  purpose: 'counts or amounts, with errors as wide as their spread',
  target: {
    needs: 'numbers from 0 up',
    admits: (value) => value >= 0,
    suits: ({ kind, low }) => kind === 'number' && low >= 0,
  },
  estimatesDispersion: true,
  logLikelihood: undefined,
  looser: undefined,
  spelling: { ...poisson.spelling, r: 'quasipoisson', spark: undefined },
};
