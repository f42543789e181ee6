import * as vscode from 'vscode';
import type { DataFiles } from '../files/data-files';

/** While a fix is the last thing done in a CSV's editor, the keys for undo and redo are the model's. See `keybindings` in package.json. */
export function shareUndoKeys(files: DataFiles): vscode.Disposable {
  const known = { undo: false, redo: false };
  const update = (): void => {
    const uri = vscode.window.activeTextEditor?.document.uri;
    for (const direction of ['undo', 'redo'] as const) {
      const isFix = (uri && files.find(uri)?.session?.history.fixAt(direction)) !== undefined;
      if (isFix !== known[direction])
        void vscode.commands.executeCommand('setContext', `fullrank.${direction}IsFix`, isFix);
      known[direction] = isFix;
    }
  };
  return vscode.Disposable.from(files.onDidChange(update), vscode.window.onDidChangeActiveTextEditor(update));
}
