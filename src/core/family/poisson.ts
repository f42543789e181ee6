import gammaln from '@stdlib/math-base-special-gammaln';
import type { Family, Kernel } from './family';
import { logLink } from './links';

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
  links: [{ link: logLink, ratio: 'rate', kernel: logLinearKernel }],
  target: {
    needs: 'whole counts from 0 up',
    admits: (value) => value >= 0 && Number.isInteger(value),
    advice: 'For a rate, model the count and add offset(log(exposure)).',
  },
  range: [0, Infinity],
  variance: (mean) => mean,
  deviance: (y, mean) => 2 * ((y > 0 ? y * Math.log(y / mean) : 0) - (y - mean)),
  estimatesDispersion: false,
  logLikelihood: ({ deviance, sum }) =>
    sum((y, weight) => (y > 0 ? weight * (y * Math.log(y) - y - gammaln(y + 1)) : 0)) - deviance / 2,
  spelling: { r: 'poisson', glmnet: 'poisson', statsmodels: 'Poisson', sklearn: 'PoissonRegressor' },
};
