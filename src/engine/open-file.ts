import type { CheckedModel } from '../core/analysis/check';
import { compareModels } from '../core/analysis/comparison';
import type { DataSet } from '../core/analysis/data-set';
import { designWindow } from '../core/analysis/design-report';
import { viewEffect } from '../core/analysis/effects/view';
import { compareEncodings } from '../core/analysis/encodings';
import type { FittedModel } from '../core/analysis/fit';
import { latePart, wholeReport } from '../core/analysis/late-parts';
import { leaveOutRow, leftOutRows } from '../core/analysis/left-out';
import { offerFor } from '../core/analysis/offer';
import { dataPlots } from '../core/analysis/plots/data-plots';
import { fitFigures, heldOutFigures } from '../core/analysis/plots/figures';
import { residualPlots } from '../core/analysis/plots/residual-plots';
import { whatIf } from '../core/analysis/predict/what-if';
import type { Checkpoint } from '../core/base/checkpoint';
import { limits } from '../core/base/limits';
import { isRefusal, type Refusal } from '../core/base/refusal';
import { type Design, shownDesignColumns } from '../core/design/design';
import { designCsv } from '../core/export/design-csv';
import { exportScript, scriptChoices } from '../core/export/script';
import { coefficientCsv, effectCsv } from '../core/export/tables';
import { coefficientMeaning, effectToSee } from '../core/findings/meaning';
import { countBelow } from '../core/linalg/vector';
import type { Model } from '../core/model/model';
import { type Outline, outlineOf } from '../core/report/outline';
import { describeTestError } from '../core/report/prediction';
import type { Report } from '../core/report/report';
import { effectsWriteUp } from '../core/report/write-up/answers';
import { caveats, type WriteUp, type WriteUpOptions } from '../core/report/write-up/document';
import { fitWriteUp } from '../core/report/write-up/fit';
import { toHtml, toMarkdown } from '../core/report/write-up/printers';
import type { Analysis, Answer, Inputs, Origin, Packed, QuestionName, Unpacked } from '../protocol/engine';
import { defaultThreads, Loader } from './loader';
import { writePieces } from './write-file';

type Answerers = { [Name in QuestionName]: (...inputs: Inputs<Name>) => Answer<Name> | Promise<Answer<Name>> };

/** One version of one file in the engine. It passes each question to the file's data set. */
export class OpenFile {
  private readonly loader: Loader;

  constructor(private readonly origin: Origin) {
    this.loader = new Loader(origin, defaultThreads());
  }

