import { posix } from 'node:path';
import * as vscode from 'vscode';
import { FileContent } from '../files/file-content';
import { inert } from '../inert';

/** The editor does not give extensions a document larger than this. */
const longestDocument = 50 * 2 ** 20;

export async function openNew(content: string, language: string, command: string): Promise<void> {
  if (content.length > longestDocument)
    throw new Error(
      `The result is too large for the editor. Write it to a file with "fullrank ${command}" in a terminal.`,
    );
  const document = await vscode.workspace.openTextDocument({ content, language });
  await vscode.window.showTextDocument(document, vscode.ViewColumn.One);
}

export function folderOf(uri: vscode.Uri): vscode.Uri | undefined {
  return uri.scheme === 'file' ? vscode.Uri.joinPath(uri, '..') : vscode.workspace.workspaceFolders?.[0].uri;
}

/** A file beside `source`, named after it. */
export function namedAfter(source: vscode.Uri, ending: string): vscode.Uri | undefined {
  const folder = folderOf(source);
  const stem = posix.basename(source.path).replace(/\.[^.]*(\.gz)?$/, '');
  return folder && vscode.Uri.joinPath(folder, `${stem}-${ending}`);
}

/** Opens a new document that will be saved under this name, with a number if a file or a document has it already. */
export async function openUnsaved(content: string, name: vscode.Uri | undefined, attempt = 1): Promise<void> {
  if (!name) return openNew(content, 'csv', 'predict');
  const numbered = name.with({ path: attempt > 1 ? name.path.replace(/\.\w+$/, `-${attempt}$&`) : name.path });
  const untitled = numbered.with({ scheme: 'untitled' });
  if (new FileContent(untitled).document ?? (await vscode.workspace.fs.stat(numbered).then(Boolean, () => false)))
    return openUnsaved(content, name, attempt + 1);
  const edit = new vscode.WorkspaceEdit();
  const document = await vscode.workspace.openTextDocument(untitled);
  edit.insert(document.uri, new vscode.Position(0, 0), content);
  await vscode.workspace.applyEdit(edit);
  await vscode.window.showTextDocument(document, vscode.ViewColumn.One);
}

function refuseOverwritingData(destination: vscode.Uri, ...data: vscode.Uri[]): void {
  if (data.some((uri) => destination.toString().toLowerCase() === uri.toString().toLowerCase()))
    throw new Error('That is the data itself, which Fullrank never writes to. Choose another name.');
}

/** The path to which the engine can write. */
export function pathOnDisk(destination: vscode.Uri, ...data: vscode.Uri[]): string {
  refuseOverwritingData(destination, ...data);
  if (destination.scheme !== 'file') throw new Error('This can only be written to a disk. Choose a local folder.');
  return destination.fsPath;
}

export async function askWhere(source: vscode.Uri, ending: string, given?: unknown): Promise<vscode.Uri | undefined> {
  return given instanceof vscode.Uri ? given : vscode.window.showSaveDialog({ defaultUri: namedAfter(source, ending) });
}

export async function copy(text: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  void vscode.window.showInformationMessage('Copied to the clipboard.');
}

export async function save(text: string, uri: vscode.Uri, data: vscode.Uri): Promise<void> {
  refuseOverwritingData(uri, data);
  await vscode.workspace.fs.writeFile(uri, new TextEncoder().encode(text));
  void vscode.window.showInformationMessage(inert(`Saved ${new FileContent(uri).name}.`));
}
