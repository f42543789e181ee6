import { describeTestError, predictTable, readingOfNewData, type UnseenRule } from '../core/analysis/prediction';
import { isRefusal } from '../core/base/notice';
import { predictionCsv } from '../core/export/tables';
import { defaultThreads, Loader } from '../engine/loader';
import { printNotices, type Outcome } from './commands';
import { openAndFit, type Invocation } from './session';
import { printData, printJson, printLines, showProgress } from './terminal';

export async function runPredict(invocation: Invocation<{ on: string; unseen?: UnseenRule }>): Outcome {
  const { on, unseen = 'missing', json, threads } = invocation.flags;
  const fitted = await openAndFit(invocation);
  if (isRefusal(fitted)) return fitted;
  const fresh = await new Loader({ path: on }, defaultThreads(threads)).load(readingOfNewData(fitted), showProgress);
  if (isRefusal(fresh)) return { error: { ...fresh.error, message: `In the new file: ${fresh.error.message}` } };
  const prediction = predictTable(fitted, fresh.table, unseen, showProgress);
  if (isRefusal(prediction)) return prediction;
  const notices = [...fitted.report.notices, ...prediction.notices];
  if (json) printJson({ ...fitted.report, ...prediction, notices });
  else {
    await printData(predictionCsv(prediction));
    printNotices(notices);
    if (prediction.testError) printLines(process.stderr, [describeTestError(prediction.testError)]);
  }
  return 0;
}
