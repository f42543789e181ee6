import { dirname, resolve } from 'node:path';
import { check, fit, type CheckedModel, type FittedModel } from '../core/analysis/analyze';
import { isRefusal, refuse, type Refusal } from '../core/base/notice';
import type { VariableStore } from '../core/design/variable-store';
import { fixAll } from '../core/findings/dependencies';
import type { Model } from '../core/model/model';
import { defaultThreads, Loader } from '../engine/loader';
import { readModelFile } from '../engine/model-file';
import { applyColumnFlags, applyFlags, type Flags } from './flags';
import { showProgress } from './terminal';

/** What every command is given. */
export interface Invocation<Extra = unknown> {
  file?: string;
  formula?: string;
  flags: Flags & Extra;
}

export interface Opened {
  path: string;
  store: VariableStore;
  model: Model;
}

/** Builds the model from the saved one and the flags, and reads the file. */
export async function open({ file, formula, flags }: Invocation, needsFormula = true): Promise<Opened | Refusal> {
  const saved = flags.model === undefined ? ({ version: 1 } as Model) : readModelFile(flags.model);
  if (isRefusal(saved)) return saved;
  const path =
    file ??
    (flags.model !== undefined && saved.data !== undefined ? resolve(dirname(flags.model), saved.data) : undefined);
  if (path === undefined)
    return refuse('usage', 'Name the CSV to read, or a saved model that points to one (--model).');
  const plain = applyFlags({ ...saved, data: undefined }, formula, flags);
  if (isRefusal(plain)) return plain;
  if (needsFormula && plain.formula === undefined)
    return refuse('usage', 'Give a formula after the file, such as "price ~ size + city", or a saved model (--model).');

  const loader = new Loader({ path }, defaultThreads(flags.threads));
  const first = await loader.load(plain, showProgress);
  const model = isRefusal(first) ? first : applyColumnFlags(plain, flags, first.table.layout.names);
  if (isRefusal(model)) return model;
  const store = await loader.load(model, showProgress);
  if (isRefusal(store)) return store;
  const fixed = flags.fix && model.formula !== undefined ? fixAll(store, model, showProgress) : model;
  return isRefusal(fixed) ? fixed : { path, store, model: fixed };
}

export async function openAndFit(invocation: Invocation): Promise<(FittedModel & Opened) | Refusal> {
  const opened = await open(invocation);
  if (isRefusal(opened)) return opened;
  const checked: CheckedModel | Refusal = check(opened.store, opened.model, showProgress);
  const fitted = isRefusal(checked) ? checked : fit(checked, showProgress);
  return isRefusal(fitted) ? fitted : { ...fitted, ...opened };
}
