import * as vscode from 'vscode';
import { registerCommands } from './commands';
import { DataFiles } from './data-files';
import { Diagnostics } from './diagnostics';
import { EngineClient } from './engine-client';
import { tableDocuments } from './file-content';
import { headerHover } from './hover';
import { Lenses } from './lenses';
import { Panels, panelType } from './panels';
import { showStatus } from './status';
import { Store } from './store';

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
    ...registerCommands(context, files, panels),
  );
}
