import type { Checkpoint } from '../base/checkpoint';
import { once } from '../base/memoize';
import { isRefusal, type Refusal } from '../base/refusal';
import type { ResolvedModel } from '../design/resolve';
import { errorNotices } from '../findings/notices/error-notices';
import { fitNotices } from '../findings/notices/fit-notices';
import { isClassifier } from '../inference/classification';
import { chooseCovariance, listCoefficients, listTerms } from '../inference/coefficients';
import type { Covariance } from '../inference/errors/covariance';
import { findSeparation } from '../inference/separation';
import { aicNote, finiteOrNull, summarize } from '../inference/statistics';
import { slopeColumns, waldStatistic } from '../inference/term-tests';
import { objectiveOf, penaltyTitle } from '../model/options';
import type { FitReport, Statistics, TermTest } from '../report/fit';
import type { Report } from '../report/report';
import type { Regression } from '../solve/regression';
import type { CheckedModel } from './check';
import { isQuickToHoldOut } from './classifier';
import { type Estimation, solve } from './solve';

export interface FittedModel extends CheckedModel, Estimation {
  covariance?: Covariance;
  /** What can be shown at once. It lacks the `terms` of `report` if they take long, and those are computed when first read. */
  firstReport: Report;
}

export function fitChecked(checked: CheckedModel, checkpoint: Checkpoint): FittedModel | Refusal {
  const estimation = solve(checked.design, checked.rank, checkpoint);
  if (isRefusal(estimation)) return estimation;
  const { regression, solution } = estimation;
  const separation = findSeparation(regression, solution, checkpoint);
  const covariance = solution.converged || separation ? chooseCovariance(regression, solution, checkpoint) : undefined;
  if (isRefusal(covariance)) return covariance;
  const statistics = summarize(regression, solution, checkpoint);
  const { model } = checked.report;
  if (covariance && statistics.fStatistic !== null && checked.design.model.errors !== 'classical') {
    const slopes = slopeColumns(regression);
    const isTestable =
      !checked.design.absorption &&
      slopes.length === checked.rank.rank - Number(statistics.centered) &&
      checked.rank.dependent.length === 0;
    statistics.fStatistic = isTestable
      ? finiteOrNull(waldStatistic(regression, solution, checkpoint)(covariance, slopes) / slopes.length)
      : null;
  }
  const separated = new Set(separation?.growing.map((column) => regression.design.columns[column].piece.term));
  const terms = once(() =>
    listTerms(regression, solution, separation?.unbounded.every(Boolean) ? undefined : covariance, checkpoint).map(
      (term, index) => (separated.has(index) ? { ...term, statistic: null, pValue: null } : term),
    ),
  );
  const coefficients = listCoefficients(regression, solution, covariance, separation, checkpoint);
  const untested: Report = {
    ...checked.report,
    model: {
      ...model,
      positive: regression.response.classes?.[1],
      penalty: estimation.search ? { ...model.penalty, alpha: regression.alpha } : model.penalty,
    },
    coefficients,
    statistics,
    fit: describeFit(estimation, statistics),
    notices: [
      ...checked.report.notices,
      ...fitNotices(regression, solution, separation, checkpoint),
      ...errorNotices(regression, solution, covariance, coefficients),
    ],
  };
  const report = {
    ...untested,
    get terms(): TermTest[] {
      return terms();
    },
  };
  return { ...checked, ...estimation, covariance, report, firstReport: areTestsSlow(regression) ? untested : report };
}

/** Likelihood-ratio tests pass over the rows for each term, and a term of many columns needs a factorisation. */
function areTestsSlow({ design: { terms, rowSet }, rank, response }: Regression): boolean {
  const passes = response.likelihood.isLeastSquares ? 0 : rowSet.rowCount * terms.length ** 2;
  return passes > 1e7 || rank.cholesky.gram.width > 600;
}

const pathsShown = 60;

function describeFit(
  { regression, solution: { converged, descent, isFromMoments }, search }: Estimation,
  statistics: Statistics,
): FitReport {
  const { design, rank, response, alpha } = regression;
  const { model } = design;
  const { family, ratio, isLeastSquares } = model.likelihood;
  const squares = response.weights ? 'Σ w(y − Xθ)²' : '‖y − Xθ‖²';
  const direct = isFromMoments ? 'Cholesky' : 'Cholesky, refined on the rows';
  let method = model.solver !== 'newton' ? model.solver.replace('-', ' ') : isLeastSquares ? direct : "Newton's method";
  if (design.absorption)
    method += `, after absorbing by ${design.absorption.absorbed.factors.length > 1 ? 'conjugate gradients' : 'means'}`;
  if (alpha === 0 && rank.dependent.length > 0) method += ', minimum norm';
  const crossValidation = search && {
    ...search,
    path: slopeColumns(regression)
      .slice(0, pathsShown)
      .map((column) => ({
        name: design.columns[column].name,
        estimates: search.path.map((coefficients) => coefficients[column]),
      })),
  };
  return {
    title: modelTitle(model),
    method,
    objective: objectiveOf(isLeastSquares ? squares : 'deviance', model.penalty),
    converged,
    isLeastSquares,
    selects: model.solver === 'coordinate-descent',
    isQuickToHoldOut: isClassifier(response) ? isQuickToHoldOut(regression) : undefined,
    labels: {
      coefficientTest: family.estimatesDispersion ? 't' : 'z',
      termTest: isLeastSquares ? 'F' : 'χ²',
      aicNote: aicNote(model, statistics),
      ratio: ratio && `${ratio} ratio`,
    },
    classes: response.classes,
    allClasses: response.layers,
    referenceClass: response.layers?.[model.referenceClass ?? -1],
    descent,
    crossValidation,
  };
}

/** What kind of model this is, in a few words. */
export function modelTitle({ likelihood, penalty: { kind } }: ResolvedModel): string {
  const { title } = likelihood;
  if (kind === 'none') return title;
  return likelihood.isLeastSquares ? penaltyTitle(kind) : `${title} with ${penaltyTitle(kind).toLowerCase()}`;
}
