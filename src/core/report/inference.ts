import { buildDesign } from '../design/design';
import { classicalCovariance, sandwichCovariance, type Covariance } from '../fit/covariance';
import { fitModel, type Fit, type Problem } from '../fit/fit';
import type { Separation } from '../fit/separation';
import { finiteOrNull, isPerfect } from '../fit/statistics';
import { leastSquares } from '../fit/submodel';
import { testTerms, type TermTest } from '../fit/term-tests';
import { criticalValue, fTail } from '../linalg/distributions';
import type { Checkpoint } from '../model/checkpoint';
import { isRefusal, type Refusal } from '../model/notice';
import { coefficientRows, decideRank } from '../rank/rank';
import type { Coefficient } from './report';

/** None for a penalised or unfinished fit, and none where nothing is left to estimate errors from. */
export function chooseCovariance(problem: Problem, fit: Fit, checkpoint: Checkpoint): Covariance | Refusal | undefined {
  const { design, rank, target } = problem;
  const { information } = fit;
  const df = target.observations - rank.rank;
  const isGaussian = target.family.name === 'gaussian';
  const isRobust = (design.model.se ?? 'classical') !== 'classical';
  if (
    !information ||
    (fit.descent && !fit.converged) ||
    isPerfect(fit.deviance, target) ||
    (df <= 0 && (isGaussian || isRobust))
  )
    return undefined;
  if (isRobust) return sandwichCovariance(problem, fit, information, checkpoint);
  return isGaussian
    ? classicalCovariance(information.factor, fit.deviance / df, df)
    : classicalCovariance(information.factor, 1, Infinity);
}

export function listCoefficients(
  { design, rank, target, alpha }: Problem,
  fit: Fit,
  covariance: Covariance | undefined,
  separation: Separation | undefined,
  checkpoint: Checkpoint,
): Coefficient[] {
  const rows = coefficientRows(rank);
  const critical = covariance ? criticalValue(covariance.df) : NaN;
  const interchangeable = new Set(fit.interchangeable);
  return design.columns.map(({ name }, column) => {
    if (column % 256 === 0) checkpoint('Standard errors', column / rows.length);
    const estimate = fit.coefficients[column] + 0;
    const estimable = alpha > 0 ? !interchangeable.has(column) : rank.estimable[column] === 1;
    const unbounded = separation?.unbounded[column] ? true : undefined;
    const ratio =
      target.family.name === 'gaussian' ? undefined : estimable && !unbounded ? finiteOrNull(Math.exp(estimate)) : null;
    const stdError = covariance && estimable && !unbounded ? Math.sqrt(covariance.variance(rows[column])) : NaN;
    if (!covariance || !(stdError > 0))
      return {
        name,
        estimate,
        estimable,
        stdError: null,
        statistic: null,
        pValue: null,
        low: null,
        high: null,
        ratio,
        unbounded,
      };
    const statistic = estimate / stdError;
    const pValue = fTail(statistic ** 2, 1, covariance.df);
    return {
      name,
      estimate,
      estimable,
      stdError,
      statistic,
      pValue,
      low: estimate - critical * stdError,
      high: estimate + critical * stdError,
      ratio,
    };
  });
}

/** With every level kept, terms are tested under treatment coding, which has the same span and a finite VIF. */
export function listTerms(
  problem: Problem,
  fit: Fit,
  covariance: Covariance | undefined,
  checkpoint: Checkpoint,
): TermTest[] {
  const { design, rank } = problem;
  const recoded =
    design.coding === 'one-hot' &&
    rank.dependent.length > 0 &&
    !design.model.omit?.length &&
    buildDesign(design.study, { ...design.model, coding: 'treatment', solver: 'auto' });
  if (!recoded || isRefusal(recoded) || recoded.frame !== design.frame)
    return testTerms(problem, fit, covariance, checkpoint);
  const twin = { ...problem, design: recoded, rank: decideRank(recoded, checkpoint) };
  if (!covariance) return testTerms(twin, { ...fit, information: undefined }, undefined, checkpoint);
  // Classical tests of least squares need no residuals, so the cached cross products are enough for them.
  const isClassical = problem.target.family.name === 'gaussian' && (design.model.se ?? 'classical') === 'classical';
  const quick = isClassical && leastSquares(twin.rank, problem.target, checkpoint);
  const refit = quick
    ? {
        ...fit,
        coefficients: quick.coefficients,
        information: { factor: quick.factor, products: problem.target.products },
      }
    : fitModel(twin, checkpoint);
  const twinCovariance = isRefusal(refit) ? refit : chooseCovariance(twin, refit, checkpoint);
  return isRefusal(refit) || isRefusal(twinCovariance)
    ? testTerms(problem, fit, covariance, checkpoint)
    : testTerms(twin, refit, twinCovariance, checkpoint);
}
