import type { Checkpoint } from '../base/checkpoint';
import { once } from '../base/memoize';
import { isRefusal, type Refusal } from '../base/refusal';
import type { Design } from '../design/design';
import { soundNotices } from '../estimators/obstacles';
import { fitDesign, type ModelDesign, rankOf } from '../estimators/resolve';
import { errorNotices } from '../findings/notices/error-notices';
import { residualNotices } from '../findings/notices/residual-notices';
import { firstQuestion } from '../findings/questions';
import { classify } from '../inference/classification';
import { errorKindOf } from '../inference/errors/kinds';
import type { Fit } from '../inference/fit';
import { applyPatch } from '../model/patch';
import type { FitReport, Statistics, TermTest } from '../report/fit';
import type { Report } from '../report/report';
import type { CheckedModel } from './check';
import { effectNames } from './effects/settings';

export interface FittedModel extends CheckedModel {
  fit: Fit;
  /** What can be shown at once. It lacks the `terms` of `report` if they take long, and those are computed when first read. */
  firstReport: Report;
}

/** Up to this many rows times coefficients, and this many coefficients, ten more fits take no time that anyone notices. */
const quickCells = 200_000;
const quickColumns = 150;

export function fitChecked(checked: CheckedModel, checkpoint: Checkpoint): FittedModel | Refusal {
  const { design, rank } = checked;
  const fit = firstQuestion(design, checked.report.notices) ?? fitDesign(design, rank, checkpoint);
  if (isRefusal(fit)) return fit;
  const statistics = statisticsOf(fit);
  const coefficients = fit.coefficients();
  const described = describeFit(design, fit);
  const isQuick = design.rowSet.rowCount * fit.columns.length <= quickCells && fit.columns.length <= quickColumns;
  const notices = [
    ...fit.notices(),
    ...errorNotices(design, fit.covariance, fit.columns, coefficients),
    ...residualNotices(design, fit, checkpoint),
  ];
  const untested: Report = {
    ...checked.report,
    model: { ...applyPatch(checked.report.model, fit.chosen), positive: described.classes?.[1] },
    coefficients,
    statistics,
    fit: { ...described, effectNames: effectNames(design), isQuickToHoldOut: fit.isClassifier ? isQuick : undefined },
    notices: [...checked.report.notices, ...soundNotices(design, notices)],
  };
  const terms = once(() => fit.testTerms());
  const report = {
    ...untested,
    get terms(): TermTest[] {
      return terms();
    },
  };
  return { ...checked, fit, report, firstReport: fit.areTestsSlow ? untested : report };
}

export function statisticsOf(fit: Fit): Statistics {
  return { ...fit.statistics(), ...(fit.isClassifier && classify(fit.onRows())) };
}

function describeFit({ model }: Design, fit: Fit): FitReport {
  const described = fit.describe();
  const shared = [
    errorKindOf(model)?.label?.(model) ?? [],
    model.weights === null ? [] : `weighted by ${model.weights}`,
  ];
  return { ...described, details: [...described.details, ...shared.flat()] };
}

export type BareFit = Pick<FittedModel, 'design' | 'rank' | 'fit'>;

/** A fit where no report is wanted. */
export function fitOnly(design: ModelDesign | Refusal, checkpoint: Checkpoint): BareFit | Refusal {
  if (isRefusal(design)) return design;
  const rank = rankOf(design, checkpoint);
  const fit = fitDesign(design, rank, checkpoint);
  return isRefusal(fit) ? fit : { design, rank, fit };
}
