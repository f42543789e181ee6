import * as vscode from 'vscode';
import type { DataFiles } from '../files/data-files';
import { FileContent, isTable, isTableName } from '../files/file-content';
import { activeTabUri, tabUri } from '../files/tabs';
import { inert } from '../inert';
import type { Panels } from '../panel/panels';

// Which file a command is for, when it is given none.

/** The table of the active panel or tab, else one that is visible, else whichever the user picks. */
export async function chooseTable(panels: Panels): Promise<vscode.Uri | undefined> {
  const dialog = { title: 'Choose a Table', filters: { Tables: ['csv', 'tsv', 'txt', 'gz', 'parquet', 'xlsx'] } };
  return panels.active?.uri ?? visibleTables()[0] ?? (await vscode.window.showOpenDialog(dialog))?.[0];
}

/** The file whose model is on screen: the active one if it has a model, else the visible panel's, else whichever the user picks. */
export async function chooseModel(files: DataFiles, panels: Panels): Promise<vscode.Uri | undefined> {
  const own = panels.active ?? files.find(activeTabUri());
  if (own?.session) return own.uri;
  if (panels.visible.length === 1) return panels.visible[0].uri;
  const fresh = visibleTables().filter((uri) => !files.find(uri)?.session);
  const items = [...files.modelled.map(({ uri }) => uri), ...fresh].map((uri) => {
    const session = files.find(uri)?.session;
    const description = session ? inert(session.model.formula ?? '') : 'has no model yet: open its panel';
    return { label: inert(new FileContent(uri).name), description, uri };
  });
  if (items.length === 0)
    return void vscode.window.showInformationMessage('There is no model yet. Open a CSV, and run "Model This CSV".');
  const picked = await vscode.window.showQuickPick(items, { title: 'Which model?' });
  if (!picked || !fresh.includes(picked.uri)) return picked?.uri;
  return void (await vscode.commands.executeCommand('fullrank.model', picked.uri));
}

function visibleTables(): vscode.Uri[] {
  const { activeTabGroup, all } = vscode.window.tabGroups;
  const tabs = [...new Set([activeTabGroup, ...all])].flatMap(({ activeTab }) => activeTab ?? []);
  const isNewText = ({ isUntitled, languageId }: vscode.TextDocument): boolean =>
    isUntitled && languageId === 'plaintext';
  return tabs.flatMap((tab) => {
    const uri = tabUri(tab);
    const document = uri && new FileContent(uri).document;
    return uri && (isTableName(uri) || (document && (isTable(document) || isNewText(document)))) ? uri : [];
  });
}
