import type { Likelihood } from '../../family/likelihood';

export function rFamily({ family, link }: Likelihood): string {
  return `${family.spelling.r}(link = "${link.name}")`;
}

/** glmnet has quicker code for the families that it knows by name, under their default links. */
export function glmnetFamily(likelihood: Likelihood): string {
  const { spelling, links } = likelihood.family;
  return spelling.glmnet && likelihood.link === links[0].link ? `"${spelling.glmnet}"` : rFamily(likelihood);
}

/** The function that fits a model without a penalty, and the argument that tells it the family. */
export function rFitter(likelihood: Likelihood): { name: string; family?: string } {
  return likelihood.isLeastSquares ? { name: 'lm' } : { name: 'glm', family: `family = ${rFamily(likelihood)}` };
}
