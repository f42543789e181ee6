import type { Fix, Obstacle } from '../base/refusal';
import { capitalized } from '../base/wording';
import { autoSolverFix, hc1Fix } from '../design/common-fixes';
import { inSentence } from '../family/families';
import { printFormula } from '../formula/edit';
import type { Patch } from '../model/patch';
import type { Choices, Feature } from './estimator';

export type Obstacles = Partial<Record<Feature, Obstacle>>;

/** For a kind that is not least squares. */
export function whyNotNormalEquation(feature: Feature): Obstacle | undefined {
  return feature === 'normal-equation' ? unsuitableSolver('The normal equation solves least squares only') : undefined;
}

/** An obstacle whose change is one patch. */
export function mendable(reason: string, change: string, patch: Patch): Obstacle {
  return { reason, change, fixes: [{ title: capitalized(change), patch }] };
}

export function unsuitableSolver(reason: string): Obstacle {
  return { code: 'unsuitable-solver', reason, change: 'use the auto solver', fixes: [autoSolverFix] };
}

/** Without a fix, the only way is to stop absorbing. */
export function notAbsorbable(what: string, fix?: Fix): Obstacle {
  const change = `${fix ? 'change that, or ' : ''}put them before the bar`;
  return { code: 'not-absorbable', reason: `Factors cannot be absorbed under ${what}`, change, fixes: fix && [fix] };
}

export const noLeverage: Obstacle = {
  code: 'no-leverage',
  reason: 'HC3 errors need one leverage for each row, which this model does not have',
  change: 'use HC1',
  fixes: [hc1Fix],
};

export const noJackknife: Obstacle = {
  code: 'no-leverage',
  reason: 'The jackknife needs one predictor for each row, which this model does not have',
  change: 'use clustered errors',
};

/** For a kind with a likelihood of its own. */
export function whyNotLikelihood(feature: Feature, { likelihood, formula, stored }: Choices): Obstacle | undefined {
  const kind = inSentence(likelihood.family.title);
  const obstacles: Obstacles = {
    penalty: mendable(`There is no penalty for ${kind}`, 'use no penalty', { penalty: null }),
    absorbing: notAbsorbable(kind),
    pooling: { reason: `Levels cannot be pooled under ${kind}`, change: 'cluster the errors by them' },
    'no-intercept': mendable(`In ${kind} the baseline takes the place of the intercept`, 'keep the intercept', {
      formula: stored.formula && printFormula({ ...formula, intercept: true }),
    }),
    'gradient-descent': unsuitableSolver(`${likelihood.family.title} is fitted by Newton's method`),
    leverage: noLeverage,
    jackknife: noJackknife,
    'other-scripts': { reason: `Only the export to R has ${kind}`, change: 'use another kind of model' },
  };
  return obstacles[feature] ?? whyNotNormalEquation(feature);
}
