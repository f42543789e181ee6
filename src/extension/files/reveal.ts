import * as vscode from 'vscode';
import { allTabs, tabUri } from './data-files';

/** Selects a line, counted from 1, in the tab that shows the file. `vscode.open` also reaches files too large for a document. */
export async function revealLine(uri: vscode.Uri, line: number): Promise<void> {
  const viewColumn =
    allTabs().find((tab) => tabUri(tab)?.toString() === uri.toString())?.group.viewColumn ?? vscode.ViewColumn.One;
  await vscode.commands.executeCommand('vscode.open', uri, {
    viewColumn,
    selection: new vscode.Range(line - 1, 0, line - 1, 0),
  });
}
