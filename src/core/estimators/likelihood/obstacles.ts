import type { Obstacle } from '../../base/refusal';
import { capitalized } from '../../base/wording';
import { inSentence } from '../../family/families';
import { printFormula } from '../../formula/edit';
import type { Patch } from '../../model/patch';
import { noJackknife, noLeverage, unsuitableSolver, whyNotNormalEquation } from '../common-obstacles';
import type { Choices, Feature } from '../estimator';

export function whyNotLikelihood(feature: Feature, { likelihood, formula, stored }: Choices): Obstacle | undefined {
  const kind = inSentence(likelihood.family.title);
  const refusal = (reason: string, change: string, patch: Patch): Obstacle => ({
    reason,
    change,
    fixes: [{ title: capitalized(change), patch }],
  });
  const obstacles: Partial<Record<Feature, Obstacle>> = {
    penalty: refusal(`There is no penalty for ${kind}`, 'use no penalty', { penalty: null }),
    absorbing: {
      code: 'not-absorbable',
      reason: `Factors cannot be absorbed under ${kind}`,
      change: 'put them before the bar',
    },
    pooling: { reason: `Levels cannot be pooled under ${kind}`, change: 'cluster the errors by them' },
    'no-intercept': refusal(`In ${kind} the baseline takes the place of the intercept`, 'keep the intercept', {
      formula: stored.formula && printFormula({ ...formula, intercept: true }),
    }),
    'gradient-descent': unsuitableSolver(`${likelihood.family.title} is fitted by Newton's method`),
    leverage: noLeverage,
    jackknife: noJackknife,
    'other-scripts': { reason: `Only the export to R has ${kind}`, change: 'use another kind of model' },
  };
  return obstacles[feature] ?? whyNotNormalEquation(feature);
}