  async answer<Name extends QuestionName>(
    name: Name,
    inputs: Inputs<Name>,
    model: Model,
    checkpoint: Checkpoint,
  ): Promise<Answer<Name>> {
    const data = await this.loader.load(model, checkpoint);
    if (isRefusal(data)) return data;
    const withFit = <Result>(use: (fitted: FittedModel) => Result): Result | Refusal => {
      const fitted = data.fit(model, checkpoint);
      return isRefusal(fitted) ? fitted : use(fitted);
    };
    const writeUp = (options: WriteUpOptions, print: (parts: WriteUp) => string): string | Refusal =>
      withFit((fitted) => {
        const report = wholeReport(fitted, !isRefusal(fitted.heldOutFolds()));
        return isRefusal(report)
          ? report
          : print([...fitWriteUp(report, options), ...caveats(report.notices, options)]);
      });
    const answerers: Answerers = {
      scan: () => {
        const report = data.scan({ version: 1, read: model.read }, limits.automaticScanColumns, checkpoint);
        return isRefusal(report) ? report : outlineOf(report, data.table.layout.places);
      },
      firstModel: () => data.firstModel(model, checkpoint),
      analyze: () => analyze(data, model, checkpoint),
      fixAll: () => data.fixAll(model, checkpoint),
      designWindow: (window) => withFit(({ design }) => designWindow(design, window)),
      late: (part) => withFit((fitted) => latePart(fitted, part)),
      meaning: (column) =>
        withFit(({ design, fit, coefficients }) => ({
          text: coefficientMeaning(design, fit, coefficients, column + (design.hidden ?? 0)),
          effectOf: effectToSee(design, fit, coefficients, column + (design.hidden ?? 0)),
        })),
      effect: (choice) => withFit((fitted) => viewEffect(fitted, choice, checkpoint)),
      effectTable: (choice, format, fileName) =>
        withFit((fitted) => {
          const view = viewEffect(fitted, choice, checkpoint);
          if (isRefusal(view)) return view;
          const report = { ...fitted.firstReport, effects: [view.effect] };
          const options = { fileName, isWhole: true };
          return format === 'csv'
            ? effectCsv(view.effect)
            : toMarkdown([
                ...effectsWriteUp(report, view.scale, options),
                ...caveats([...report.notices, ...view.notices], { fileName }),
              ]);
        }),
      whatIf: (changes) => withFit((fitted) => whatIf(fitted, changes)),
      encodings: () => withFit((fitted) => compareEncodings(fitted, checkpoint)),
      dataPlots: (choice) => withFit((fitted) => dataPlots(fitted, choice, checkpoint)),
      figures: () => withFit(fitFigures),
      heldOutFigures: () => withFit(heldOutFigures),
      residualPlots: () => withFit(residualPlots),
      compare: async (models, onCommonRows) => {
        const entries = [];
        for (const each of models) entries.push({ model: each, data: await this.loader.load(each, checkpoint) });
        return compareModels(entries, onCommonRows, checkpoint);
      },
      predict: async (origin, unseen, path) => {
        const predicted = await this.loader.predict(model, origin, unseen, checkpoint);
        if (isRefusal(predicted)) return predicted;
        const { testError, notices } = predicted.prediction;
        const pieces = predicted.besideRows();
        const csv =
          path === undefined
            ? [...pieces].join('')
            : await writePieces(path, pieces, pathsOf(this.origin, origin), checkpoint);
        if (isRefusal(csv)) return csv;
        return {
          csv: csv === true ? '' : csv,
          summary: testError && describeTestError(testError),
          warnings: notices.map(({ message }) => message),
        };
      },
      leftOutRows: (start, count) => withFit(({ design }) => leftOutRows(design, start, count)),
      rowOfLine: (line) =>
        withFit(({ design: { rowSet } }) => {
          const row = countBelow(data.table.lines, line - 1);
          return rowSet.rows ? countBelow(rowSet.rows, row) : row;
        }),
      leaveOut: (line) => withFit((fitted) => leaveOutRow(data, fitted, line, checkpoint)),
      scriptChoices: () => withFit(scriptChoices),
      script: async (target, file, unseen) => {
        // A script reads the saved file, not the editor's text of it. Only the editor knows some encodings.
        const saved = 'path' in this.origin ? this.loader : new Loader({ path: file.path }, defaultThreads());
        const source = isRefusal(await saved.load(model, checkpoint)) ? file : saved.scriptFile();
        return withFit((fitted) => exportScript(fitted, target, source, { unseen }));
      },
      coefficientTable: (format, fileName) =>
        format === 'csv' ? withFit(({ report }) => coefficientCsv(report)) : writeUp({ fileName }, toMarkdown),
      reportPage: (fileName, plots) =>
        writeUp({ fileName, isWhole: true }, (parts) => toHtml([...parts, { heading: 'Plots' }, ...plots], fileName)),
      writeDesign: (path, extras) =>
        withFit(({ design }) => writePieces(path, designCsv(design, extras), pathsOf(this.origin), checkpoint)),
    };
    return answerers[name](...inputs);
  }
}

function analyze(data: DataSet, model: Model, checkpoint: Checkpoint): Analysis {
  const { places } = data.table.layout;
  const outline = ({ report, design }: CheckedModel): Outline =>
    outlineOf(
      report,
      places,
      shownDesignColumns(design).map(({ name }) => name),
    );
  const fitted = data.fit(model, checkpoint);
  if (!isRefusal(fitted)) return { report: pack(fitted.firstReport, fitted.design), outline: outline(fitted) };
  const checked = data.check(model, checkpoint);
  const bare = { table: data.describe(checkpoint), model, dependencies: [], notices: [] };
  return {
    report: pack(bare, isRefusal(checked) ? undefined : checked.design),
    outline: isRefusal(checked) ? outlineOf(bare, places) : outline(checked),
    error: fitted.error,
  };
}

function pack(report: Report, design?: Design): Packed {
  const bytes = new TextEncoder().encode(JSON.stringify({ report, offer: offerFor(design) } satisfies Unpacked));
  const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
  shared.set(bytes);
  return shared;
}

function pathsOf(...origins: Origin[]): string[] {
  return origins.flatMap((origin) => ('path' in origin ? origin.path : []));
}
