import { isRefusal } from '../core/base/refusal';
import { predictionCsv } from '../core/export/prediction-csv';
import { describeTestError, type UnseenRule } from '../core/report/prediction';
import type { Outcome } from './commands';
import type { Invocation } from './invocation';
import { printLines, showProgress } from './terminal';

export async function runPredict(
  invocation: Invocation<{ on: string; unseen?: UnseenRule; withInput?: boolean }>,
): Outcome {
  const { on, unseen = 'missing', json, withInput } = invocation.flags;
  const fitted = await invocation.fit();
  if (isRefusal(fitted)) return fitted;
  const predicted = await fitted.loader.predict(fitted.model, { path: on }, unseen, showProgress);
  if (isRefusal(predicted)) return predicted;
  const { prediction, besideRows } = predicted;
  const notices = [...fitted.report.notices, ...prediction.notices];
  if (json) return invocation.deliver({ json: { ...fitted.report, ...prediction, notices } }, fitted.path, on);
  const outcome = await invocation.deliver(withInput ? besideRows() : predictionCsv(prediction), fitted.path, on);
  invocation.printNotices(notices);
  if (prediction.testError) printLines(process.stderr, [describeTestError(prediction.testError)]);
  return outcome;
}
