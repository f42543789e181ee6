import { decayInto } from '../linalg/decay';
import type { Family, Kernel } from './family';
import { logitLink } from './links';

const logisticKernel: Kernel = {
  measure(y, predictor, weights, scores) {
    decayInto(scores, predictor);
    let total = 0;
    // The logarithm is the dearest step, so the factors 1 + odds are multiplied up first. Less 1, they keep tiny odds.
    let excess = 0;
    for (let i = 0; i < y.length; i++) {
      const sign = 2 * y[i] - 1;
      const margin = sign * predictor[i];
      const odds = scores[i];
      // Arithmetic instead of branches, which the processor would guess wrong half the time.
      scores[i] = (sign * (odds + +(margin < 0) * (1 - odds))) / (1 + odds);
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
  // |y − μ| is μ or 1 − μ, and keeps its digits when μ is near 1.
  information: (_, score) => Math.abs(score) * (1 - Math.abs(score)),
};

export const binomial: Family = {
  name: 'binomial',
  title: 'Logistic regression',
  links: [{ link: logitLink, ratio: 'odds', kernel: logisticKernel }],
  target: { needs: 'a target with two classes', classes: 'always' },
  range: [0, 1],
  variance: (mean) => mean * (1 - mean),
  deviance: (y, mean) => -2 * Math.log(y ? mean : 1 - mean),
  estimatesDispersion: false,
  logLikelihood: ({ deviance }) => -deviance / 2,
  spelling: { r: 'binomial', glmnet: 'binomial', statsmodels: 'Binomial', sklearn: 'LogisticRegression' },
};
