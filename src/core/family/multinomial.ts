import type { Family, Kernel } from './family';
import { logitLink, logLink } from './links';

/** The most classes that a target may have. */
export const mostClasses = 50;

/** Its arrays hold all rows once for each class. It turns the predictors into log probabilities, in place. */
function softmaxKernel(classCount: number): Kernel {
  const normalize = (predictor: Float64Array, chances: Float64Array): Float64Array => {
    const rowCount = predictor.length / classCount;
    for (let row = 0; row < rowCount; row++) {
      let top = row;
      for (let at = row + rowCount; at < predictor.length; at += rowCount) if (predictor[at] > predictor[top]) top = at;
      const lead = predictor[top];
      let others = 0;
      for (let at = row; at < predictor.length; at += rowCount)
        if (at === top) chances[at] = 1;
        else others += chances[at] = Math.exp(predictor[at] - lead);
      const logTotal = Math.log1p(others);
      for (let at = row; at < predictor.length; at += rowCount) {
        predictor[at] = predictor[at] - lead - logTotal;
        chances[at] /= 1 + others;
      }
    }
    return chances;
  };
  return {
    measure(y, predictor, weights, scores) {
      normalize(predictor, scores);
      let total = 0;
      for (let at = 0; at < y.length; at++) {
        if (y[at] === 1) total -= (weights ? weights[at] : 1) * predictor[at];
        scores[at] = y[at] === 1 && scores[at] > 0.99 ? -Math.expm1(predictor[at]) : y[at] - scores[at];
      }
      return 2 * total;
    },
    information: (predictor) => Math.exp(predictor),
    means: (predictor) => normalize(predictor.slice(), new Float64Array(predictor.length)),
  };
}

export const multinomial: Family = {
  name: 'multinomial',
  title: 'Multinomial regression',
  purpose: 'several classes',
  // Once the kernel has normalised them, the predictors are logs of the means.
  links: [
    { link: { ...logLink, name: 'logit', describe: logitLink.describe }, ratio: 'odds', classKernel: softmaxKernel },
  ],
  target: {
    needs: `a target with 2 to ${mostClasses} classes`,
    classes: 'always',
    isPerClass: true,
    suits: ({ kind, distinct, isWhole }) =>
      distinct > 2 && (kind === 'category' ? distinct <= mostClasses : kind === 'number' && isWhole && distinct <= 10),
  },
  range: [0, 1],
  variance: (mean) => mean * (1 - mean),
  deviance: (y, mean) => y && -2 * Math.log(mean),
  estimatesDispersion: false,
  logLikelihood: ({ deviance }) => -deviance / 2,
  spelling: { r: 'nnet::multinom', statsmodels: 'mnlogit', sklearn: 'LogisticRegression' },
};
