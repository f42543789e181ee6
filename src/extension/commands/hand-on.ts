import * as vscode from 'vscode';
import { isRefusal, type Refusal } from '../../core/base/refusal';
import type { UnseenRule } from '../../core/report/prediction';
import type { Answer, Inputs, QuestionName } from '../../protocol/engine';
import type { DataFile } from '../files/data-file';
import { FileContent } from '../files/file-content';
import { inert } from '../inert';

// The commands that hand a result on. Each throws an error whose message is for the user.

/** The editor does not give extensions a document larger than this. */
const longestDocument = 50 * 2 ** 20;

export async function saveModel(file: DataFile): Promise<void> {
  if (file.uri.scheme === 'untitled') throw new Error('Save the CSV first: its model is stored beside it.');
  const { model } = await fittedSession(file);
  const { modelFile } = file;
  if (await modelFile.holdsSomethingElse()) {
    const detail = modelFile.problem?.message ?? 'It holds another model.';
    if (
      !(await vscode.window.showWarningMessage(inert(`Replace ${modelFile.name}?`), { modal: true, detail }, 'Replace'))
    )
      return;
  }
  await file.saveModel(model);
  void vscode.window.showInformationMessage(inert(`Saved ${modelFile.name}.`));
}

export async function predictOnAnother(file: DataFile, given?: unknown): Promise<void> {
  const options = { title: 'Predict on Another CSV', defaultUri: folderOf(file), openLabel: 'Predict' };
  const uri = given instanceof vscode.Uri ? given : (await vscode.window.showOpenDialog(options))?.[0];
  const unseen = vscode.workspace.getConfiguration('fullrank', file.uri).get<UnseenRule>('predict.unseen', 'missing');
  const result = uri && (await ask(file, 'Predicting', 'predict', await new FileContent(uri).origin(), unseen));
  if (!result) return;
  await openNew(result.csv, 'csv', 'predict');
  if (result.summary) void vscode.window.showInformationMessage(result.summary);
  if (result.warnings.length > 0) void vscode.window.showWarningMessage(inert(result.warnings.join(' ')));
}

export async function exportScript(file: DataFile, given?: unknown): Promise<void> {
  const { document } = file.content;
  if (document?.isDirty || document?.isUntitled) throw new Error('Save the CSV first: the script reads it from disk.');
  const choices = await ask(file, 'Fitting', 'scriptChoices');
  const items = choices?.map((choice) => ({ ...choice, label: choice.title, description: choice.whyNot }));
  const target =
    items &&
    (items.find(({ name }) => name === given) ??
      (await vscode.window.showQuickPick(items, { title: 'Export Script' })));
  const encoding = document ? encodingLabel(document.encoding) : (file.session?.model.read?.encoding ?? 'utf-8');
  const script =
    target && (await ask(file, 'Writing the script', 'script', target.name, { path: file.uri.fsPath, encoding }));
  if (script) await openNew(script, target.language, 'export');
}

/** The editor spells encodings without their hyphens. */
function encodingLabel(name: string): string {
  return name === 'shiftjis'
    ? 'shift_jis'
    : name
        .replace(/bom$/, '')
        .replace(/^(utf|windows|euc|koi8)/, '$1-')
        .replace(/^iso8859/, 'iso-8859-');
}

export async function exportCoefficients(file: DataFile, given?: unknown): Promise<void> {
  const format = (
    typeof given === 'string'
      ? given
      : await vscode.window.showQuickPick(['Markdown', 'CSV'], { title: 'Export Coefficients' })
  )?.toLowerCase();
  if (format !== 'markdown' && format !== 'csv') return;
  const table = await ask(file, 'Writing the table', 'coefficientTable', format);
  if (table) await openNew(table, format, 'fit');
}

export async function exportDesign(file: DataFile, given?: unknown): Promise<void> {
  const uri = given instanceof vscode.Uri ? given : await chooseDestination(file, 'design.csv');
  if (!uri) return;
  refuseOverwritingData(file, uri);
  if (uri.scheme !== 'file') throw new Error('The design matrix can only be written to a disk. Choose a local folder.');
  if (await ask(file, 'Writing the design matrix', 'writeDesign', uri.fsPath))
    await vscode.commands.executeCommand('vscode.open', uri, vscode.ViewColumn.One);
}

export async function saveSvg(file: DataFile, title: string, svg: string): Promise<void> {
  const uri = await chooseDestination(file, `${title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-')}.svg`);
  if (!uri) return;
  refuseOverwritingData(file, uri);
  await vscode.workspace.fs.writeFile(uri, new TextEncoder().encode(svg));
}

function folderOf({ uri }: DataFile): vscode.Uri | undefined {
  return uri.scheme === 'untitled' ? undefined : vscode.Uri.joinPath(uri, '..');
}

function chooseDestination(file: DataFile, ending: string): Thenable<vscode.Uri | undefined> {
  const folder = folderOf(file);
  return vscode.window.showSaveDialog({
    defaultUri: folder && vscode.Uri.joinPath(folder, `${file.content.name.replace(/\.[^.]*$/, '')}-${ending}`),
  });
}

function refuseOverwritingData({ uri }: DataFile, destination: vscode.Uri): void {
  if (destination.toString().toLowerCase() === uri.toString().toLowerCase())
    throw new Error('That is the data itself, which Fullrank never writes to. Choose another name.');
}

/** The session, once the model on screen is fitted. Its last good fit is not what the user would expect to get. */
async function fittedSession(file: DataFile): Promise<NonNullable<DataFile['session']>> {
  const session = file.requireSession();
  if (session.lastGood !== session.model || !session.report) await session.refit();
  if (session.error) throw new Error(session.error.message);
  return session;
}

async function ask<Name extends QuestionName>(
  file: DataFile,
  title: string,
  name: Name,
  ...inputs: Inputs<Name>
): Promise<Exclude<Answer<Name>, Refusal> | undefined> {
  const answer = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    async (_, token) => {
      token.onCancellationRequested(() => file.session?.cancel());
      return (await fittedSession(file)).ask(name, inputs);
    },
  );
  if (isRefusal(answer)) throw new Error(answer.error.message);
  return answer as Exclude<Answer<Name>, Refusal>;
}

async function openNew(content: string, language: string, command: string): Promise<void> {
  if (content.length > longestDocument)
    throw new Error(
      `The result is too large for the editor. Write it to a file with "fullrank ${command}" in a terminal.`,
    );
  await vscode.window.showTextDocument(
    await vscode.workspace.openTextDocument({ content, language }),
    vscode.ViewColumn.One,
  );
}
