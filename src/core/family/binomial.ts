import gammaln from '@stdlib/math-base-special-gammaln';
import { decayInto } from '../linalg/decay';
import type { Family, Kernel, TargetFacts } from './family';
import { cloglogLink, logitLink, logLink, probitLink } from './links';
import { cloglogKernel, logitKernel, logKernel, probitKernel } from './outcomes';

/** Counts that were computed, such as trials times a share, may be off by this much. */
export const countRounding = 1e-3;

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

const isShare = ({ kind, low, high, isWhole }: TargetFacts): boolean =>
  kind === 'trials' || (low >= 0 && high <= 1 && !isWhole);

export const binomial: Family = {
  name: 'binomial',
  title: 'Logistic regression',
  purpose: 'two classes, or successes out of trials',
  links: [
    { link: logitLink, ratio: 'odds', kernel: logitKernel, classKernel: () => logisticKernel },
    { link: probitLink, kernel: probitKernel },
    { link: cloglogLink, ratio: 'hazard', kernel: cloglogKernel },
    { link: logLink, ratio: 'risk', kernel: logKernel },
  ],
  titleUnderOtherLinks: 'Binomial regression',
  target: {
    needs: 'a target with two classes, or successes out of trials',
    classes: 'always',
    takesTrials: true,
    admits: (value) => value >= 0 && value <= 1,
    countsEvents: true,
    advice: 'For a count out of trials, write cbind(successes, failures). For a share, give its trials as weights.',
    suits: (target) => target.distinct === 2 || isShare(target),
  },
  range: [0, 1],
  variance: (mean) => mean * (1 - mean),
  deviance: (y, mean) => 2 * ((y && y * Math.log(y / mean)) + (1 - y && (1 - y) * Math.log((1 - y) / (1 - mean)))),
  estimatesDispersion: false,
  logLikelihood: ({ deviance, sum, isBinary }) =>
    (isBinary ? 0 : sum((y, weight, trials) => (weight / trials) * saturated(y, trials))) - deviance / 2,
  looser: ['quasi-binomial'],
  spelling: {
    r: 'binomial',
    rForAmounts: 'quasibinomial',
    glmnet: 'binomial',
    statsmodels: 'Binomial',
    sklearn: 'LogisticRegression',
    spark: { family: 'binomial', links: ['logit', 'probit', 'cloglog'] },
  },
};

/** The log-likelihood of a share at its own mean. One that is no whole number of successes has none. */
function saturated(share: number, trials: number): number {
  if (share === 0 || share === 1) return 0;
  const successes = share * trials;
  const failures = (1 - share) * trials;
  if ([successes, failures].some((count) => Math.abs(count - Math.round(count)) > countRounding)) return NaN;
  const ways = gammaln(trials + 1) - gammaln(Math.round(successes) + 1) - gammaln(Math.round(failures) + 1);
  return ways + successes * Math.log(share) + failures * Math.log1p(-share);
}

export const quasiBinomial: Family = {
  ...binomial,
  name: 'quasi-binomial',
  title: 'Quasi-binomial regression',
  titleUnderOtherLinks: undefined,
  purpose: 'shares, with errors as wide as their spread',
  target: { ...binomial.target, needs: 'shares from 0 to 1', countsEvents: undefined, suits: isShare },
  estimatesDispersion: true,
  logLikelihood: undefined,
  looser: undefined,
  spelling: { ...binomial.spelling, r: 'quasibinomial', spark: undefined },
};
