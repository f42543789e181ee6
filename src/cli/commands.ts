import { readingNotices } from '../core/analysis/check';
import { heldOutFigures } from '../core/analysis/classifier';
import { effectScale, findEffects } from '../core/analysis/effects/effects';
import { compareEncodings } from '../core/analysis/encodings';
import { limits } from '../core/base/limits';
import { isRefusal, type Refusal, refuse } from '../core/base/refusal';
import { designCsv } from '../core/export/design-csv';
import { firstQuestion } from '../core/findings/questions';
import type { DesignExtras } from '../core/report/design';
import type { EffectChoice } from '../core/report/effects';
import { describeFilter } from '../core/report/headline';
import type { Report } from '../core/report/report';
import type { Invocation } from './invocation';
import { output, printJson, printLines, showProgress } from './terminal';
import { checkText } from './text/check';
import { effectsText } from './text/effects';
import { encodingsText } from './text/encodings';
import { fitText } from './text/fit';

/** The exit status, or why there is no result. */
export type Ending = Promise<0 | 1 | Refusal>;

export async function runCheck(invocation: Invocation<{ target?: string }>): Ending {
  const opened = await invocation.open(false);
  if (isRefusal(opened)) return opened;
  const { data, model } = opened;
  const { target } = invocation.flags;
  if (target !== undefined && model.formula !== undefined)
    return refuse('usage', '--target is for a check without a formula. A model is screened for its own target.');
  if (model.formula === undefined && describeFilter(model))
    return refuse('usage', '--where and --exclude-line choose the rows of a model. Give a formula, such as "y ~ .".');
  const result =
    model.formula === undefined
      ? data.scan(model, limits.levels, showProgress, target)
      : data.check(model, showProgress);
  if (isRefusal(result)) return result;
  const report = 'report' in result ? result.report : result;
  await show(invocation, report, checkText);
  return report.dependencies.length > 0 ? 1 : 0;
}

export async function runFit(invocation: Invocation<{ heldOut?: boolean }>): Ending {
  const fitted = await invocation.fit();
  if (isRefusal(fitted)) return fitted;
  const { report } = fitted;
  const isAsked = invocation.flags.heldOut;
  const heldOut = (isAsked ?? report.fit?.isQuickToHoldOut) ? heldOutFigures(fitted) : undefined;
  if (isRefusal(heldOut) && isAsked) return heldOut;
  const statistics = report.statistics && !isRefusal(heldOut) ? { ...report.statistics, heldOut } : report.statistics;
  await show(invocation, { ...report, statistics }, fitText);
  return 0;
}

export async function runDesign(invocation: Invocation<DesignExtras>): Ending {
  const opened = await invocation.open();
  if (isRefusal(opened)) return opened;
  const { data, model } = opened;
  const design = data.design(model);
  if (isRefusal(design)) return design;
  if (invocation.flags.json) {
    const checked = data.check(model, showProgress);
    if (isRefusal(checked)) return checked;
    return invocation.deliver(
      { json: { ...checked.report, columnNames: design.columns.map(({ name }) => name) } },
      opened.path,
    );
  }
  const notices = readingNotices(design, data.survey, showProgress);
  const question = firstQuestion(design, notices);
  if (question) return question;
  invocation.printNotices(notices);
  return invocation.deliver(designCsv(design, invocation.flags), opened.path);
}

export async function runEncodings(invocation: Invocation): Ending {
  const fitted = await invocation.fit();
  if (isRefusal(fitted)) return fitted;
  const encodings = compareEncodings(fitted, showProgress);
  if (isRefusal(encodings)) return encodings;
  await show(invocation, { ...fitted.report, encodings }, () => encodingsText(encodings));
  return 0;
}

export async function runEffects(invocation: Invocation<EffectChoice>): Ending {
  const fitted = await invocation.fit();
  if (isRefusal(fitted)) return fitted;
  const found = findEffects(fitted, invocation.flags, showProgress);
  if (isRefusal(found)) return found;
  const { effects, notices } = found;
  // Term tests can take longer than all effects, and only the JSON has them.
  const report = invocation.flags.json ? fitted.report : fitted.firstReport;
  await show(invocation, { ...report, effects, notices: [...report.notices, ...notices] }, (whole) =>
    effectsText(whole, effectScale(fitted)),
  );
  return 0;
}

async function show(invocation: Invocation, report: Report, toText: (report: Report) => string[]): Promise<void> {
  if (invocation.flags.json) return printJson(report);
  printLines(output, toText(report));
  invocation.printNotices(report.notices);
}
