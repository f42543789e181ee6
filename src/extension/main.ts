import * as vscode from 'vscode';
import { registerCommands } from './commands/commands';
import { DataFiles } from './files/data-files';
import { Store } from './files/store';
import { annotateCells } from './header/cells';
import { showLenses } from './header/lenses';
import { shareUndoKeys, showStatus } from './header/status';
import { EngineClient } from './model/engine-client';
import { Panels, panelType } from './panel/panels';

/** Only registers things: the worker starts with the first question about a file. */
export function activate(context: vscode.ExtensionContext): void {
  const engine = new EngineClient(context.asAbsolutePath('dist/worker.js'));
  const files = new DataFiles(engine, new Store(context.workspaceState));
  const panels = new Panels(files, context.extensionUri);
  context.subscriptions.push(
    files,
    engine,
    showLenses(files),
    annotateCells(files),
    vscode.window.registerWebviewPanelSerializer(panelType, panels),
    showStatus(files, panels),
    shareUndoKeys(files),
    ...registerCommands(context, files, panels),
  );
}
