import type { FittedModel } from '../core/analysis/fit';
import { predictCells } from '../core/analysis/predict/what-if';
import { isRefusal, refuse, type Refusal } from '../core/base/refusal';
import { predictionBesideCells } from '../core/export/prediction-csv';
import { describeTestError, type UnseenRule } from '../core/report/prediction';
import type { Predicted } from '../engine/loader';
import type { Ending } from './commands';
import { splitFlag } from './flags/column-flags';
import type { Invocation } from './invocation';
import { printLines, showProgress } from './terminal';

interface PredictFlags {
  on?: string;
  at?: string[];
  unseen?: UnseenRule;
  withInput?: boolean;
}

export async function runPredict(invocation: Invocation<PredictFlags>): Ending {
  const { on, at, unseen = 'missing', json, withInput } = invocation.flags;
  if ((on === undefined) === (at === undefined))
    return refuse(
      'usage',
      'Say what to predict: either the rows of a file (--on NEW), or one row (--at COLUMN=VALUE).',
    );
  const fitted = await invocation.fit();
  if (isRefusal(fitted)) return fitted;
  const predicted =
    on === undefined
      ? predictAt(fitted, at ?? [], unseen)
      : await fitted.loader.predict(fitted.model, { path: on }, unseen, showProgress);
  if (isRefusal(predicted)) return predicted;
  const { prediction, byLine, besideRows } = predicted;
  const notices = [...fitted.firstReport.notices, ...prediction.notices];
  const inputs = [fitted.path, on ?? []].flat();
  if (json) return invocation.deliver({ json: { ...fitted.report, ...prediction, notices } }, ...inputs);
  const outcome = await invocation.deliver(withInput ? besideRows() : byLine(), ...inputs);
  invocation.printNotices(notices);
  if (prediction.testError) printLines(process.stderr, [describeTestError(prediction.testError)]);
  return outcome;
}

function predictAt(fitted: FittedModel, flags: string[], unseen: UnseenRule): Predicted | Refusal {
  const cells = new Map<string, string>();
  for (const flag of flags) {
    const found = splitFlag('--at', flag, fitted.design.model.scope);
    if (isRefusal(found)) return found;
    const { name, value } = found;
    if ((cells.get(name) ?? value) !== value)
      return refuse('usage', `--at gives ${name} both ${cells.get(name)} and ${value}. Give one of them.`);
    cells.set(name, value);
  }
  const prediction = predictCells(fitted, [...cells], unseen);
  if (isRefusal(prediction)) return prediction;
  // A typed row has no line, so it always stands beside its cells.
  const besideRows = (): string[] => [predictionBesideCells(prediction, [...cells])];
  return { prediction, byLine: besideRows, besideRows };
}
