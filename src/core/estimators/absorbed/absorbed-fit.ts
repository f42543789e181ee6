import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import { isRefusal } from '../../base/refusal';
import { listOf, plural } from '../../base/wording';
import { sourcesOf } from '../../design/variable';
import { clusterVariables } from '../../inference/errors/clustered';
import type { Fit } from '../../inference/fit';
import { groupingOf, liesWithin } from '../../linalg/codes';
import { dot, largest } from '../../linalg/vector';
import { predictRows } from '../regression/predict';
import type { Solved } from '../regression/regression';
import { isPerfect } from '../regression/statistics';
import type { Absorption } from './absorption';
import { absorbedVariance } from './average-variance';
import { effectsOnNewRows, type FixedEffects } from './fixed-effects';

export function absorbedFit(
  within: Fit,
  solved: Solved,
  absorption: Absorption,
  effects: FixedEffects,
  checkpoint: Checkpoint,
): Fit {
  const { design, response } = solved;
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
      return {
        ...statistics,
        withinRSquared: response.whole && (isPerfect(left, response) ? null : 1 - statistics.deviance / left),
      };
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
      const rows = predictRows(solved, table, checkpoint, (applied) => effectsOnNewRows(absorption, effects, applied));
      return isRefusal(rows) ? rows : { ...rows, whyUndetermined: 'they do not tie these absorbed levels together' };
    },
    averaging: {
      ...within.averaging,
      ownEffects: effects.byRow,
      variance(gradient, byRow, isMean) {
        if (isMean && hidesLevels()) return NaN;
        return byRow && largest(byRow) > 0
          ? absorbedVariance(solved, gradient, byRow, checkpoint)
          : within.averaging.variance(gradient, byRow, isMean);
      },
    },
  };
}
