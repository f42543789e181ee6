import type { Fix, Obstacle } from '../base/refusal';
import { autoSolverFix, hc1Fix } from '../design/common-fixes';
import type { Feature } from './estimator';

/** For a kind that is not least squares. */
export function whyNotNormalEquation(feature: Feature): Obstacle | undefined {
  return feature === 'normal-equation' ? unsuitableSolver('The normal equation solves least squares only') : undefined;
}

export function unsuitableSolver(reason: string): Obstacle {
  return { code: 'unsuitable-solver', reason, change: 'use the auto solver', fixes: [autoSolverFix] };
}

export function notAbsorbable(what: string, fix: Fix): Obstacle {
  return {
    code: 'not-absorbable',
    reason: `Factors cannot be absorbed under ${what}`,
    change: 'change that, or put them before the bar',
    fixes: [fix],
  };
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
