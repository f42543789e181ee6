import * as vscode from 'vscode';
import type { EngineClient } from '../model/engine-client';
import { DataFile } from './data-file';
import type { Store } from './store';

export function tabUri({ input }: vscode.Tab): vscode.Uri | undefined {
  return input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom ? input.uri : undefined;
}

export function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
}

/** The open CSVs. One lives while a tab shows it or something, such as its panel, holds it. */
export class DataFiles implements vscode.Disposable {
  private readonly files = new Map<string, DataFile>();
  private readonly held = new Map<DataFile, number>();
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  private readonly renames = new vscode.EventEmitter<{ oldUri: vscode.Uri; newUri: vscode.Uri }>();
  private readonly disposables: vscode.Disposable[];
  /** Fires when a file's findings change, and when it closes. */
  readonly onDidChange = this.changes.event;
  readonly onDidRename = this.renames.event;

  constructor(
    private readonly engine: EngineClient,
    private readonly store: Store,
  ) {
    const { workspace, window } = vscode;
    this.disposables = [
      this.changes,
      this.renames,
      workspace.onDidChangeTextDocument(
        ({ document, contentChanges }) => contentChanges.length > 0 && this.find(document.uri)?.contentChanged(),
      ),
      workspace.onDidOpenTextDocument(({ uri }) => this.find(uri)?.contentChanged()),
      workspace.onDidCloseTextDocument(({ uri }) => {
        this.prune();
        // Unsaved edits may have been thrown away.
        this.find(uri)?.contentChanged();
      }),
      workspace.onDidRenameFiles(({ files }) => files.forEach((rename) => this.moveModel(rename))),
      workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration('fullrank') && this.files.forEach((file) => void file.rescan()),
      ),
      window.tabGroups.onDidChangeTabs(({ closed }) => closed.length > 0 && this.prune()),
    ];
  }

  find(uri: vscode.Uri): DataFile | undefined {
    return this.files.get(uri.toString());
  }

  open(uri: vscode.Uri): DataFile {
    const known = this.find(uri);
    if (known) return known;
    const file = new DataFile(uri, this.engine, this.store);
    file.onDidChange(() => this.changes.fire(uri));
    this.files.set(uri.toString(), file);
    return file;
  }

  /** Keeps a file open without a tab until the result is disposed. */
  hold(file: DataFile): vscode.Disposable {
    const count = (change: number): unknown => this.held.set(file, (this.held.get(file) ?? 0) + change);
    count(1);
    return new vscode.Disposable(() => {
      count(-1);
      this.prune();
    });
  }

  dispose(): void {
    for (const disposable of [...this.disposables, ...this.files.values()]) disposable.dispose();
  }

  private moveModel({ oldUri, newUri }: { oldUri: vscode.Uri; newUri: vscode.Uri }): void {
    const stored = this.store.get(oldUri.toString());
    if (!stored) return;
    const opened = this.find(newUri);
    if (opened) void opened.requireSession().adopt(stored.model);
    else this.store.set(newUri.toString(), stored);
    this.renames.fire({ oldUri, newUri });
    this.store.set(oldUri.toString(), undefined);
  }

  private prune(): void {
    const shown = new Set(allTabs().map((tab) => tabUri(tab)?.toString()));
    for (const [key, file] of this.files) {
      if (shown.has(key) || this.held.get(file)) continue;
      this.files.delete(key);
      this.held.delete(file);
      file.dispose();
      // The next untitled document takes over this one's name.
      if (file.uri.scheme === 'untitled') this.store.set(file.uri.toString(), undefined);
      this.changes.fire(file.uri);
    }
  }
}
