import * as vscode from 'vscode';
import type { Focus } from '../../protocol/panel';
import { readView } from '../../protocol/stored-view';
import type { DataFile } from '../files/data-file';
import type { DataFiles } from '../files/data-files';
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
    files.onDidRename(({ oldUri, newUri }) => {
      const { frame } = this.panels.get(oldUri.toString()) ?? {};
      if (!frame) return;
      this.create(files.open(newUri), frame.viewColumn);
      frame.dispose();
    });
  }

  get activeUri(): vscode.Uri | undefined {
    return [...this.panels.values()].find(({ frame }) => frame.active)?.file.uri;
  }

  show(file: DataFile, focus?: Focus): void {
    const known = this.panels.get(file.content.key);
    known?.frame.reveal();
    // Panels share a group, so that a second one does not split the window again.
    const panel = known ?? this.create(file, [...this.panels.values()][0]?.frame.viewColumn);
    if (focus) panel.focus(focus);
  }

  close(uri: vscode.Uri): void {
    this.panels.get(uri.toString())?.frame.dispose();
  }

  async deserializeWebviewPanel(frame: vscode.WebviewPanel, stored: unknown): Promise<void> {
    const { uri, unread } = readView(stored);
    if (unread !== undefined && unread === stored)
      void vscode.window.showWarningMessage(
        "A Fullrank panel's tab and open sections could not be read; they may be from a newer Fullrank. Its model is not affected.",
      );
    if (uri === undefined && unread !== undefined) return;
    if (uri === undefined || this.panels.has(uri)) return void frame.dispose();
    const file = this.files.open(vscode.Uri.parse(uri));
    const hold = this.files.hold(file);
    await file.opened;
    this.attach(frame, file);
    hold.dispose();
  }

  private create(file: DataFile, column = vscode.ViewColumn.Beside): Panel {
    return this.attach(
      vscode.window.createWebviewPanel(panelType, `Model: ${file.content.name}`, column, {
        retainContextWhenHidden: true,
      }),
      file,
    );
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
