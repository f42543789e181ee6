import type { Family, Kernel, Shape } from './family';
import type { Link } from './links';

/** A family under one of its links: what a fit maximises. */
export interface Likelihood extends Required<Kernel> {
  family: Family;
  link: Link;
  title: string;
  ratio?: string;
}

/** `classCount` is for a target that is read as classes. */
export function likelihoodOf(family: Family, option = family.links[0], classCount?: number): Likelihood {
  const { link, ratio } = option;
  const isDefault = option === family.links[0];
  return {
    family,
    link,
    title: isDefault ? family.title : `${family.titleUnderOtherLinks ?? family.title} (${link.name} link)`,
    ratio,
    means: (predictor) => predictor.map((each) => link.mean(each)),
    ...((classCount === undefined ? undefined : option.classKernel?.(classCount)) ??
      option.kernel ??
      generalKernel(family, link)),
  };
}

/** The same likelihood at another value of its family's shape. */
export function withShape({ link }: Likelihood, shape: Shape, value: number): Likelihood {
  const family = shape.at(value);
  const option = family.links.find((each) => each.link === link);
  return likelihoodOf(family, option);
}

/** The ends of the mean's range that a finite predictor can reach, so that a fit may come to rest on one. */
export function reachableEnds({ family, link }: Likelihood): number[] {
  return family.range.filter(
    (end) => Number.isFinite(end) && !family.target.isPerClass && Number.isFinite(link.predictor(end)),
  );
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
