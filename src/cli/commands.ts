import { readingNotices } from '../core/analysis/check';
import { effectScale, findEffects } from '../core/analysis/effects/effects';
import { compareEncodings } from '../core/analysis/encodings';
import { wholeReport } from '../core/analysis/late-parts';
import { limits } from '../core/base/limits';
import { isRefusal, type Refusal, refuse } from '../core/base/refusal';
import { shownDesignColumns } from '../core/design/design';
import { designCsv } from '../core/export/design-csv';
import { exportScript } from '../core/export/script';
import type { QueryOptions } from '../core/export/sql/query';
import { scriptTargets } from '../core/export/targets';
import { firstQuestion } from '../core/findings/questions';
import { importanceOf } from '../core/inference/importance/importance';
import type { DesignExtras } from '../core/report/design';
import type { EffectChoice } from '../core/report/effects';
import { describeFilter } from '../core/report/headline';
import { effectsWriteUp, encodingsWriteUp } from '../core/report/write-up/answers';
import { checkWriteUp } from '../core/report/write-up/check';
import { fitWriteUp } from '../core/report/write-up/fit';
import type { Invocation } from './invocation';
import { showProgress } from './terminal';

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
  await invocation.show(report, (options) => checkWriteUp(report, options));
  return report.dependencies.length > 0 ? 1 : 0;
}

export async function runFit(invocation: Invocation<{ heldOut?: boolean }>): Ending {
  const fitted = await invocation.fit();
  if (isRefusal(fitted)) return fitted;
  const report = wholeReport(fitted, invocation.flags.heldOut);
  if (isRefusal(report)) return report;
  await invocation.show(report, (options) => fitWriteUp(report, options));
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
    const columnNames = shownDesignColumns(design).map(({ name }) => name);
    return invocation.deliver({ json: { ...checked.report, columnNames } }, opened.path);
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
  const report = { ...fitted.report, encodings };
  await invocation.show(report, () => encodingsWriteUp(encodings));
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
  const importance = effects.length > 1 ? importanceOf(fitted.design, fitted.fit, showProgress) : undefined;
  const whole = { ...report, importance, effects, notices: [...report.notices, ...notices] };
  await invocation.show(whole, (options) => effectsWriteUp(whole, effectScale(fitted), options));
  return 0;
}

export async function runExport(invocation: Invocation<{ to?: string } & QueryOptions>): Ending {
  const { to, json, table, unseen } = invocation.flags;
  const target = scriptTargets.find(({ name }) => name === to?.toLowerCase());
  if (!target)
    return refuse('usage', `Say which script to write: ${scriptTargets.map(({ name }) => `--to ${name}`).join(', ')}.`);
  if (!('score' in target) && (table ?? unseen) !== undefined)
    return refuse('usage', `--${table === undefined ? 'unseen' : 'table'} goes with --to sql only.`);
  if (table?.split('.').includes('')) return refuse('usage', '--table needs a name, such as sales or shop.sales.');
  const fitted = await invocation.fit();
  if (isRefusal(fitted)) return fitted;
  const { path, report, loader } = fitted;
  const script = exportScript(fitted, target.name, loader.scriptFile(), { table, unseen });
  if (isRefusal(script)) return script;
  if (!json) invocation.printNotices(report.notices);
  return invocation.deliver(json ? { json: { ...report, script } } : [script], path);
}
