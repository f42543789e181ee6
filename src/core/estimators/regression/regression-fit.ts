import { once } from '../../base/memoize';
import type { Notice } from '../../base/notice';
import { linesOf, listOf, plural } from '../../base/wording';
import { sourcesOfColumns } from '../../design/columns/columns';
import { autoSolverFix, defaultLinkFix, removalFix, ridgeFix } from '../../design/common-fixes';
import { firstLines } from '../../design/design';
import { ofCoefficients } from '../../inference/errors/covariance';
import { leverages } from '../../inference/errors/equations';
import { leverageMargin } from '../../inference/errors/robust';
import type { Fit, Residuals } from '../../inference/fit';
import { product } from '../../linalg/vector';
import { partLabel, relationParts } from '../../rank/relation';
import type { Statistics } from '../../report/fit';
import { byLikelihoodRatio, commonFit } from '../common-fit';
import { scoredOf, scoreFolds, unpenalizedPath } from './held-out';
import { predictRows } from './predict';
import type { Regression, Separation, Solution, Solved } from './regression';
import { isLeastSquares, rowWeights } from './response';
import { aicNote, dispersionOf, pearsonResiduals } from './statistics';
import { testRegression } from './term-tests';

/** The parts of a fit that least squares, GLMs and multinomial models have alike. */
export function regressionFit(solved: Solved, statistics: () => Statistics): Fit {
  const { design, rank, response, solution, separation } = solved;
  const { columns, terms, rowSet } = design;
  const common = commonFit({
    ...solved,
    target: { ...response, weights: rowWeights(response) },
    estimates: solution.coefficients,
    basicSolution: solution.particular,
    covariance: solved.covariance && ofCoefficients(solved.covariance, rank),
    converged: solution.converged,
    tied: solution.tied,
    isUnbounded: (column) => !!separation?.unbounded[column],
  });
  return {
    ...common,
    unfinished: solution.converged ? undefined : { advice: adviceFor(solution), isUnbounded: !!solution.escape },
    equations: solved.covariance && !separation ? solved.equations : undefined,
    testTerms: () => testRegression(solved, common.jointTest),
    // Likelihood-ratio tests pass over the rows for each term, and a term of many columns needs a factorisation.
    areTestsSlow:
      (!isLeastSquares(response.likelihood) && rowSet.rowCount * terms.length ** 2 > 1e7) ||
      rank.cholesky.gram.width > 600,
    nesting: () => ({ ...byLikelihoodRatio(solution.deviance, 'the deviance'), dispersion: dispersionOf(solved) }),
    statistics,
    describe() {
      const report = common.describe();
      return {
        ...report,
        method: solution.method + (solution.information && rank.dependent.length > 0 ? ', minimum norm' : ''),
        objective: 'deviance',
        labels: { ...report.labels, aicNote: aicNote(solved, statistics()), residuals: 'Pearson residuals' },
        descent: solution.descent,
      };
    },
    notices: () => (separation ? [separationNotice(solved, separation)] : unfinishedNotices(solved)),
    onRows: once(() => scoredOf(response, solution)),
    heldOut: (split) => scoreFolds(solved, split, unpenalizedPath(solved)),
    isQuickToHoldOut: rowSet.rowCount * columns.length <= 200_000 && columns.length <= 150,
    residuals: () => residualsOf(solved, statistics()),
    predict: (table) => predictRows(solved, table),
  };
}

function adviceFor({ escape, onEdge, descent }: Solution): string {
  if (escape)
    return 'Some of them grow without end, as under separation. Add a ridge penalty, or remove the term that separates the rows';
  return onEdge ? 'Use the default link' : descent ? 'Use the auto solver' : 'Standardise the columns, or raise α';
}

function residualsOf(solved: Solved, { residualSd, deviance }: Statistics): Residuals {
  const { design, response, solution, equations, checkpoint } = solved;
  const isPlain = isLeastSquares(response.likelihood);
  const leverage = equations && !design.projection ? leverages(equations, checkpoint) : undefined;
  // A penalty leaves no count of parameters, so the rank stands for it.
  const counted = { ...solved, parameterCount: solved.parameterCount || solved.rank.rank };
  const spread = isPlain
    ? (residualSd ?? Math.sqrt(deviance / response.observations))
    : Math.sqrt(dispersionOf(counted));
  const pearson = product(pearsonResiduals(response, solution), response.precisions?.map(Math.sqrt));
  const standardized = pearson.map((residual, row) => {
    const free = 1 - (leverage?.[row] ?? 0);
    return free < leverageMargin || spread === 0 ? NaN : residual / (spread * Math.sqrt(free));
  });
  return { plain: isPlain ? solution.rows().scores : pearson, standardized, leverage, areNormal: isPlain };
}

function separationNotice({ design, response }: Regression, { rows, culprits, isComplete }: Separation): Notice {
  const { columns, roles } = design;
  const sources = sourcesOfColumns(columns, culprits);
  const { parts } = relationParts(columns, { indices: culprits, values: culprits.map(() => 1) });
  const names = isComplete || response.layers || parts.length === 0 ? sources : parts.map(partLabel);
  const lines = firstLines(design, rows);
  const where = isComplete
    ? 'every row (complete separation)'
    : `${plural(rows.length, 'row')} (quasi-complete separation; ${linesOf(lines, rows.length)})`;
  const [verb, rest] = response.layers && !isComplete ? ['rule', ' out a class of'] : ['predict', ''];
  const message = `${listOf(names)} ${verb}${names.length === 1 ? 's' : ''}${rest} ${roles.target.atom.label} without error in ${where}. Those estimates grow without end, so their errors and p-values are withheld. Remove the column, merge the levels, or penalise them.`;
  const fixes = [ridgeFix, ...sources.slice(0, 2).map((name) => removalFix(design.model, name))];
  return { code: 'separation', message, sources, count: rows.length, lines, fixes };
}

function unfinishedNotices({ design, response: { likelihood, y }, solution }: Solved): Notice[] {
  const { converged, descent, onEdge } = solution;
  if (converged) return [];
  const notice = { code: 'not-converged' as const, sources: [] };
  if (onEdge) {
    const lines = firstLines(design, onEdge);
    const message = `Under the ${likelihood.link.name} link the fit presses the mean against ${y[onEdge[0]]} on ${linesOf(lines, onEdge.length)}, and can go no further. These estimates are not final, and have no errors. Use another link.`;
    return [{ ...notice, message, count: onEdge.length, lines, fixes: [defaultLinkFix(likelihood)] }];
  }
  const message = descent
    ? `Gradient descent stopped after ${plural(descent.iterations, 'step')}, short of the minimum, so these estimates are not final. Use the auto solver.`
    : 'The solver stopped short of the minimum, so these estimates are not final. Standardise, simplify the model or raise α.';
  return [{ ...notice, message, fixes: descent && [autoSolverFix] }];
}
