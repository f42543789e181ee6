import * as vscode from 'vscode';
import { isRefusal } from '../../core/base/refusal';
import type { DesignExtras } from '../../core/report/design';
import type { EffectChoice } from '../../core/report/effects';
import type { UnseenRule } from '../../core/report/prediction';
import type { Inputs, QuestionName, Result, TableFormat } from '../../protocol/engine';
import type { DataFile } from '../files/data-file';
import { FileContent, isStoredName } from '../files/file-content';
import { inert } from '../inert';
import type { Panels } from '../panel/panels';
import { askWhere, copy, folderOf, namedAfter, openNew, openUnsaved, pathOnDisk, save } from './destinations';

// The commands that hand a result on. Each throws an error whose message is for the user.

export async function saveModel(file: DataFile): Promise<void> {
  if (!file.modelFile.isPossible) throw new Error('Save the CSV as a file first: its model is stored beside it.');
  const { model } = await fittedSession(file);
  const { modelFile } = file;
  if (await file.wouldReplaceAnother()) {
    const detail = modelFile.problem?.message ?? 'It holds another model.';
    const question = inert(`Replace ${modelFile.name}?`);
    if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Replace'))) return;
  }
  await file.saveModel(model);
  void vscode.window.showInformationMessage(inert(`Saved ${modelFile.name}.`));
}

/** The predictions for a larger file may not fit in a document, so they are written to disk. */
const mostBytesInDocument = 2 ** 19;

export async function predictOnAnother(file: DataFile, given?: unknown, givenDestination?: unknown): Promise<void> {
  const options = { title: 'Predict on Another CSV', defaultUri: folderOf(file.uri), openLabel: 'Predict' };
  const uri = given instanceof vscode.Uri ? given : (await vscode.window.showOpenDialog(options))?.[0];
  if (!uri) return;
  const origin = await new FileContent(uri).origin();
  const size =
    'path' in origin
      ? (await vscode.workspace.fs.stat(uri)).size
      : ('text' in origin ? origin.text : origin.bytes).length;
  const defaultUri = namedAfter(uri, 'predictions.csv');
  let destination = givenDestination instanceof vscode.Uri ? givenDestination : undefined;
  if (!destination && (size > mostBytesInDocument || uri.path.endsWith('.gz') || isStoredName(uri))) {
    destination = await vscode.window.showSaveDialog({ title: 'Save the Predictions', defaultUri });
    if (!destination) return;
  }
  const path = destination && pathOnDisk(destination, file.uri, uri);
  const result = await ask(file, 'Predicting', 'predict', origin, unseenRule(file), path);
  if (!result) return;
  if (destination) await vscode.commands.executeCommand('vscode.open', destination, vscode.ViewColumn.One);
  else await openUnsaved(result.csv, defaultUri);
  if (result.summary) void vscode.window.showInformationMessage(result.summary);
  if (result.warnings.length > 0) void vscode.window.showWarningMessage(inert(result.warnings.join(' ')));
}

function unseenRule(file: DataFile): UnseenRule {
  return vscode.workspace.getConfiguration('fullrank', file.uri).get<UnseenRule>('predict.unseen', 'missing');
}

export async function exportScript(file: DataFile, given?: unknown): Promise<void> {
  const { document } = file.content;
  if (document?.isDirty || file.uri.scheme !== 'file')
    throw new Error('Save the CSV as a file first: the script reads it from disk.');
  const choices = await ask(file, 'Fitting', 'scriptChoices');
  if (!choices) return;
  const items = choices
    .map((choice) => ({ ...choice, label: choice.title, description: choice.whyNot }))
    .sort((a, b) => Number(!!a.whyNot) - Number(!!b.whyNot));
  const target =
    items.find(({ name }) => name === given) ?? (await vscode.window.showQuickPick(items, { title: 'Export Script' }));
  const source = { path: file.uri.fsPath, encoding: file.session?.model.read?.encoding ?? 'utf-8' };
  const script = target && (await ask(file, 'Writing the script', 'script', target.name, source, unseenRule(file)));
  if (script) await openNew(script, target.language, 'export');
}

export async function exportCoefficients(file: DataFile, given?: unknown): Promise<void> {
  const format = await chooseFormat('Export Coefficients', given);
  const table = format && (await ask(file, 'Writing the table', 'coefficientTable', format, file.content.name));
  if (format && table) await openNew(table, format, 'fit');
}

