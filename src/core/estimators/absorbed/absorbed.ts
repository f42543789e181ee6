import { isRefusal, type Obstacle } from '../../base/refusal';
import { autoSolverFix } from '../../design/common-fixes';
import { type Design, layOut } from '../../design/design';
import { noLeverage, notAbsorbable } from '../common-obstacles';
import type { Estimator, Feature } from '../estimator';
import { conclude } from '../regression/conclude';
import { baseOf, type RegressionKind } from '../regression/regression';
import { absorbedFit } from './absorbed-fit';
import { type Absorption, absorptionOf } from './absorption';
import { absorbedDependencies } from './dependencies';
import { fixedEffects } from './fixed-effects';
import { informativeRows } from './informative-rows';
import { absorbedNotices } from './notices';
import { countsForErrors } from './singletons';
import { solveWithin } from './within';

/** Fixed effects: the factors after the bar are projected out of any of the `plain` kinds that allows it. */
export function absorbed(plain: RegressionKind[]): Estimator {
  const absorptionIn = ({ projection }: Design): Absorption => projection as Absorption;
  return {
    name: 'absorbed',
    applies: ({ formula }) => !!formula.absorbed,

    whyNot: (feature, choices) => obstacles[feature] ?? baseOf(plain, choices).whyNot(feature, choices),

    design(store, whole, onRows) {
      const informative = informativeRows(whole.frame, whole.model, store.table.rowCount);
      const resolved = informative ? onRows(informative) : whole;
      return isRefusal(resolved) ? resolved : layOut(store, resolved, absorptionOf(resolved));
    },

    describeDesign(design, checkpoint) {
      const { factors, rank } = absorptionIn(design).absorbed;
      const { rank: count, isExact, groupCount } = rank(checkpoint);
      return {
        absorbed: {
          factors: factors.map(({ label, size }) => ({ name: label, levels: size })),
          rank: count,
          isExact,
          groups: groupCount,
        },
      };
    },

    dependencies: (design, rank, checkpoint, survey) =>
      absorbedDependencies(design, rank, absorptionIn(design), checkpoint, survey),

    designNotices: (design, _, checkpoint) => absorbedNotices(design, absorptionIn(design).absorbed, checkpoint),

    fit(design, rank, checkpoint) {
      const base = baseOf(plain, design.model);
      const absorption = absorptionIn(design);
      const posed = base.pose(design, rank, checkpoint);
      if (isRefusal(posed)) return posed;
      const parameterCount = rank.rank + absorption.absorbed.rank(checkpoint).rank;
      const whole = { ...posed, parameterCount, counts: countsForErrors(posed, absorption.factors, parameterCount) };
      const found = solveWithin(whole, absorption, checkpoint);
      if (isRefusal(found)) return found;
      const converged = found.solution.converged && absorption.absorber().converged;
      const solved = conclude(found.regression, { ...found.solution, converged, optimum: undefined }, checkpoint);
      if (isRefusal(solved)) return solved;
      return absorbedFit(
        base.assemble(solved, checkpoint),
        solved,
        absorption,
        fixedEffects(whole, solved, absorption, checkpoint),
        checkpoint,
      );
    },
  };
}

const obstacles: Partial<Record<Feature, Obstacle>> = {
  penalty: notAbsorbable('a penalty', { title: 'Use no penalty', patch: { penalty: null } }),
  'normal-equation': notAbsorbable('this solver', autoSolverFix),
  'gradient-descent': notAbsorbable('this solver', autoSolverFix),
  leverage: noLeverage,
  'other-scripts': { reason: 'Only the export to R can absorb factors', change: 'put them before the bar' },
};
