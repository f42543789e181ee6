import { dot } from '../linalg/vector';
import type { Family, Kernel } from './family';
import { identityLink, inverseLink, logLink } from './links';

const leastSquaresKernel: Kernel = {
  measure(y, predictor, weights, scores) {
    for (let i = 0; i < y.length; i++) scores[i] = y[i] - predictor[i];
    return dot(scores, scores, weights);
  },
  information: () => 1,
};

export const gaussian: Family = {
  name: 'gaussian',
  title: 'Least squares',
  titleUnderOtherLinks: 'Gaussian regression',
  purpose: 'any number',
  links: [{ link: identityLink, kernel: leastSquaresKernel }, { link: logLink, ratio: 'mean' }, { link: inverseLink }],
  // On two classes it is the linear probability model.
  target: {
    needs: 'a number, or a category with two levels',
    classes: 'category',
    suits: ({ kind, distinct }) => kind === 'number' || (kind === 'category' && distinct === 2),
  },
  range: [-Infinity, Infinity],
  variance: () => 1,
  deviance: (y, mean) => (y - mean) ** 2,
  estimatesDispersion: true,
  logLikelihood: ({ deviance, observations: n, sum, isWeighted }) =>
    (-n / 2) * (Math.log((2 * Math.PI * deviance) / n) + 1) +
    (isWeighted ? sum((_, weight) => Math.log(weight)) / 2 : 0),
  spelling: {
    r: 'gaussian',
    glmnet: 'gaussian',
    statsmodels: 'Gaussian',
    sklearn: 'LinearRegression',
    spark: { family: 'gaussian', links: ['identity'] },
  },
};
