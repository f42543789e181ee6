import * as vscode from 'vscode';
import { memoize } from '../../core/base/memoize';
import { sourcesKey, type DependencyOutline } from '../../core/report/dependency';
import type { DataFile } from '../files/data-file';
import type { DataFiles } from '../files/data-files';
import { allTabs, tabUri } from '../files/tabs';
import { lensCommands } from './lens-line';

export class Lenses implements vscode.CodeLensProvider {
  readonly onDidChangeCodeLenses: vscode.Event<void>;

  /** For each file, the sets that its models have held. Once out of the model, such a set has been dealt with. */
  private readonly addressed = new WeakMap<DataFile, Set<string>>();

  constructor(private readonly files: DataFiles) {
    // After a reload the editor shows the lenses that it remembers, without their commands, until it asks again.
    this.onDidChangeCodeLenses = (listener: () => void) =>
      vscode.Disposable.from(
        files.onDidChange(() => listener()),
        vscode.window.onDidChangeVisibleTextEditors(() => listener()),
      );
  }

  provideCodeLenses({ uri }: vscode.TextDocument): vscode.CodeLens[] {
    if (isOnlyInDiff(uri)) return [];
    const file = this.files.open(uri);
    const line = (file.outline?.headerLine ?? 1) - 1;
    return lensCommands(file, this.unaddressed(file)).map(
      (command) => new vscode.CodeLens(new vscode.Range(line, 0, line, 0), command),
    );
  }

  /** What the scan found and no model has held. Its lenses stay when a model starts, as a click on one of them makes it. */
  private unaddressed(file: DataFile): DependencyOutline[] {
    const held = memoize(this.addressed, file, () => new Set<string>());
    if (!file.session) held.clear();
    for (const dependency of file.session?.outline?.dependencies ?? []) held.add(sourcesKey(dependency));
    return (file.scan?.dependencies ?? []).filter((dependency) => !held.has(sourcesKey(dependency)));
  }
}

function isOnlyInDiff(uri: vscode.Uri): boolean {
  const key = uri.toString();
  const tabs = allTabs();
  const isInDiff = tabs.some(
    ({ input }) =>
      input instanceof vscode.TabInputTextDiff &&
      [input.original, input.modified].some((side) => side.toString() === key),
  );
  return isInDiff && !tabs.some((tab) => tabUri(tab)?.toString() === key);
}
