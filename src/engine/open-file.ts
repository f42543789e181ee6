import { check, fit, scan, type CheckedModel, type FittedModel } from '../core/analysis/analyze';
import { compareModels } from '../core/analysis/comparison';
import { designWindow } from '../core/analysis/design-report';
import { compareEncodings } from '../core/analysis/encodings';
import { firstModel } from '../core/analysis/first-model';
import { dataPlots } from '../core/analysis/plots/data-plots';
import { residualPlots } from '../core/analysis/plots/residual-plots';
import { describeTestError, predictTable, readingOfNewData, type UnseenRule } from '../core/analysis/prediction';
import { describeTable } from '../core/analysis/table-report';
import type { Checkpoint } from '../core/base/checkpoint';
import { limits } from '../core/base/limits';
import { isRefusal, type Refusal } from '../core/base/notice';
import type { VariableStore } from '../core/design/variable-store';
import { designCsv } from '../core/export/design-csv';
import { exportScript } from '../core/export/script';
import { coefficientCsv, coefficientMarkdown, predictionCsv } from '../core/export/tables';
import { fixAll } from '../core/findings/dependencies';
import { coefficientMeaning } from '../core/findings/meaning';
import type { Model } from '../core/model/model';
import { outlineOf } from '../core/report/outline';
import type { Report } from '../core/report/report';
import type { Analysis, Answer, Inputs, Origin, Packed, QuestionName } from '../protocol/engine';
import { defaultThreads, Loader } from './loader';
import { writePieces } from './write-file';

type Answerers = { [Name in QuestionName]: (...inputs: Inputs<Name>) => Answer<Name> | Promise<Answer<Name>> };

/** One version of one file in the engine: its table, and its last fit for follow-up questions. */
export class OpenFile {
  private readonly loader: Loader;
  private last?: { key: string; fitted: FittedModel };

  constructor(origin: Origin) {
    this.loader = new Loader(origin, defaultThreads());
  }

  async answer<Name extends QuestionName>(
    name: Name,
    inputs: Inputs<Name>,
    model: Model,
    checkpoint: Checkpoint,
  ): Promise<Answer<Name>> {
    const store = await this.loader.load(model, checkpoint);
    if (isRefusal(store)) return store;
    const withFit = <Result>(use: (fitted: FittedModel) => Result): Result | Refusal => {
      const { fitted } = this.fit(store, model, checkpoint);
      return isRefusal(fitted) ? fitted : use(fitted);
    };
    const answerers: Answerers = {
      scan: () => {
        const report = scan(store, { version: 1, read: model.read }, limits.automaticScanColumns, checkpoint);
        return isRefusal(report) ? report : outlineOf(report);
      },
      firstModel: () => firstModel(store, model),
      analyze: () => this.analyze(store, model, checkpoint),
      fixAll: () => fixAll(store, model, checkpoint),
      designWindow: (window) => withFit(({ design }) => designWindow(design, window)),
      meaning: (column) => withFit((fitted) => coefficientMeaning(fitted, column)),
      encodings: () => withFit((fitted) => compareEncodings(fitted, checkpoint)),
      dataPlots: (choice) => withFit((fitted) => dataPlots(fitted, choice, checkpoint)),
      residualPlots: () => withFit((fitted) => residualPlots(fitted, checkpoint)),
      compare: async (models, onCommonRows) => {
        const entries = [];
        for (const each of models) entries.push({ model: each, store: await this.loader.load(each, checkpoint) });
        return compareModels(entries, onCommonRows, checkpoint);
      },
      predict: (origin, unseen) => withFit((fitted) => predictOn(origin, unseen, fitted, checkpoint)),
      script: (target, file) => withFit((fitted) => exportScript(fitted, target, file)),
      coefficientTable: (format) =>
        withFit(({ report }) => (format === 'csv' ? coefficientCsv(report) : coefficientMarkdown(report))),
      writeDesign: (path) => withFit(({ design }) => writePieces(path, designCsv(design), checkpoint)),
    };
    return answerers[name](...inputs);
  }

  private fit(
    store: VariableStore,
    model: Model,
    checkpoint: Checkpoint,
  ): { checked: CheckedModel | Refusal; fitted: FittedModel | Refusal } {
    const key = JSON.stringify(model);
    const { last } = this;
    if (last?.key === key && last.fitted.design.store === store) return { checked: last.fitted, fitted: last.fitted };
    const checked = check(store, model, checkpoint);
    const fitted = isRefusal(checked) ? checked : fit(checked, checkpoint);
    if (!isRefusal(fitted)) this.last = { key, fitted };
    return { checked, fitted };
  }

  private analyze(store: VariableStore, model: Model, checkpoint: Checkpoint): Analysis {
    const { checked, fitted } = this.fit(store, model, checkpoint);
    const outline = ({ report, design }: CheckedModel): Analysis['outline'] =>
      outlineOf(
        report,
        design.columns.map(({ name }) => name),
      );
    if (!isRefusal(fitted)) return { report: pack(fitted.report), outline: outline(fitted) };
    const bare = { table: describeTable(store.table, checkpoint), model, dependencies: [], notices: [] };
    return {
      report: pack(bare),
      outline: isRefusal(checked) ? outlineOf(bare) : outline(checked),
      error: fitted.error,
    };
  }
}

function pack(report: Report): Packed {
  const bytes = new TextEncoder().encode(JSON.stringify(report));
  const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
  shared.set(bytes);
  return shared;
}

async function predictOn(
  origin: Origin,
  unseen: UnseenRule,
  fitted: FittedModel,
  checkpoint: Checkpoint,
): Promise<Answer<'predict'>> {
  const fresh = await new Loader(origin, defaultThreads()).load(readingOfNewData(fitted), checkpoint);
  const prediction = isRefusal(fresh) ? fresh : predictTable(fitted, fresh.table, unseen, checkpoint);
  if (isRefusal(prediction)) return prediction;
  const { testError, notices } = prediction;
  return {
    csv: [...predictionCsv(prediction)].join(''),
    summary: testError && describeTestError(testError),
    warnings: notices.map(({ message }) => message),
  };
}
