import * as vscode from 'vscode';
import { inert } from '../inert';
import type { EngineClient } from '../model/engine-client';
import { DataFile } from './data-file';
import { isTableName } from './file-content';
import { ModelFile } from './model-file';
import type { Store } from './store';
import { activeTabUri, allTabs, tabUri } from './tabs';

interface Move {
  oldUri: vscode.Uri;
  newUri: vscode.Uri;
}

/** The open CSVs. One lives while a tab shows it or something, such as its panel, holds it. */
export class DataFiles implements vscode.Disposable {
  private readonly files = new Map<string, DataFile>();
  private readonly held = new Map<DataFile, number>();
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  private readonly moves = new vscode.EventEmitter<Move>();
  private readonly disposables: vscode.Disposable[];
  /** Fires when a file's findings change, and when it closes. */
  readonly onDidChange = this.changes.event;
  readonly onDidMove = this.moves.event;

  constructor(
    private readonly engine: EngineClient,
    private readonly store: Store,
  ) {
    const { workspace, window } = vscode;
    this.disposables = [
      this.changes,
      this.moves,
      workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0) this.find(document.uri)?.contentChanged();
        this.find(document.uri)?.followEncoding(document);
      }),
      workspace.onDidOpenTextDocument((document) => {
        this.find(document.uri)?.contentChanged();
        this.find(document.uri)?.followEncoding(document);
      }),
      workspace.onDidSaveTextDocument((document) => {
        this.find(document.uri)?.followEncoding(document, true);
        this.followSaveAs(document);
      }),
      workspace.onDidCloseTextDocument(({ uri }) => {
        this.prune();
        // Unsaved edits may have been thrown away.
        this.find(uri)?.contentChanged();
      }),
      workspace.onDidRenameFiles(({ files }) => files.forEach((rename) => void this.followRename(rename))),
      workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration('fullrank') && this.files.forEach((file) => void file.rescan()),
      ),
      window.tabGroups.onDidChangeTabs(({ closed }) => closed.length > 0 && this.prune()),
    ];
  }

  find(uri: vscode.Uri | undefined): DataFile | undefined {
    return uri && this.files.get(uri.toString());
  }

  /** The open files that have a model. */
  get modelled(): DataFile[] {
    return [...this.files.values()].filter(({ session }) => session);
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

  /** Holds a file for some work, which starts once its model has been taken up. */
  async using(uri: vscode.Uri, work: (file: DataFile) => unknown): Promise<void> {
    const file = this.open(uri);
    const hold = this.hold(file);
    await file.opened.then(() => work(file)).finally(() => void hold.dispose());
  }

  dispose(): void {
    for (const disposable of [...this.disposables, ...this.files.values()]) disposable.dispose();
  }

  /** A file takes its models along, stored and saved, and a folder those of all the files in it. */
  private async followRename({ oldUri, newUri }: Move): Promise<void> {
    const from = oldUri.toString();
    const to = newUri.toString();
    for (const key of this.store.files().filter((each) => each === from || each.startsWith(`${from}/`))) {
      this.carryModel({ oldUri: vscode.Uri.parse(key), newUri: vscode.Uri.parse(to + key.slice(from.length)) }, true);
      this.store.set(key, undefined);
    }
    if (!isTableName(oldUri)) return;
    const former = new ModelFile(oldUri);
    const present = new ModelFile(newUri);
    await present.takeOver(former).catch((error: Error) => {
      void vscode.window.showWarningMessage(inert(`${former.name} could not become ${present.name}: ${error.message}`));
    });
  }

  /** The editor has no event for Save As. It saves a copy of the active document under another name, and only then swaps the tabs. */
  private followSaveAs(saved: vscode.TextDocument): void {
    const oldUri = activeTabUri();
    const source = this.find(oldUri);
    const document = source?.session && source.content.document;
    if (!oldUri || !document || document === saved || Math.abs(document.lineCount - saved.lineCount) > 2) return;
    // Saving may trim spaces, and add or change line ends.
    const [before, after] = [document, saved].map((each) => each.getText().replace(/\s+/g, ''));
    if (before !== after) return;
    this.carryModel({ oldUri, newUri: saved.uri }, false);
    this.find(saved.uri)?.followEncoding(saved, true);
  }

  private carryModel(move: Move, withModelFile: boolean): void {
    const stored = this.store.get(move.oldUri.toString());
    if (!stored) return;
    const fileText =
      withModelFile && stored.fileText ? new ModelFile(move.newUri).pointedAtData(stored.fileText) : undefined;
    const carried = { ...stored, fileText };
    const opened = this.find(move.newUri);
    if (opened) opened.takeUp(carried);
    else this.store.set(move.newUri.toString(), carried);
    this.moves.fire(move);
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
