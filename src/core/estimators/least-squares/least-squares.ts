import { once } from '../../base/memoize';
import type { Notice } from '../../base/notice';
import { listOf } from '../../base/wording';
import { slopeColumns, sourcesOfColumns } from '../../design/columns/columns';
import { removalFix, ridgeFix } from '../../design/common-fixes';
import { sourcesOf } from '../../design/variable';
import { type Covariance, ofCoefficients } from '../../inference/errors/covariance';
import { errorKindOf } from '../../inference/errors/kinds';
import { fTest, waldStatistic } from '../../inference/wald';
import { dot, finiteOrNull, largest, minus, toSparse, unit } from '../../linalg/vector';
import type { Statistics } from '../../report/fit';
import { regressionKind } from '../regression/kind';
import type { Solved } from '../regression/regression';
import { regressionFit } from '../regression/regression-fit';
import { isLeastSquares } from '../regression/response';
import { fitByMoments } from '../regression/smooth';
import {
  isPerfect,
  likelihoodStatistics,
  pearsonDispersion,
  spansConstant,
  totalSquares,
} from '../regression/statistics';
import { testRegression } from '../regression/term-tests';

export const leastSquares = regressionKind({
  name: 'least-squares',
  applies: ({ likelihood }) => isLeastSquares(likelihood),
  whyNot: () => undefined,
  assemble(solved) {
    const { design } = solved;
    const statistics = once(() => sumsOfSquares(solved));
    const common = regressionFit(solved, statistics);
    const dfResidual = solved.response.observations - solved.parameterCount;
    const jointTest = fTest(solved.covariance?.df ?? dfResidual);
    return {
      ...common,
      assumesEqualVariance: true,
      // A fold needs only one pass over each term's rows.
      isQuickToHoldOut: design.rowSet.rowCount * design.terms.length <= 400_000 && design.columns.length <= 400,
      jointTest,
      testTerms: () => testRegression(solved, jointTest),
      nesting: () => ({
        loss: solved.solution.deviance,
        dispersion: pearsonDispersion(solved),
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
      notices: () => [perfectFit(solved) ?? [], common.notices()].flat(),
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

/** A column that moves the fit by less than this share of the target's spread takes no part in it. */
const leastPart = 1e-7;

function perfectFit({ design, rank, response, solution, parameterCount, checkpoint }: Solved): Notice | undefined {
  const { deviance, particular: coefficients } =
    !solution.information || solution.descent ? fitByMoments(rank, response, checkpoint) : solution;
  if (!isPerfect(deviance, response)) return undefined;
  const { label } = design.roles.target.atom;
  if ((parameterCount || rank.rank) >= design.rowSet.rowCount) {
    // A penalised fit reproduces nothing, however many columns it has.
    if (!solution.information) return undefined;
    const message = `The design has as many independent columns as rows, so least squares would reproduce any target, and nothing is left to estimate errors from. Use fewer terms or a penalty.`;
    return { code: 'perfect-fit', message, sources: [], fixes: [ridgeFix] };
  }
  const { y } = response.whole ?? response;
  const spread = largest(minus(y, y[0]));
  const leaks = toSparse(coefficients).indices.filter((index) => {
    const { values } = design.columns[index].block;
    return Math.abs(coefficients[index]) * (values ? largest(values) : 1) > leastPart * spread;
  });
  const own = spread > 0 ? sourcesOfColumns(design.columns, leaks) : [];
  const sources = spread > 0 ? [...own, ...sourcesOf(design.roles.absorbed)] : [];
  const message = sources.length
    ? `${label} is reproduced exactly by ${listOf(sources)}, so the target leaks into the predictors and tests mean nothing. Remove what would not be known beforehand.`
    : `${label} has the same value in every row used, so there is nothing to explain. Choose another target.`;
  return {
    code: 'perfect-fit',
    message,
    sources,
    fixes: own.slice(0, 3).map((name) => removalFix(design.model, name)),
  };
}
