import { compareModels } from '../core/analysis/comparison';
import type { Notice } from '../core/base/notice';
import { isRefusal, refuse } from '../core/base/refusal';
import { comparisonWriteUp } from '../core/report/write-up/answers';
import type { Ending } from './commands';
import type { Invocation, Opened } from './invocation';
import { showProgress } from './terminal';

const mostModels = 26;

export async function runCompare(invocation: Invocation<{ commonRows?: boolean }>, formulas: string[]): Ending {
  if (formulas.length === 0 || formulas.length >= mostModels)
    return refuse('usage', `Give 2 to ${mostModels} formulas after the file, such as "y ~ a" "y ~ a + b".`);
  const entries: Opened[] = [];
  const notices = new Map<string, Notice>();
  for (const formula of [invocation.formula, ...formulas]) {
    invocation.formula = formula;
    const fitted = await invocation.fit();
    if (isRefusal(fitted)) return fitted;
    entries.push({ path: fitted.path, loader: fitted.loader, data: fitted.data, model: fitted.model });
    // A fix would be to one of the formulas, and could not say to which.
    for (const notice of fitted.report.notices) notices.set(notice.message, { ...notice, fixes: undefined });
  }
  const comparison = compareModels(entries, !!invocation.flags.commonRows, showProgress);
  const result = { table: entries[0].data.describe(showProgress), comparison, notices: [...notices.values()] };
  await invocation.show(result, (options) => comparisonWriteUp(comparison, options));
  return 0;
}
