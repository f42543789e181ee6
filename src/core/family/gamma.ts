import gammaln from '@stdlib/math-base-special-gammaln';
import type { Family, Kernel } from './family';
import { identityLink, inverseLink, logLink } from './links';

const logLinearKernel: Kernel = {
  measure(y, predictor, weights, scores) {
    let total = 0;
    for (let i = 0; i < y.length; i++) {
      const ratio = y[i] * Math.exp(-predictor[i]);
      scores[i] = ratio - 1;
      total += (weights ? weights[i] : 1) * (scores[i] - Math.log(ratio));
    }
    return 2 * total;
  },
  information: () => 1,
};

export const gamma: Family = {
  name: 'gamma',
  title: 'Gamma regression',
  purpose: 'positive amounts with a long tail',
  links: [{ link: logLink, ratio: 'mean', kernel: logLinearKernel }, { link: inverseLink }, { link: identityLink }],
  target: {
    needs: 'numbers above 0',
    admits: (value) => value > 0,
    suits: ({ kind, low }) => kind === 'number' && low > 0,
  },
  range: [0, Infinity],
  variance: (mean) => mean * mean,
  deviance: (y, mean) => 2 * (y / mean - 1 - Math.log(y / mean)),
  estimatesDispersion: true,
  // As in R, at the dispersion that the deviance gives.
  logLikelihood({ deviance, sum }) {
    const weight = sum((_, each) => each);
    const shape = weight / deviance;
    return weight * (shape * Math.log(shape) - shape - gammaln(shape) - 1 / 2) - sum((y, each) => each * Math.log(y));
  },
  spelling: {
    r: 'Gamma',
    statsmodels: 'Gamma',
    sklearn: 'GammaRegressor',
    spark: { family: 'gamma', links: ['log', 'inverse', 'identity'] },
  },
};
