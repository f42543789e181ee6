import type { Notice } from '../base/notice';
import { isRefusal, type Refusal } from '../base/refusal';
import { plural } from '../base/wording';
import { soundNotices, whyNot } from '../estimators/obstacles';
import type { Patch } from '../model/patch';
import type { HeldOut, Statistics } from '../report/fit';
import { formatScore, scoreOf } from '../report/headline';
import { type Late, type LatePart, withLate } from '../report/late';
import type { Report } from '../report/report';
import type { FittedModel } from './fit';
import { heldOutScore } from './held-out';

// The parts of a report that the coefficients do not wait for.

/** Under this many rows for each parameter, a poor held-out score may come from fitting noise. */
const crowdedRows = 30;
const leastGap = 0.05;

export function latePart(fitted: FittedModel, part: LatePart): Late | Refusal {
  if (part === 'terms') return { terms: fitted.report.terms };
  if (part === 'importance') return { importance: fitted.importance() };
  const folds = fitted.heldOutFolds();
  if (isRefusal(folds)) return folds;
  const heldOut = heldOutScore(fitted, folds);
  return { heldOut, notices: overfit(fitted, heldOut) };
}

/** The whole report. Its held-out score is there if it is quick, or `isHeldOutWanted`. */
export function wholeReport(fitted: FittedModel, isHeldOutWanted = false): Report | Refusal {
  const { report } = fitted;
  const heldOut = isHeldOutWanted || report.fit?.isQuickToHoldOut ? latePart(fitted, 'heldOut') : {};
  if (isRefusal(heldOut) && (isHeldOutWanted || report.model.testWhere)) return heldOut;
  return [latePart(fitted, 'importance'), heldOut].reduce<Report>(
    (whole, late) => (isRefusal(late) ? whole : withLate(whole, late)),
    report,
  );
}

function overfit({ design, fit, firstReport }: FittedModel, heldOut: HeldOut): Notice[] {
  const score = scoreOf({ ...(firstReport.statistics as Statistics), heldOut });
  if (score.training === undefined || score.heldOut === undefined) return [];
  if (fit.settlesUndetermined || whyNot('penalty', design.model)) return [];
  const isWide = score.training - score.heldOut > Math.max(leastGap, (1 - score.training) / 2);
  if (!isWide || design.rowSet.rowCount > crowdedRows * fit.parameterCount) return [];
  const message = `${score.name} is ${formatScore(score.training)} on the training rows, but ${formatScore(score.heldOut)} on held-out ones: ${plural(fit.parameterCount, 'parameter')} on ${plural(design.rowSet.rowCount, 'row')} fit noise too. To predict, shrink them.`;
  const patch: Patch = { penalty: { kind: 'ridge', alpha: 'cv', standardize: true }, omit: null };
  const fixes = [{ title: 'Use a cross-validated ridge', patch }];
  return soundNotices(design, [{ code: 'overfit', message, sources: [], fixes }]);
}
