import * as vscode from 'vscode';
import { registerCommands } from './commands/commands';
import { DataFiles } from './files/data-files';
import { tableDocuments } from './files/file-content';
import { Store } from './files/store';
import { Diagnostics } from './header/diagnostics';
import { headerHover } from './header/hover';
import { Lenses } from './header/lenses';
import { showStatus } from './header/status';
import { shareUndoKeys } from './header/undo-keys';
import { EngineClient } from './model/engine-client';
import { Panels, panelType } from './panel/panels';

/** Only registers things: the worker starts with the first question about a file. */
export function activate(context: vscode.ExtensionContext): void {
  const engine = new EngineClient(context.asAbsolutePath('dist/worker.js'));
  const files = new DataFiles(engine, new Store(context.workspaceState));
  const panels = new Panels(files, context.extensionUri);
  const diagnostics = new Diagnostics(files);
  const { languages, window } = vscode;
  context.subscriptions.push(
    files,
    engine,
    diagnostics,
    languages.registerCodeLensProvider(tableDocuments, new Lenses(files)),
    languages.registerHoverProvider(tableDocuments, headerHover(files)),
    languages.registerCodeActionsProvider(tableDocuments, diagnostics, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
    window.registerWebviewPanelSerializer(panelType, panels),
    showStatus(files, panels),
    shareUndoKeys(files),
    ...registerCommands(context, files, panels),
  );
}
