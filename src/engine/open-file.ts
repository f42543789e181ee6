import type { Study } from '../core/design/study';
import { designCsv } from '../core/export/design-csv';
import { exportScript } from '../core/export/script';
import { coefficientCsv, coefficientMarkdown, predictionCsv } from '../core/export/tables';
import type { Checkpoint } from '../core/model/checkpoint';
import { limits } from '../core/model/limits';
import type { Model } from '../core/model/model';
import { isRefusal, type Refusal } from '../core/model/notice';
import { check, fit, scan, type Checked, type Fitted } from '../core/report/analyze';
import { compareModels } from '../core/report/comparison';
import { dataPlots } from '../core/report/data-plots';
import { fixAll } from '../core/report/dependencies';
import { designWindow } from '../core/report/design-report';
import { compareEncodings } from '../core/report/encodings';
import { firstModel } from '../core/report/first-model';
import { coefficientMeaning } from '../core/report/meaning';
import { outlineOf } from '../core/report/outline';
import { describeTestError, predict, readingOfNewData, type UnseenRule } from '../core/report/prediction';
import type { Report } from '../core/report/report';
import { residualPlots } from '../core/report/residual-plots';
import { describeTable } from '../core/report/table-report';
import type { Analysis, Answer, Inputs, Origin, Packed, QuestionName } from '../protocol/engine';
import { defaultThreads, Loader } from './loader';
import { writePieces } from './write-file';

type Answerers = { [Name in QuestionName]: (...inputs: Inputs<Name>) => Answer<Name> | Promise<Answer<Name>> };

/** One version of one file in the engine: its table, and its last fit for follow-up questions. */
export class OpenFile {
  private readonly loader: Loader;
  private last?: { key: string; fitted: Fitted };

  constructor(origin: Origin) {
    this.loader = new Loader(origin, defaultThreads());
  }

  async answer<Name extends QuestionName>(
    name: Name,
    inputs: Inputs<Name>,
    model: Model,
    checkpoint: Checkpoint,
  ): Promise<Answer<Name>> {
    const study = await this.loader.load(model, checkpoint);
    if (isRefusal(study)) return study;
    const withFit = <Result>(use: (fitted: Fitted) => Result): Result | Refusal => {
      const { fitted } = this.fit(study, model, checkpoint);
      return isRefusal(fitted) ? fitted : use(fitted);
    };
    const answerers: Answerers = {
      scan: () => {
        const report = scan(study, { version: 1, read: model.read }, limits.automaticScanColumns, checkpoint);
        return isRefusal(report) ? report : outlineOf(report);
      },
      firstModel: () => firstModel(study, model),
      analyze: () => this.analyze(study, model, checkpoint),
      fixAll: () => fixAll(study, model, checkpoint),
      designWindow: (window) => withFit(({ design }) => designWindow(design, window)),
      meaning: (column) => withFit((fitted) => coefficientMeaning(fitted, column)),
      encodings: () => withFit((fitted) => compareEncodings(fitted, checkpoint)),
      dataPlots: (choice) => withFit((fitted) => dataPlots(fitted, choice, checkpoint)),
      residualPlots: () => withFit((fitted) => residualPlots(fitted, checkpoint)),
      compare: async (models, onCommonRows) => {
        const entries = [];
        for (const each of models) entries.push({ model: each, study: await this.loader.load(each, checkpoint) });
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
    study: Study,
    model: Model,
    checkpoint: Checkpoint,
  ): { checked: Checked | Refusal; fitted: Fitted | Refusal } {
    const key = JSON.stringify(model);
    const { last } = this;
    if (last?.key === key && last.fitted.design.study === study) return { checked: last.fitted, fitted: last.fitted };
    const checked = check(study, model, checkpoint);
    const fitted = isRefusal(checked) ? checked : fit(checked, checkpoint);
    if (!isRefusal(fitted)) this.last = { key, fitted };
    return { checked, fitted };
  }

  private analyze(study: Study, model: Model, checkpoint: Checkpoint): Analysis {
    const { checked, fitted } = this.fit(study, model, checkpoint);
    const outline = ({ report, design }: Checked): Analysis['outline'] =>
      outlineOf(
        report,
        design.columns.map(({ name }) => name),
      );
    if (!isRefusal(fitted)) return { report: pack(fitted.report), outline: outline(fitted) };
    const bare = { table: describeTable(study.table, checkpoint), model, dependencies: [], notices: [] };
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
  fitted: Fitted,
  checkpoint: Checkpoint,
): Promise<Answer<'predict'>> {
  const fresh = await new Loader(origin, defaultThreads()).load(readingOfNewData(fitted), checkpoint);
  const prediction = isRefusal(fresh) ? fresh : predict(fitted, fresh.table, unseen, checkpoint);
  if (isRefusal(prediction)) return prediction;
  const { testError, notices } = prediction;
  return {
    csv: [...predictionCsv(prediction)].join(''),
    summary: testError && describeTestError(testError),
    warnings: notices.map(({ message }) => message),
  };
}
