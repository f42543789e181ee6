import type { Checkpoint } from '../base/checkpoint';
import { once } from '../base/memoize';
import { isRefusal, type Refusal } from '../base/refusal';
import type { Design } from '../design/design';
import { hasSamplingWeights } from '../design/resolve';
import { soundNotices } from '../estimators/obstacles';
import { fitDesign } from '../estimators/resolve';
import { errorNotices } from '../findings/notices/error-notices';
import { residualNotices } from '../findings/notices/residual-notices';
import { firstQuestion } from '../findings/questions';
import { classify } from '../inference/classification';
import { errorKindOf } from '../inference/errors/kinds';
import type { Fit } from '../inference/fit';
import { importanceOf } from '../inference/importance/importance';
import { applyPatch } from '../model/patch';
import type { Coefficient, FitReport, Share, Statistics, TermTest } from '../report/fit';
import type { Report } from '../report/report';
import type { BareFit } from './bare-fit';
import type { CheckedModel } from './check';
import { effectNames } from './effects/settings';
import { type HeldOutFold, heldOutFolds } from './held-out';

export interface FittedModel extends CheckedModel {
  fit: Fit;
  /** What can be shown at once. It lacks the `terms` of `report` if they take long, and those are computed when first read. */
  firstReport: Report;
  /** One for each of the fit's columns, hidden or not. */
  coefficients: Coefficient[];
  heldOutFolds: () => HeldOutFold[] | Refusal;
  importance: () => Share[] | undefined;
}

/** Where more rows are predicted without error, shares would only tell where the solver stopped. */
const mostSeparated = 0.01;

/** Whether a held-out score takes no time that anyone notices. A kind with no way of its own needs ten more fits. */
export function isQuickToHoldOut({ design, fit }: BareFit): boolean {
  const width = fit.columns.length;
  return (
    !!design.model.filter.heldOut ||
    (fit.isQuickToHoldOut ?? (design.rowSet.rowCount * width <= 40_000 && width <= 150))
  );
}

export function fitChecked(checked: CheckedModel, checkpoint: Checkpoint): FittedModel | Refusal {
  const { design, rank } = checked;
  const fit = firstQuestion(design, checked.report.notices) ?? fitDesign(design, rank, checkpoint);
  if (isRefusal(fit)) return fit;
  const statistics = statisticsOf({ design, rank, fit });
  const coefficients = fit.coefficients();
  const { hidden = 0 } = design;
  const described = describeFit(design, fit);

  const notices = [
    ...fit.notices(),
    ...errorNotices(design, fit, coefficients),
    ...residualNotices(design, fit, checkpoint),
  ];
  const untested: Report = {
    ...checked.report,
    model: {
      ...applyPatch(checked.report.model, fit.chosen),
      positive: described.classes?.[1] ?? design.model.stored.positive,
    },
    coefficients: hidden ? coefficients.slice(hidden) : coefficients,
    ...fit.otherParameters?.(),
    statistics,
    fit: { ...described, effectNames: effectNames(design), isQuickToHoldOut: isQuickToHoldOut({ design, rank, fit }) },
    notices: [...checked.report.notices, ...soundNotices(design, notices)],
  };
  const separated = notices.find(({ code }) => code === 'separation')?.count ?? 0;
  const terms = once(() => fit.testTerms());
  const report = {
    ...untested,
    get terms(): TermTest[] {
      return terms();
    },
  };
  return {
    ...checked,
    fit,
    coefficients,
    report,
    firstReport: fit.areTestsSlow ? untested : report,
    importance: once(() =>
      separated > mostSeparated * design.rowSet.rowCount ? undefined : importanceOf(design, fit, checkpoint),
    ),
    heldOutFolds: once(() => heldOutFolds({ design, rank, fit }, checkpoint)),
  };
}

export function statisticsOf({ design, fit }: BareFit): Statistics {
  return {
    ...fit.statistics(),
    ...(fit.isClassifier && classify(fit.onRows(), design.model.stored.threshold)),
    // The scale of such weights would choose the model.
    ...(hasSamplingWeights(design) && { aic: null, bic: null }),
  };
}

function describeFit({ model }: Design, fit: Fit): FitReport {
  const described = fit.describe();
  const shared = [
    errorKindOf(model)?.label?.(model) ?? [],
    model.weights === null ? [] : `weighted by ${model.weights}`,
  ];
  return { ...described, details: [...described.details, ...shared.flat()] };
}
