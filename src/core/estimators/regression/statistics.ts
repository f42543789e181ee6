import type { Design } from '../../design/design';
import type { FittedRows } from '../../family/family';
import { centredSquares, dot, finiteOrNull, largest, product, sum } from '../../linalg/vector';
import { residualOn } from '../../rank/rank';
import type { Statistics } from '../../report/fit';
import { tolerances } from '../../solve/tolerances';
import { informationCriteria, noFigures } from '../common-fit';
import type { Regression, Solution, Solved } from './regression';
import { isLeastSquares, type Response } from './response';

/** Whether least squares left nothing but rounding noise of the target's spread about its mean. */
export function isPerfect(deviance: number, response: Response): boolean {
  return isLeastSquares(response.likelihood) && deviance <= tolerances.perfectFit * totalSquares(response);
}

/** The figures that follow from the likelihood. Each kind adds its own. */
export function likelihoodStatistics(solved: Solved, centered: boolean, nullDeviance: number): Statistics {
  const { design, response, solution, parameterCount } = solved;
  const { observations, likelihood } = response;
  const { family } = likelihood;
  const deviance = isPerfect(solution.deviance, response) ? 0 : solution.deviance;
  const logLikelihood = family.logLikelihood?.(fittedRows(design, response, deviance)) ?? NaN;
  return {
    observations,
    ...noFigures,
    centered,
    dfResidual: finiteOrNull(observations - parameterCount),
    deviance,
    nullDeviance,
    ...informationCriteria(-2 * logLikelihood, parameterCount + Number(!!family.shape), observations),
  };
}

export function fittedRows({ roles }: Design, response: Response, deviance: number): FittedRows {
  const { y, observations, precisions, trials, classes } = response;
  const sumOver: FittedRows['sum'] = (term) => {
    const terms = y.map((value, row) => term(value, precisions?.[row] ?? 1, (trials ?? precisions)?.[row] ?? 1));
    return sum(product(terms, roles.frequency?.values));
  };
  return { deviance, observations, isWeighted: !!precisions, isBinary: !!classes, sum: sumOver };
}

/** What the classical covariance is multiplied by. */
export function dispersionOf(solved: Solved): number {
  return solved.response.likelihood.family.estimatesDispersion ? pearsonDispersion(solved) : 1;
}

/** Pearson's χ² over its degrees of freedom. */
export function pearsonDispersion({ parameterCount, response, solution }: Solved): number {
  const { likelihood, observations, weights } = response;
  const df = observations > parameterCount ? observations - parameterCount : NaN;
  if (isLeastSquares(likelihood)) return solution.deviance / df;
  const residuals = pearsonResiduals(response, solution);
  return dot(residuals, residuals, weights) / df;
}

/** (y − μ) / √V(μ), before any weight. From the scores, which keep their digits where μ is near an end of its range. */
export function pearsonResiduals({ likelihood }: Response, solution: Solution): Float64Array {
  const { scores, predictor } = solution.rows();
  return scores.map((score, row) => {
    const sign = Math.sign(likelihood.link.slope(predictor[row]) || 1);
    return score && (sign * score) / Math.sqrt(likelihood.information(predictor[row], score));
  });
}

/** The target's sum of squares about its mean, before any factor was absorbed. */
export function totalSquares(response: Response): number {
  const { y, weights, blocks, products } = response.whole ?? response;
  const cached = weights ? undefined : products.get(blocks.centred, blocks.centred);
  // The cached one is about a rounded mean, which matters only if the spread is under a millionth of that.
  if (typeof cached === 'number' && blocks.centred.shift ** 2 * y.length < 1e12 * cached) return cached;
  return centredSquares(y, weights);
}

/** A constant can lie in the span without the coding showing it, as with indicators that are columns of the file. */
export function spansConstant({ single: { design, rank } }: Regression): boolean {
  if (rank.constant ?? design.projection) return true;
  return largest(residualOn(rank, new Float64Array(rank.matrix.rowCount).fill(1))) < tolerances.rounding;
}

export function aicNote({ response, parameterCount }: Regression, statistics: Statistics): string | undefined {
  const { logLikelihood, deviance } = statistics;
  const { family } = response.likelihood;
  if (Number.isNaN(parameterCount)) return undefined;
  if (!family.logLikelihood) return 'A quasi family has no likelihood, and so no AIC or BIC.';
  if (logLikelihood === null && deviance > 0)
    return 'Counts that are not whole have no likelihood, and so no AIC or BIC.';
  if (!family.estimatesDispersion) return undefined;
  return `AIC and BIC count the coefficients, as statsmodels does. R also counts ${isLeastSquares(response.likelihood) ? 'σ' : 'the dispersion'}, so its AIC is 2 higher and its BIC log n.`;
}
