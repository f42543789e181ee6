import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import { formatNumber } from '../../base/wording';
import { identityLink } from '../../family/links';
import { type Estimate, tabulateCoefficients } from '../../inference/coefficients';
import { averageMean } from '../../inference/effects/averages';
import { ofCoefficients } from '../../inference/errors/covariance';
import { leverages } from '../../inference/errors/equations';
import { jointTestOf } from '../../inference/errors/kinds';
import { leverageMargin } from '../../inference/errors/robust';
import type { Fit, Residuals } from '../../inference/fit';
import { chiSquaredTest, likelihoodRatioTest } from '../../inference/wald';
import { product } from '../../linalg/vector';
import type { Coefficient, FitReport, Statistics } from '../../report/fit';
import { scoredOf, scoreFolds, unpenalizedPath } from './held-out';
import { separationNotice, unfinishedNotice } from './notices';
import { predictRows } from './predict';
import type { Solution, Solved } from './regression';
import { isLeastSquares, rowWeights } from './response';
import { aicNote, dispersionOf, pearsonResiduals } from './statistics';
import { testRegression } from './term-tests';

/** The parts of a fit that least squares, GLMs and multinomial models have alike. */
export function regressionFit(solved: Solved, statistics: () => Statistics, checkpoint: Checkpoint): Fit {
  const { design, rank, response, solution, separation } = solved;
  const { likelihood } = response;
  const covariance = solved.covariance && ofCoefficients(solved.covariance, rank);
  const jointTest = jointTestOf(design, covariance);
  const event = response.classes
    ? `${design.roles.target.atom.label} = ${response.classes[1]}`
    : response.trials && 'success';
  return {
    columns: design.columns,
    rank,
    estimates: solution.coefficients,
    basicSolution: solution.particular,
    likelihood,
    weights: rowWeights(response),
    parameterCount: solved.parameterCount,
    chosen: {},
    unfinished: solution.converged ? undefined : { advice: adviceFor(solution), isUnbounded: !!solution.escape },
    settlesUndetermined: false,
    isClassifier: !!response.classes && !!likelihood.family.target.takesTrials,
    event,
    covariance,
    equations: solved.covariance && !separation ? solved.equations : undefined,
    coefficients: () => listCoefficients(solved, checkpoint),
    testTerms: () => testRegression(solved, jointTest, checkpoint),
    // Likelihood-ratio tests pass over the rows for each term, and a term of many columns needs a factorisation.
    areTestsSlow:
      (!isLeastSquares(likelihood) && design.rowSet.rowCount * design.terms.length ** 2 > 1e7) ||
      rank.cholesky.gram.width > 600,
    jointTest,
    lossPerRow: (value) => ({ measure: 'deviance', value }),
    nesting: () => ({
      loss: solution.deviance,
      dispersion: dispersionOf(solved, solution),
      test: likelihoodRatioTest,
      measure: { name: 'the deviance', text: formatNumber(solution.deviance) },
    }),
    statistics,
    describe: () => describeRegression(solved, statistics()),
    notices: () =>
      [separation ? separationNotice(solved, separation) : unfinishedNotice(solved)].filter(
        (notice) => notice !== undefined,
      ),
    predictorInWords: () => likelihood.link.describe(event ?? design.roles.target.atom.label, event !== undefined),
    onRows: once(() => scoredOf(response, solution)),
    heldOut: (split) => scoreFolds(solved, split, unpenalizedPath(solved, checkpoint), checkpoint),
    isQuickToHoldOut:
      solved.single.design.rowSet.rowCount * design.columns.length <= 200_000 && design.columns.length <= 150,
    residuals: () => residualsOf(solved, statistics(), checkpoint),
    predict: (table) => predictRows(solved, table, checkpoint),
    averaging: {
      isLinear: likelihood.link === identityLink,
      averages: (predictor, shares, slopes) => [averageMean(likelihood.link, predictor, shares, slopes)],
      variance: (gradient) => covariance?.variance(gradient) ?? NaN,
      columnsFor: ({ columns }, own) => ({ columns, rank: own }),
    },
  };
}

function listCoefficients(
  { design, rank, response, solution, covariance, separation }: Solved,
  checkpoint: Checkpoint,
): Coefficient[] {
  const rows = rank.coefficientRows();
  const estimateOf = (column: number): Estimate => {
    const estimable = rank.estimable[column] === 1;
    const unbounded = separation?.unbounded[column] ? true : undefined;
    const variance = covariance && estimable && !unbounded ? covariance.variance(rows[column]) : NaN;
    return { value: solution.coefficients[column], variance, estimable, unbounded };
  };
  return tabulateCoefficients(
    design.columns,
    estimateOf,
    { df: covariance?.df, hasRatios: !!response.likelihood.ratio },
    checkpoint,
  );
}

function adviceFor({ escape, onEdge, descent }: Solution): string {
  if (escape)
    return 'Some of them grow without end, as under separation. Add a ridge penalty, or remove the term that separates the rows';
  return onEdge ? 'Use the default link' : descent ? 'Use the auto solver' : 'Standardise the columns, or raise α';
}

function describeRegression(solved: Solved, statistics: Statistics): FitReport {
  const { rank, response, solution } = solved;
  const { title, family, ratio } = response.likelihood;
  const { classes } = response;
  const isSmallSample = jointTestOf(solved.design, solved.covariance) !== chiSquaredTest;
  return {
    title,
    details: classes ? [`${classes[1]} against ${classes[0]}`] : [],
    method: solution.method + (solution.information && rank.dependent.length > 0 ? ', minimum norm' : ''),
    objective: 'deviance',
    converged: solution.converged,
    isLeastSquares: false,
    selects: false,
    labels: {
      coefficientTest: family.estimatesDispersion || isSmallSample ? 't' : 'z',
      termTest: isSmallSample ? 'F' : 'χ²',
      aicNote: aicNote(solved, statistics),
      ratio: ratio && `${ratio} ratio`,
      undetermined: 'undetermined',
      deviance: 'deviance',
      residuals: 'Pearson residuals',
    },
    notes: {},
    classes,
    descent: solution.descent,
  };
}

function residualsOf(solved: Solved, { residualSd, deviance }: Statistics, checkpoint: Checkpoint): Residuals {
  const { design, response, solution, equations } = solved;
  const isPlain = isLeastSquares(response.likelihood);
  const leverage = equations && !design.projection ? leverages(equations, checkpoint) : undefined;
  const spread = isPlain ? (residualSd ?? Math.sqrt(deviance / response.observations)) : Math.sqrt(scaleOf(solved));
  const pearson = product(pearsonResiduals(response, solution), response.precisions?.map(Math.sqrt));
  const standardized = pearson.map((residual, row) => {
    const free = 1 - (leverage?.[row] ?? 0);
    return free < leverageMargin || spread === 0 ? NaN : residual / (spread * Math.sqrt(free));
  });
  return { plain: isPlain ? solution.rows().scores : pearson, standardized, leverage, areNormal: isPlain };
}

/** The dispersion, with the rank for the count of parameters where a penalty leaves none. */
function scaleOf(solved: Solved): number {
  return dispersionOf({ ...solved, parameterCount: solved.parameterCount || solved.rank.rank }, solved.solution);
}
