import { realpath } from 'node:fs/promises';
import * as vscode from 'vscode';

/** Calls back when the file is created, changed or deleted. */
export function watchFile(uri: vscode.Uri, onChange: () => void): vscode.Disposable {
  if (uri.scheme === 'untitled') return new vscode.Disposable(() => undefined);
  // A name may hold characters that a glob would act on, so the folder is watched and the name compared.
  const watcher = vscode.workspace.createFileSystemWatcher(
    new vscode.RelativePattern(vscode.Uri.joinPath(uri, '..'), /\.parquet$/i.test(uri.path) ? '{*,*/*}' : '*'),
  );
  for (const event of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete])
    event((changed) => `${changed.toString()}/`.startsWith(`${uri.toString()}/`) && onChange());
  return watcher;
}

/** The same for the file behind a symbolic link, which the editor does not watch. */
export function watchLinkTarget(uri: vscode.Uri, onChange: () => void): vscode.Disposable {
  const target = uri.scheme === 'file' ? realpath(uri.fsPath).catch(() => uri.fsPath) : Promise.resolve(uri.fsPath);
  const watcher = target.then((path) =>
    path.toLowerCase() === uri.fsPath.toLowerCase() ? undefined : watchFile(vscode.Uri.file(path), onChange),
  );
  return new vscode.Disposable(() => void watcher.then((each) => void each?.dispose()));
}
