import { check, readingNotices, scan } from '../core/analysis/analyze';
import { compareEncodings } from '../core/analysis/encodings';
import { limits } from '../core/base/limits';
import { isRefusal, type Notice, type Refusal } from '../core/base/notice';
import { buildDesign } from '../core/design/design';
import { designCsv } from '../core/export/design-csv';
import type { Report } from '../core/report/report';
import { open, openAndFit, type Invocation } from './session';
import { printData, printJson, printLines, showProgress } from './terminal';
import { checkText, encodingsText, fitText } from './text';

/** The exit status, or why there is no result. */
export type Outcome = Promise<0 | 1 | Refusal>;

export async function runCheck(invocation: Invocation): Outcome {
  const opened = await open(invocation, false);
  if (isRefusal(opened)) return opened;
  const { store, model } = opened;
  const result =
    model.formula === undefined ? scan(store, model, limits.levels, showProgress) : check(store, model, showProgress);
  if (isRefusal(result)) return result;
  const report = 'report' in result ? result.report : result;
  show(invocation, report, checkText);
  return report.dependencies.length > 0 ? 1 : 0;
}

export async function runFit(invocation: Invocation): Outcome {
  const fitted = await openAndFit(invocation);
  if (isRefusal(fitted)) return fitted;
  show(invocation, fitted.report, fitText);
  return 0;
}

export async function runDesign(invocation: Invocation): Outcome {
  const opened = await open(invocation);
  const design = isRefusal(opened) ? opened : buildDesign(opened.store, opened.model);
  if (isRefusal(design)) return design;
  if (invocation.flags.json) {
    const checked = check(design.store, design.model, showProgress);
    if (isRefusal(checked)) return checked;
    printJson({ ...checked.report, columnNames: design.columns.map(({ name }) => name) });
    return 0;
  }
  printNotices(readingNotices(design));
  await printData(designCsv(design));
  return 0;
}

export async function runEncodings(invocation: Invocation): Outcome {
  const fitted = await openAndFit(invocation);
  if (isRefusal(fitted)) return fitted;
  const encodings = compareEncodings(fitted, showProgress);
  if (isRefusal(encodings)) return encodings;
  show(invocation, { ...fitted.report, encodings }, () => encodingsText(encodings));
  return 0;
}

function show({ flags }: Invocation, report: Report, toText: (report: Report) => string[]): void {
  if (flags.json) return printJson(report);
  printLines(process.stdout, toText(report));
  printNotices(report.notices);
}

export function printNotices(notices: Notice[]): void {
  printLines(
    process.stderr,
    notices.map(({ code, message }) => `notice (${code}): ${message}`),
  );
}
