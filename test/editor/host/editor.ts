// What the host tests ask of the editor.
import * as vscode from 'vscode';
import { until, workspaceFile } from './runner';

const parts = [
  [3, 1],
  [1, 4],
  [5, 9],
  [2, 6],
  [5, 3],
  [5, 8],
  [9, 7],
  [9, 3],
  [2, 3],
  [8, 4],
];

/** A table with one dependent set, `total = a + b`, and a target that is not part of it. */
export const totals = `a,b,total,y\n${parts.map(([a, b]) => `${a},${b},${a + b},${(a * b) % 7}`).join('\n')}\n`;

export const run = (command: string, ...inputs: unknown[]) => vscode.commands.executeCommand(command, ...inputs);

export async function show(name: string, content: string | Uint8Array): Promise<vscode.TextEditor> {
  await run('workbench.action.closeAllEditors');
  return vscode.window.showTextDocument(await workspaceFile(name, content));
}

export async function lenses(uri: vscode.Uri): Promise<vscode.CodeLens[]> {
  return (await run('vscode.executeCodeLensProvider', uri)) as vscode.CodeLens[];
}

export function untilLens(uri: vscode.Uri, text: string): Promise<vscode.CodeLens> {
  return until(
    async () => (await lenses(uri)).find(({ command }) => command?.title.includes(text)),
    `a lens "${text}"`,
  );
}

export function untilDiagnostics(uri: vscode.Uri, count: number): Promise<vscode.Diagnostic[]> {
  return until(
    () => vscode.languages.getDiagnostics(uri).length === count && vscode.languages.getDiagnostics(uri),
    `${count} diagnostics`,
  );
}

export function panelTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(({ input }) => input instanceof vscode.TabInputWebview);
}

export const read = async (uri: vscode.Uri) => new TextDecoder().decode(await vscode.workspace.fs.readFile(uri));
export const beside = (uri: vscode.Uri, ...names: string[]) => vscode.Uri.joinPath(uri, '..', ...names);

export async function rename(from: vscode.Uri, to: vscode.Uri) {
  const edit = new vscode.WorkspaceEdit();
  edit.renameFile(from, to);
  await vscode.workspace.applyEdit(edit);
}

/** The coefficient table of the model that a command without a file acts on, or of that file's. */
export async function coefficients(uri?: vscode.Uri): Promise<string> {
  await run('fullrank.exportCoefficients', uri, 'Markdown');
  const text = vscode.window.activeTextEditor!.document.getText();
  await run('workbench.action.revertAndCloseActiveEditor');
  return text.replaceAll('\\', '');
}
