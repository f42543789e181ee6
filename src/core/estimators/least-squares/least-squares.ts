import { once } from '../../base/memoize';
import { slopeColumns } from '../../design/columns/columns';
import { ofCoefficients, type Covariance } from '../../inference/errors/covariance';
import { errorKindOf } from '../../inference/errors/kinds';
import { fTest, waldStatistic } from '../../inference/wald';
import { dot, finiteOrNull, unit } from '../../linalg/vector';
import type { Statistics } from '../../report/fit';
import { regressionKind } from '../regression/kind';
import type { Solved } from '../regression/regression';
import { regressionFit } from '../regression/regression-fit';
import { isLeastSquares } from '../regression/response';
import { likelihoodStatistics, pearsonDispersion, spansConstant, totalSquares } from '../regression/statistics';
import { testRegression } from '../regression/term-tests';
import { perfectFit } from './perfect-fit';

export const leastSquares = regressionKind({
  name: 'least-squares',
  applies: ({ likelihood }) => isLeastSquares(likelihood),
  whyNot: () => undefined,
  assemble(solved, checkpoint) {
    const { design } = solved;
    const statistics = once(() => sumsOfSquares(solved));
    const common = regressionFit(solved, statistics, checkpoint);
    const dfResidual = solved.response.observations - solved.parameterCount;
    const jointTest = fTest(solved.covariance?.df ?? dfResidual);
    return {
      ...common,
      assumesEqualVariance: true,
      // A fold needs only one pass over each term's rows.
      isQuickToHoldOut: design.rowSet.rowCount * design.terms.length <= 400_000 && design.columns.length <= 400,
      jointTest,
      lossPerRow: (deviance) => ({ measure: 'RMSE', value: Math.sqrt(deviance) }),
      testTerms: () => testRegression(solved, jointTest, checkpoint),
      nesting: () => ({
        loss: solved.solution.deviance,
        dispersion: pearsonDispersion(solved, solved.solution),
        test: fTest(dfResidual),
        measure: { name: 'R²', text: statistics().rSquared?.toFixed(3) ?? '–' },
      }),
      describe() {
        const report = common.describe();
        return {
          ...report,
          objective: solved.response.weights ? 'Σ w(y − Xθ)²' : '‖y − Xθ‖²',
          isLeastSquares: true,
          labels: { ...report.labels, termTest: 'F', deviance: 'residual sum of squares', residuals: 'Residuals' },
        };
      },
      notices: () => [perfectFit(solved, checkpoint) ?? [], common.notices()].flat(),
    };
  },
});

function sumsOfSquares(solved: Solved): Statistics {
  const { design, response, parameterCount, covariance } = solved;
  const centered = spansConstant(solved);
  const total = centered ? totalSquares(response) : dot(response.y, response.y, response.weights);
  const statistics = likelihoodStatistics(solved, centered, total);
  const { deviance, observations } = statistics;
  const dfResidual = observations > parameterCount ? observations - parameterCount : NaN;
  const dfModel = parameterCount - Number(centered);
  const unexplained = deviance / total;
  const explained = (inflation: number): number | null =>
    finiteOrNull(dfModel === 0 ? 0 * inflation * unexplained : 1 - inflation * unexplained);
  const classical = Math.max(0, total - deviance) / (deviance / dfResidual);
  const chiSquared =
    covariance && errorKindOf(design.model)?.isRobust ? waldOfSlopes(solved, covariance, dfModel) : classical;
  return {
    ...statistics,
    rSquared: explained(1),
    adjustedRSquared: explained((observations - Number(centered)) / dfResidual),
    residualSd: finiteOrNull(Math.sqrt(deviance / dfResidual)),
    fStatistic: finiteOrNull(chiSquared / dfModel),
  };
}

/** NaN unless the listed slopes are all that the model has beside a constant. */
function waldOfSlopes({ design, rank, solution }: Solved, covariance: Covariance, dfModel: number): number {
  const slopes = slopeColumns(design.columns);
  return slopes.length === dfModel && rank.dependent.length === 0
    ? waldStatistic(ofCoefficients(covariance, rank), slopes.map(unit), solution.coefficients)
    : NaN;
}
