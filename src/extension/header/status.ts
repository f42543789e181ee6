import * as vscode from 'vscode';
import { plural } from '../../core/base/wording';
import type { DataFiles } from '../files/data-files';
import { activeTabUri } from '../files/tabs';
import type { Panels } from '../panel/panels';
import { showCommand } from './lens-line';

/** The findings in the status bar, for files too large for the editor to show lenses. */
export function showStatus(files: DataFiles, panels: Panels): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('fullrank.status', vscode.StatusBarAlignment.Right);
  item.name = 'Fullrank';
  const update = (): void => {
    const uri = panels.active?.uri ?? activeTabUri();
    const session = files.find(uri)?.session;
    if (!uri || !session) return item.hide();
    const { dependencies = [], headline } = session.outline ?? {};
    const icon = dependencies.some(({ severity }) => severity === 'warning') ? '$(warning)' : '$(info)';
    const findings = dependencies.length
      ? `${icon} ${plural(dependencies.length, 'dependent set')}`
      : '$(check) Full rank';
    item.text = session.isBusy ? '$(sync~spin) Fitting' : session.error ? '$(error) Model not fitted' : findings;
    item.tooltip = `Fullrank: ${headline ?? 'show the model'}`;
    item.command = showCommand('Show findings', uri, { tab: dependencies.length ? 'dependencies' : 'coefficients' });
    item.show();
  };
  const { tabGroups } = vscode.window;
  return vscode.Disposable.from(
    item,
    files.onDidChange(update),
    panels.onDidChangeActive(update),
    tabGroups.onDidChangeTabs(update),
    tabGroups.onDidChangeTabGroups(update),
  );
}

/** While a fix is the last thing done in a CSV's editor, the keys for undo and redo are the model's. See `keybindings` in package.json. */
export function shareUndoKeys(files: DataFiles): vscode.Disposable {
  const known = { undo: false, redo: false };
  const update = (): void => {
    const uri = vscode.window.activeTextEditor?.document.uri;
    for (const direction of ['undo', 'redo'] as const) {
      const isFix = files.find(uri)?.session?.history.fixAt(direction) !== undefined;
      if (isFix !== known[direction])
        void vscode.commands.executeCommand('setContext', `fullrank.${direction}IsFix`, isFix);
      known[direction] = isFix;
    }
  };
  return vscode.Disposable.from(files.onDidChange(update), vscode.window.onDidChangeActiveTextEditor(update));
}
