import type { Family, Kernel } from './family';
import type { Link } from './links';

/** A family under one of its links: what a fit maximises. */
export interface Likelihood extends Kernel {
  family: Family;
  link: Link;
  ratio?: string;
  isLeastSquares: boolean;
}

export function likelihoodOf(family: Family, { link, ratio, isLeastSquares, kernel } = family.links[0]): Likelihood {
  return { family, link, ratio, isLeastSquares: !!isLeastSquares, ...(kernel ?? generalKernel(family, link)) };
}

/** A mean outside the family's range gives a deviance of NaN, from which a solver steps back. */
function generalKernel(family: Family, link: Link): Kernel {
  const [low, high] = family.range;
  return {
    measure(y, predictor, weights, scores) {
      let total = 0;
      for (let i = 0; i < y.length; i++) {
        const mean = link.mean(predictor[i]);
        if (!(mean > low && mean < high)) return NaN;
        scores[i] = ((y[i] - mean) * link.slope(predictor[i])) / family.variance(mean);
        total += (weights ? weights[i] : 1) * family.deviance(y[i], mean);
      }
      return total;
    },
    information: (predictor) => link.slope(predictor) ** 2 / family.variance(link.mean(predictor)),
  };
}