export async function copyMarkdown(file: DataFile): Promise<void> {
  const text = await ask(file, 'Writing it up', 'coefficientTable', 'markdown', file.content.name);
  if (text) await copy(text);
}

/** The panel draws the plots. */
export async function exportReport(file: DataFile, panels: Panels, given?: unknown): Promise<void> {
  await fittedSession(file);
  const uri = await askWhere(file.uri, 'report.html', given);
  if (!uri) return;
  const plots = await (await panels.show(file)).drawPlots();
  const page = await ask(file, 'Writing the report', 'reportPage', file.content.name, plots);
  if (page) await save(page, uri, file.uri);
}

export async function chooseExport({ uri }: DataFile): Promise<void> {
  const items = [
    { label: 'Report', description: 'one HTML file with the plots' },
    { label: 'Coefficients', description: 'as Markdown or CSV' },
    { label: 'Design', description: 'the design matrix as CSV' },
  ];
  const picked = await vscode.window.showQuickPick(items, { title: 'Export' });
  if (picked) await vscode.commands.executeCommand(`fullrank.export${picked.label}`, uri);
}

export async function exportEffect(file: DataFile, choice: EffectChoice, isCopied: boolean): Promise<void> {
  const format = await chooseFormat(isCopied ? 'Copy the Table' : 'Export the Table');
  const table = format && (await ask(file, 'Writing the table', 'effectTable', choice, format, file.content.name));
  if (format && table) await (isCopied ? copy(table) : openNew(table, format, 'fit'));
}

async function chooseFormat(title: string, given?: unknown): Promise<TableFormat | undefined> {
  const name = typeof given === 'string' ? given : await vscode.window.showQuickPick(['Markdown', 'CSV'], { title });
  const format = name?.toLowerCase();
  return format === 'markdown' || format === 'csv' ? format : undefined;
}

const designLayouts: (vscode.QuickPickItem & { extras: DesignExtras })[] = [
  { label: 'The design columns alone', extras: {} },
  { label: "With each row's line and the target", extras: { withLine: true, withTarget: true } },
];

export async function exportDesign(file: DataFile, given?: unknown, givenExtras: DesignExtras = {}): Promise<void> {
  const title = 'Export Design Matrix';
  const extras =
    given instanceof vscode.Uri ? givenExtras : (await vscode.window.showQuickPick(designLayouts, { title }))?.extras;
  const uri = extras && (await askWhere(file.uri, 'design.csv', given));
  if (uri && extras && (await ask(file, 'Writing the design matrix', 'writeDesign', pathOnDisk(uri, file.uri), extras)))
    await vscode.commands.executeCommand('vscode.open', uri, vscode.ViewColumn.One);
}

export async function saveSvg(file: DataFile, title: string, svg: string): Promise<void> {
  const uri = await askWhere(file.uri, `${title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-')}.svg`);
  if (uri) await save(svg, uri, file.uri);
}

/** The session, once the model on screen is fitted. Its last good fit is not what the user would expect to get. */
async function fittedSession(file: DataFile): Promise<NonNullable<DataFile['session']>> {
  const session = file.requireSession();
  if (session.lastGood !== session.model || !session.report) await session.refit();
  if (session.error) throw new Error(session.error.message);
  return session;
}

/** Undefined only if the user cancels. */
async function ask<Name extends QuestionName>(
  file: DataFile,
  title: string,
  name: Name,
  ...inputs: Inputs<Name>
): Promise<Result<Name> | undefined> {
  const request = new AbortController();
  // The result is of the model and the file as they are now, whatever the user goes on to do to them.
  const work = fittedSession(file).then(({ model }) =>
    file.engine.ask(file.content, model, name, inputs, { signal: request.signal, outlivesEdits: true }),
  );
  const notification = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  const showProgress = (): unknown =>
    vscode.window.withProgress(notification, (_, token) => {
      token.onCancellationRequested(() => {
        request.abort();
        file.session?.cancel();
      });
      return work.catch(() => undefined);
    });
  // A notification stays for a while however soon its work ends, so quick work has none.
  const timer = setTimeout(showProgress, 700);
  const answer = await work.finally(() => clearTimeout(timer));
  if (isRefusal(answer)) throw new Error(answer.error.message);
  return answer;
}
