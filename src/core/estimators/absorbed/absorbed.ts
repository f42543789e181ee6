import { isRefusal } from '../../base/refusal';
import type { CrossedFactor } from '../../design/columns/crossed';
import { autoSolverFix } from '../../design/common-fixes';
import { type Design, layOut } from '../../design/design';
import { type Grouping, groupingOn, indicesWhere, liesWithin } from '../../linalg/codes';
import { sum } from '../../linalg/vector';
import { noLeverage, notAbsorbable, type Obstacles } from '../common-obstacles';
import type { Estimator } from '../estimator';
import { conclude } from '../regression/kind';
import { baseOf, type Regression, type RegressionKind } from '../regression/regression';
import { isLeastSquares } from '../regression/response';
import { absorbedFit } from './absorbed-fit';
import { type Absorption, absorptionOf } from './absorption';
import { absorbedDependencies } from './dependencies';
import { fixedEffects } from './fixed-effects';
import { informativeRows } from './informative-rows';
import { absorbedNotices } from './notices';
import { withinByNewton, withinBySquares } from './within';

/** Fixed effects: the factors after the bar are projected out of any of the `plain` kinds that allows it. */
export function absorbed(plain: RegressionKind[]): Estimator {
  const absorptionIn = ({ projection }: Design): Absorption => projection as Absorption;
  return {
    name: 'absorbed',
    applies: ({ formula }) => !!formula.absorbed,

    whyNot: (feature, choices) => obstacles[feature] ?? baseOf(plain, choices).whyNot(feature, choices),

    design(store, whole, onRows) {
      const informative = informativeRows(whole, store.table);
      const resolved = informative ? onRows(informative) : whole;
      return isRefusal(resolved) ? resolved : layOut(store, resolved, absorptionOf(resolved));
    },

    describeDesign(design, checkpoint) {
      const { factors, rank } = absorptionIn(design).absorbed;
      const { rank: count, isExact, groupCount } = rank(checkpoint);
      const sizes = factors.map(({ label, size }) => ({ name: label, levels: size }));
      return { absorbed: { factors: sizes, rank: count, isExact, groups: groupCount } };
    },

    dependencies: (design, rank, checkpoint, survey) =>
      absorbedDependencies(design, rank, absorptionIn(design), checkpoint, survey),

    designNotices: (design, _, checkpoint) => absorbedNotices(design, absorptionIn(design).absorbed, checkpoint),

    fit(posed) {
      const { design, rank, checkpoint } = posed;
      const base = baseOf(plain, design.model);
      const absorption = absorptionIn(design);
      const regression = base.pose(posed);
      if (isRefusal(regression)) return regression;
      const parameterCount = rank.rank + absorption.absorbed.rank(checkpoint).rank;
      const counts = countsForErrors({ ...regression, parameterCount }, absorption.factors);
      const whole = { ...regression, parameterCount, counts };
      const found = (isLeastSquares(whole.response.likelihood) ? withinBySquares : withinByNewton)(whole, absorption);
      if (isRefusal(found)) return found;
      const converged = found.solution.converged && absorption.absorber().converged;
      const solved = conclude({ ...found, solution: { ...found.solution, converged, optimum: undefined } });
      if (isRefusal(solved)) return solved;
      return absorbedFit(base.assemble(solved), solved, absorption, fixedEffects(whole, solved, absorption));
    },
  };
}

const obstacles: Obstacles = {
  penalty: notAbsorbable('a penalty', { title: 'Use no penalty', patch: { penalty: null } }),
  'normal-equation': notAbsorbable('this solver', autoSolverFix),
  'gradient-descent': notAbsorbable('this solver', autoSolverFix),
  leverage: noLeverage,
  'other-scripts': { reason: 'Only the export to R can absorb factors', change: 'put them before the bar' },
};

/**
 * The counts in the corrections of robust and clustered errors, as in fixest and reghdfe. A singleton is fitted exactly,
 * so it counts in none of them (Correia 2015). Factors within the clusters are one parameter together, and any other
 * has all its levels but one.
 */
function countsForErrors(regression: Regression, factors: CrossedFactor[]): Regression['counts'] {
  const { design, rank, response, parameterCount } = regression;
  const countedRows = withoutSingletons(factors, design.roles.frequency?.values);
  const singletons = design.rowSet.rowCount - (countedRows?.length ?? design.rowSet.rowCount);
  const beside = (clusters: Grouping[]): number[] => {
    const ways = clusters.map((way) => groupingOn(way, countedRows));
    return factors
      .map((factor) => groupingOn(factor, countedRows))
      .map((factor) => (ways.some((way) => liesWithin(factor, way)) ? 0 : factor.size - 1));
  };
  return {
    countedRows,
    observations: response.observations - singletons,
    parameterCount: (clusters) =>
      clusters.length ? rank.rank + 1 + sum(beside(clusters)) : parameterCount - singletons,
  };
}

/** To take one singleton away can make another, so they are taken until none is left. Undefined if there are none. */
function withoutSingletons(factors: CrossedFactor[], frequencies: Float64Array | undefined): Uint32Array | undefined {
  if (!factors.some(({ counts }) => counts.includes(1))) return undefined;
  const left = factors.map(({ counts }) => Float64Array.from(counts));
  const stays = (row: number): boolean => {
    if ((frequencies?.[row] ?? 1) !== 1 || factors.every(({ codes }, at) => left[at][codes[row]] > 1)) return true;
    factors.forEach(({ codes }, at) => left[at][codes[row]]--);
    return false;
  };
  let rows = indicesWhere(factors[0].codes.length, stays);
  for (let before = Infinity; rows.length < before; rows = rows.filter(stays)) before = rows.length;
  return rows;
}
