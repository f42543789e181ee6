import { once } from '../../base/memoize';
import { isRefusal } from '../../base/refusal';
import { listOf, plural } from '../../base/wording';
import { sourcesOf } from '../../design/variable';
import { clusterVariables } from '../../inference/errors/clustered';
import { influenceOf } from '../../inference/errors/meat';
import { inWorkingBasis } from '../../inference/estimable';
import type { Fit } from '../../inference/fit';
import { groupingOf, liesWithin } from '../../linalg/codes';
import { transposeMultiply } from '../../linalg/multiply';
import { addScaled, addSparse, dot, joinSparse, largest, type Sparse, toSparse } from '../../linalg/vector';
import { applyPredictor } from '../new-rows';
import type { Solved } from '../regression/regression';
import { isPerfect } from '../regression/statistics';
import type { Absorption } from './absorption';
import { addFixedEffects, type FixedEffects } from './fixed-effects';

export function absorbedFit(within: Fit, solved: Solved, absorption: Absorption, effects: FixedEffects): Fit {
  const { design, response, checkpoint } = solved;
  const { factors } = absorption;
  const { rank, isExact } = absorption.absorbed.rank(checkpoint);
  // Clustered errors hold none of the noise of a level that lies within one cluster.
  const hidesLevels = once(() =>
    clusterVariables(design).some((way) => factors.some((factor) => liesWithin(factor, groupingOf(way)))),
  );
  return {
    ...within,
    heldOut: undefined,
    isQuickToHoldOut: undefined,
    // A count of parameters that is only a bound makes no test.
    nesting: isExact ? within.nesting : undefined,
    statistics() {
      const statistics = within.statistics();
      const left = dot(response.y, response.y, response.weights);
      const withinRSquared = response.whole && (isPerfect(left, response) ? null : 1 - statistics.deviance / left);
      return { ...statistics, withinRSquared };
    },
    describe() {
      const report = within.describe();
      const how = `${solved.solution.method}, after absorbing by ${factors.length > 1 ? 'conjugate gradients' : 'means'}`;
      const names = listOf(factors.map(({ label, size }) => `${label} (${plural(size, 'level')})`));
      const note = `Absorbed: ${names}, with ${isExact ? '' : 'at most '}${plural(rank, 'degree')} of freedom.`;
      return { ...report, method: report.method.replace(solved.solution.method, how), notes: { design: note } };
    },
    notices: () =>
      within.notices().map((notice) => {
        if (notice.code !== 'not-converged') return notice;
        const message =
          'The solve for the absorbed levels did not converge, so these estimates are not final, and have no errors. Absorb fewer factors, or keep only their best-connected rows.';
        return { code: notice.code, message, sources: sourcesOf(design.roles.absorbed) };
      }),
    predict(table) {
      const rows = applyPredictor(solved, within.estimates, table);
      if (isRefusal(rows)) return rows;
      const undetermined = new Set(addFixedEffects(rows, absorption, effects));
      const whyUndetermined = 'they do not tie these absorbed levels together';
      const means = [response.likelihood.means(rows.predictor)];
      return { ...rows, means, predictors: [rows.predictor], undetermined, whyUndetermined };
    },
    averaging: {
      ...within.averaging,
      ownEffects: effects.byRow,
      variance(gradient, byRow, isMean) {
        if (isMean && hidesLevels()) return NaN;
        return byRow && largest(byRow) > 0
          ? absorbedVariance(solved, gradient, byRow)
          : within.averaging.variance(gradient, byRow, isMean);
      },
    },
  };
}

/**
 * The variance of an estimand that the absorbed levels take part in. They follow the coefficients, which changes its
 * gradient, and they have noise of their own, whose influence is their fit to its derivative by the rows.
 */
function absorbedVariance(solved: Solved, gradient: Sparse, byRow: Float64Array): number {
  const { design, rank, covariance, checkpoint } = solved;
  const { information } = solved.solution;
  if (!information || !design.projection || !covariance?.ofRows) return NaN;
  const { weights } = information.products;
  const beyondOwn = joinSparse(gradient, toSparse(transposeMultiply(design.columns, byRow)), -1);
  const toWorking = inWorkingBasis(rank);
  const isMoved = largest(addSparse(new Float64Array(design.columns.length), beyondOwn)) > 0;
  if (isMoved && Number.isNaN(covariance.variance(toWorking(beyondOwn)))) return NaN;
  const ofLevels = toSparse(transposeMultiply(rank.matrix.columns, byRow, rank.cholesky.kept));
  const working = joinSparse(toWorking(beyondOwn), ofLevels);
  const target = weights ? byRow.map((value, row) => value && value / weights[row]) : byRow;
  const influence = addScaled(influenceOf(rank.matrix, information.cholesky, working), target);
  return covariance.ofRows(addScaled(influence, design.projection.residualOf(target, checkpoint), -1));
}
