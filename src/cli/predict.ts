import type { FittedModel } from '../core/analysis/fit';
import { predictCells } from '../core/analysis/predict/what-if';
import { findName, suggestName } from '../core/base/names';
import { isRefusal, refuse, type Refusal } from '../core/base/refusal';
import { predictionBesideCells } from '../core/export/prediction-csv';
import { describeTestError, type UnseenRule } from '../core/report/prediction';
import type { Predicted } from '../engine/loader';
import type { Ending } from './commands';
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
  const { names } = fitted.design.store.table;
  const cells = new Map<string, string>();
  for (const flag of flags) {
    const index = [...flag.matchAll(/=/g)].find((sign) => findName(names, flag.slice(0, sign.index)) >= 0)?.index;
    const [written] = flag.split('=');
    if (index === undefined)
      return refuse(
        'unknown-column',
        `--at takes COLUMN=VALUE, and the file has no column ${written} with = after it. ${suggestName(names, written)}`,
      );
    const name = names[findName(names, flag.slice(0, index))];
    const value = flag.slice(index + 1);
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
