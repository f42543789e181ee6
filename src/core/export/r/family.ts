import type { Likelihood } from '../../family/likelihood';
import { argumentsOf } from '../literal';
import type { FitPlan } from '../plan/fit-plan';

export function rFamily({ family: { spelling, shape }, link }: Likelihood, name = spelling.r): string {
  return `${name}(${argumentsOf(shape && shape.value < Infinity && `theta = ${shape.value}`, `link = "${link.name}"`)})`;
}

/** glmnet's name for a family. Under other links, and for the families that it has no name for, it stops early. */
export function glmnetFamily({ family: { spelling, links }, link }: Likelihood): string | undefined {
  return link === links[0].link ? spelling.glmnet : undefined;
}

/** The function that fits a model without a penalty, and the argument that tells it the family. */
export function rFitter({ likelihood, isLeastSquares, isFractional, errors }: FitPlan): {
  name: string;
  family?: string;
} {
  const { rFitter: name, rForAmounts } = likelihood.family.spelling;
  if (isLeastSquares) return { name: 'lm' };
  if (name) return { name, family: `link = "${likelihood.link.name}"` };
  // Robust errors do not depend on the dispersion, which is all that sets the two families apart.
  const isQuasi = isFractional && errors?.isRobust !== false;
  return { name: 'glm', family: `family = ${rFamily(likelihood, isQuasi ? rForAmounts : undefined)}` };
}
