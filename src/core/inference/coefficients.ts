import type { Checkpoint } from '../base/checkpoint';
import { isRefusal, type Refusal } from '../base/refusal';
import { buildDesign } from '../design/design';
import { isFactor } from '../design/variable';
import { criticalValue, fTail } from '../linalg/distributions';
import { dot } from '../linalg/vector';
import { decideRank, parameterCount } from '../rank/rank';
import type { Coefficient, TermTest } from '../report/fit';
import { inLayers, type Regression, singleLayer } from '../solve/regression';
import { fitModel, type Solution } from '../solve/solution';
import { leastSquares } from '../solve/submodel';
import { classicalCovariance, type Covariance } from './errors/covariance';
import { sandwichCovariance } from './errors/sandwich';
import type { Separation } from './separation';
import { dispersionOf, finiteOrNull, isPerfect } from './statistics';
import { testTerms } from './term-tests';

/** None for a penalised or unfinished fit, and none where nothing is left to estimate errors from. */
export function chooseCovariance(
  regression: Regression,
  solution: Solution,
  checkpoint: Checkpoint,
): Covariance | Refusal | undefined {
  const { design, rank, response } = regression;
  const { information } = solution;
  const df = response.observations - parameterCount(rank);
  const { estimatesDispersion } = response.likelihood.family;
  const isRobust = design.model.errors !== 'classical';
  if (
    !information ||
    (solution.descent && !solution.converged) ||
    isPerfect(solution.deviance, response) ||
    (df <= 0 && (estimatesDispersion || isRobust))
  )
    return undefined;
  if (isRobust) return sandwichCovariance(regression, solution, information, checkpoint);
  const dispersion = dispersionOf(regression, solution);
  return {
    ...classicalCovariance(information.cholesky, dispersion, estimatesDispersion ? df : Infinity),
    ofRows: (influence) => dispersion * dot(influence, influence, information.products.weights),
  };
}

export function listCoefficients(
  { design, rank, response, alpha }: Regression,
  solution: Solution,
  covariance: Covariance | undefined,
  separation: Separation | undefined,
  checkpoint: Checkpoint,
): Coefficient[] {
  const rows = rank.coefficientRows();
  const critical = covariance ? criticalValue(covariance.df) : NaN;
  const interchangeable = new Set(solution.interchangeable);
  return design.columns.map(({ name, class: own }, column) => {
    if (column % 256 === 0) checkpoint('Standard errors', column / rows.length);
    const estimate = solution.coefficients[column] + 0;
    const estimable = alpha > 0 ? !interchangeable.has(column) : rank.estimable[column] === 1;
    const unbounded = separation?.unbounded[column] ? true : undefined;
    const isKnown = estimable && !unbounded;
    const variance = covariance && isKnown ? covariance.variance(rows[column]) : NaN;
    const stdError = variance > 0 ? Math.sqrt(variance) : NaN;
    const statistic = estimate / stdError;
    const low = estimate - critical * stdError;
    const high = estimate + critical * stdError;
    const coefficient: Coefficient = {
      name,
      class: own,
      estimate,
      estimable,
      stdError: finiteOrNull(stdError),
      statistic: finiteOrNull(statistic),
      pValue: covariance && variance > 0 ? fTail(statistic ** 2, 1, covariance.df) : null,
      low: finiteOrNull(low),
      high: finiteOrNull(high),
      unbounded,
    };
    return response.likelihood.ratio ? withRatios(coefficient, isKnown ? estimate : NaN, low, high) : coefficient;
  });
}

function withRatios(coefficient: Coefficient, estimate: number, low: number, high: number): Coefficient {
  const [ratio, ratioLow, ratioHigh] = [estimate, low, high].map(Math.exp).map(finiteOrNull);
  return { ...coefficient, ratio, ratioLow, ratioHigh };
}

/** With every level kept, terms are tested under treatment coding, which has the same span and a finite VIF. */
export function listTerms(
  regression: Regression,
  solution: Solution,
  covariance: Covariance | undefined,
  checkpoint: Checkpoint,
): TermTest[] {
  const { design, rank } = singleLayer(regression);
  const recoded =
    design.model.coding === 'one-hot' &&
    rank.dependent.length > 0 &&
    design.roles.predictors.some(isFactor) &&
    design.model.omit.length === 0 &&
    !design.absorption &&
    buildDesign(design.store, { ...design.model.stored, coding: 'treatment', solver: 'auto' });
  if (!recoded || isRefusal(recoded) || recoded.rowSet !== design.rowSet)
    return testTerms(regression, solution, covariance, checkpoint);
  const twin = inLayers({ ...regression, design: recoded, rank: decideRank(recoded, checkpoint) }, checkpoint);
  if (isRefusal(twin)) return testTerms(regression, solution, covariance, checkpoint);
  if (!covariance) return testTerms(twin, { ...solution, information: undefined }, undefined, checkpoint);
  // Classical tests of least squares need no residuals, so the cached cross products are enough for them.
  const isClassical = regression.response.likelihood.isLeastSquares && design.model.errors === 'classical';
  const quick = isClassical && leastSquares(twin.rank, regression.response, checkpoint);
  const refit = quick
    ? {
        ...solution,
        coefficients: quick.coefficients,
        information: { cholesky: quick.cholesky, products: regression.response.products },
      }
    : fitModel(twin, checkpoint);
  const twinCovariance = isRefusal(refit) ? refit : chooseCovariance(twin, refit, checkpoint);
  return isRefusal(refit) || isRefusal(twinCovariance)
    ? testTerms(regression, solution, covariance, checkpoint)
    : testTerms(twin, refit, twinCovariance, checkpoint);
}
