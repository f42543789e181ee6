import * as vscode from 'vscode';
import { memoize } from '../../core/base/memoize';
import { sourcesKey } from '../../core/report/dependency';
import type { DataFile } from '../files/data-file';
import type { DataFiles } from '../files/data-files';
import { tableDocuments } from '../files/file-content';
import { allTabs, tabOf } from '../files/tabs';
import { lensCommands } from './lens-line';

export function showLenses(files: DataFiles): vscode.Disposable {
  /** For each file, the sets that its models have held. Once out of the model, such a set has been dealt with. */
  const addressed = new WeakMap<DataFile, Set<string>>();
  return vscode.languages.registerCodeLensProvider(tableDocuments, {
    // After a reload the editor shows the lenses that it remembers, without their commands, until it asks again.
    onDidChangeCodeLenses: (listener: () => void) =>
      vscode.Disposable.from(
        files.onDidChange(() => listener()),
        vscode.window.onDidChangeVisibleTextEditors(() => listener()),
      ),
    provideCodeLenses({ uri }) {
      if (isOnlyInDiff(uri)) return [];
      const file = files.open(uri);
      const held = memoize(addressed, file, () => new Set<string>());
      if (!file.session) held.clear();
      for (const dependency of file.session?.outline?.dependencies ?? []) held.add(sourcesKey(dependency));
      // The scan's other lenses stay when a model starts, as a click on one of them makes it.
      const scanned = (file.scan?.dependencies ?? []).filter((dependency) => !held.has(sourcesKey(dependency)));
      const line = (file.outline?.headerLine ?? 1) - 1;
      const header = new vscode.Range(line, 0, line, 0);
      return lensCommands(file, scanned).map((command) => new vscode.CodeLens(header, command));
    },
  });
}

function isOnlyInDiff(uri: vscode.Uri): boolean {
  const sides = allTabs().flatMap(({ input }) =>
    input instanceof vscode.TabInputTextDiff ? [input.original, input.modified] : [],
  );
  return sides.some((side) => side.toString() === uri.toString()) && !tabOf(uri);
}
