import * as vscode from 'vscode';

export function tabUri({ input }: vscode.Tab): vscode.Uri | undefined {
  return input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom ? input.uri : undefined;
}

export function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
}

export function tabOf(uri: vscode.Uri): vscode.Tab | undefined {
  const tabs = allTabs().filter((tab) => tabUri(tab)?.toString() === uri.toString());
  return tabs.find(({ isActive }) => isActive) ?? tabs[0];
}

export function activeTabUri(): vscode.Uri | undefined {
  const { activeTab } = vscode.window.tabGroups.activeTabGroup;
  return activeTab && tabUri(activeTab);
}

/** Selects a line, counted from 1, in the tab that shows the file. `vscode.open` also reaches files too large for a document. */
export async function revealLine(uri: vscode.Uri, line: number, panelColumn?: vscode.ViewColumn): Promise<void> {
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  await vscode.commands.executeCommand('vscode.open', uri, { viewColumn: columnFor(uri, panelColumn), selection });
}

/** Where to open a file so that it does not cover a panel in this column. */
export function columnFor(uri: vscode.Uri, panelColumn: vscode.ViewColumn | undefined): vscode.ViewColumn {
  const own = tabOf(uri)?.group.viewColumn;
  if (own && own !== panelColumn) return own;
  return panelColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Two : vscode.ViewColumn.One;
}
