import * as vscode from 'vscode';
import type { DataFiles } from '../files/data-files';
import { FileContent, isTable, isTableName } from '../files/file-content';
import { activeTabUri, tabUri } from '../files/tabs';
import { inert } from '../inert';
import type { Panels } from '../panel/panels';

// Which file a command is for, when it is given none.

/** The table of the active panel or tab, else one that is visible, else whichever the user picks. */
export async function chooseTable(panels: Panels): Promise<vscode.Uri | undefined> {
  return (
    panels.active?.uri ??
    visibleTables()[0] ??
    (
      await vscode.window.showOpenDialog({
        title: 'Choose a Table',
        filters: { Tables: ['csv', 'tsv', 'txt', 'gz', 'parquet', 'xlsx'] },
      })
    )?.[0]
  );
}

/** The file whose model is on screen: the active one if it has a model, else the visible panel's, else whichever the user picks. */
export async function chooseModel(files: DataFiles, panels: Panels): Promise<vscode.Uri | undefined> {
  const active = activeTabUri();
  const own = panels.active ?? (active && files.find(active));
  if (own?.session) return own.uri;
  if (panels.visible.length === 1) return panels.visible[0].uri;
  const modelled = files.modelled.map(({ uri, content, session }) => ({
    label: inert(content.name),
    description: inert(session?.model.formula ?? ''),
    uri,
    isModelled: true,
  }));
  const fresh = visibleTables()
    .filter((uri) => !files.find(uri)?.session)
    .map((uri) => ({
      label: inert(new FileContent(uri).name),
      description: 'has no model yet: open its panel',
      uri,
      isModelled: false,
    }));
  if (modelled.length + fresh.length === 0)
    return void vscode.window.showInformationMessage('There is no model yet. Open a CSV, and run "Model This CSV".');
  const picked = await vscode.window.showQuickPick([...modelled, ...fresh], { title: 'Which model?' });
  if (!picked || picked.isModelled) return picked?.uri;
  return void (await vscode.commands.executeCommand('fullrank.model', picked.uri));
}

function visibleTables(): vscode.Uri[] {
  const { activeTabGroup, all } = vscode.window.tabGroups;
  const uris = [...new Set([activeTabGroup, ...all])].flatMap(
    ({ activeTab }) => (activeTab && tabUri(activeTab)) ?? [],
  );
  return uris.filter((uri) => {
    const { document } = new FileContent(uri);
    return (
      isTableName(uri) ||
      (document && (isTable(document) || (document.isUntitled && document.languageId === 'plaintext')))
    );
  });
}
