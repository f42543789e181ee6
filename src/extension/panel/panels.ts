import * as vscode from 'vscode';
import type { Focus } from '../../protocol/panel';
import { readView } from '../../protocol/stored-view';
import type { DataFile } from '../files/data-file';
import type { DataFiles } from '../files/data-files';
import { isStoredName } from '../files/file-content';
import { allTabs, columnFor, tabOf, tabUri } from '../files/tabs';
import { Panel } from './panel';

export const panelType = 'fullrank.panel';

/** The open panels, one for each file at most. */
export class Panels implements vscode.WebviewPanelSerializer {
  private readonly panels = new Map<string, Panel>();
  private readonly activations = new vscode.EventEmitter<void>();
  readonly onDidChangeActive = this.activations.event;

  constructor(
    private readonly files: DataFiles,
    private readonly extensionUri: vscode.Uri,
  ) {
    files.onDidMove(({ oldUri, newUri }) => {
      const { frame } = this.panels.get(oldUri.toString()) ?? {};
      if (!frame) return;
      if (!this.panels.has(newUri.toString()))
        this.create(files.open(newUri), frame.viewColumn ?? vscode.ViewColumn.Two, true);
      frame.dispose();
    });
  }

  get active(): DataFile | undefined {
    return [...this.panels.values()].find(({ frame }) => frame.active)?.file;
  }

  get visible(): DataFile[] {
    return [...this.panels.values()].filter(({ frame }) => frame.visible).map(({ file }) => file);
  }

  /** Shows a file's panel beside the file. Panels share a group, so that a second one does not split the window again. */
  async show(file: DataFile, focus?: Focus): Promise<Panel> {
    const dormant = this.dormantTabs(file);
    const columns = [this.panels.get(file.content.key), ...this.panels.values()].map((each) => each?.frame.viewColumn);
    const column = await this.placeFile(file, columns.find(Boolean) ?? dormant[0]?.group.viewColumn);
    const known = this.panels.get(file.content.key);
    known?.frame.reveal(column);
    const panel = known ?? this.create(file, column);
    if (focus) panel.focus(focus);
    if (dormant.length > 0) await vscode.window.tabGroups.close(dormant, true);
    return panel;
  }

  async deserializeWebviewPanel(frame: vscode.WebviewPanel, stored: unknown): Promise<void> {
    const { uri, unread } = readView(stored);
    if (unread !== undefined && unread === stored)
      void vscode.window.showWarningMessage(
        "A Fullrank panel's tab and open sections could not be read; they may be from a newer Fullrank. Its model is not affected.",
      );
    if (uri === undefined && unread !== undefined) return;
    if (uri === undefined) return void frame.dispose();
    await this.files.using(vscode.Uri.parse(uri), (file) =>
      this.panels.has(file.content.key) ? frame.dispose() : this.attach(frame, file),
    );
  }

  /** Brings the file's tab into view, out of the panels' column if it is there. Gives the column for its panel. */
  private async placeFile({ uri }: DataFile, panelColumn: vscode.ViewColumn | undefined): Promise<vscode.ViewColumn> {
    if (isStoredName(uri)) return panelColumn ?? vscode.ViewColumn.Active;
    const tab = tabOf(uri);
    const viewColumn = columnFor(uri, panelColumn);
    if (!tab?.isActive || tab.group.viewColumn !== viewColumn)
      await vscode.commands.executeCommand('vscode.open', uri, { viewColumn, preview: false });
    const twin = allTabs().find(
      (each) => each.group.viewColumn === panelColumn && tabUri(each)?.toString() === uri.toString(),
    );
    if (twin && !twin.isDirty) await vscode.window.tabGroups.close(twin, true);
    return panelColumn ?? viewColumn + 1;
  }

  /** After a reload, the editor restores a panel only once its tab is shown. Until then it is a tab and nothing more. */
  private dormantTabs(file: DataFile): vscode.Tab[] {
    const live = [...this.panels.values()].map(({ frame }) => frame);
    return allTabs().filter(
      ({ input, label, group }) =>
        input instanceof vscode.TabInputWebview &&
        input.viewType.endsWith(panelType) &&
        label === titleOf(file) &&
        !live.some(({ title, viewColumn }) => title === label && viewColumn === group.viewColumn),
    );
  }

  private create(file: DataFile, viewColumn: vscode.ViewColumn, preserveFocus = false): Panel {
    const options = { retainContextWhenHidden: true };
    const frame = vscode.window.createWebviewPanel(panelType, titleOf(file), { viewColumn, preserveFocus }, options);
    return this.attach(frame, file);
  }

  private attach(frame: vscode.WebviewPanel, file: DataFile): Panel {
    const panel = new Panel(frame, file, vscode.Uri.joinPath(this.extensionUri, 'dist'));
    const hold = this.files.hold(file);
    frame.iconPath = vscode.Uri.joinPath(this.extensionUri, 'media', 'icon.png');
    frame.onDidChangeViewState(() => this.activations.fire());
    frame.onDidDispose(() => {
      this.panels.delete(file.content.key);
      hold.dispose();
    });
    this.panels.set(file.content.key, panel);
    return panel;
  }
}

function titleOf({ content }: DataFile): string {
  return `Model: ${content.name}`;
}
