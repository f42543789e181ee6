import * as vscode from 'vscode';
import { applyPatch, type Patch } from '../../core/model/patch';
import { dependencyKey } from '../../core/report/dependency';
import type { Focus } from '../../protocol/panel';
import type { DataFile } from '../files/data-file';
import { allTabs, tabUri, type DataFiles } from '../files/data-files';
import { isTable } from '../files/file-content';
import { inert } from '../inert';
import type { Panels } from '../panel/panels';
import { exportCoefficients, exportDesign, exportScript, predictOnAnother, saveModel, saveSvg } from './hand-on';
import { openSample } from './samples';

export function registerCommands(
  context: vscode.ExtensionContext,
  files: DataFiles,
  panels: Panels,
): vscode.Disposable[] {
  /** A command on the file that is passed, or else the one that the user is looking at. */
  const onFile = <Inputs extends unknown[]>(
    id: string,
    run: (file: DataFile, ...inputs: Inputs) => unknown,
  ): vscode.Disposable =>
    vscode.commands.registerCommand(`fullrank.${id}`, async (given: unknown, ...inputs: Inputs) => {
      const uri = given instanceof vscode.Uri ? given : (panels.activeUri ?? (await chooseFile()));
      if (!uri) return;
      const file = files.open(uri);
      const hold = files.hold(file);
      try {
        await file.opened;
        await run(file, ...inputs);
      } catch (error) {
        void vscode.window.showErrorMessage(inert(error instanceof Error ? error.message : String(error)));
      } finally {
        hold.dispose();
      }
    });
  const show = async (file: DataFile, focus?: Focus): Promise<void> => {
    const isShown = allTabs().some((tab) => tabUri(tab)?.toString() === file.content.key);
    if (!isShown && panels.activeUri?.toString() !== file.content.key)
      await vscode.commands.executeCommand('vscode.open', file.uri, vscode.ViewColumn.One);
    panels.show(file, focus);
  };

  return [
    onFile('model', (file) => show(file)),
    onFile('showDesign', (file) => show(file, { tab: 'design' })),
    onFile('compareEncodings', (file) => show(file, { tab: 'encodings' })),
    onFile('findDependencies', (file) => show(file, { tab: 'dependencies' }).then(() => file.findDependencies())),
    onFile('predict', predictOnAnother),
    onFile('saveModel', saveModel),
    onFile('exportScript', exportScript),
    onFile('exportCoefficients', exportCoefficients),
    onFile('exportDesign', exportDesign),
    onFile('saveSvg', saveSvg),
    onFile('showFinding', show),
    onFile('fixAll', (file) => file.session?.fixAll()),
    onFile('applyFix', ({ session }, dependency: string, fix: string) => {
      const found = session?.outline?.dependencies
        .find((each) => dependencyKey(each) === dependency)
        ?.fixes.find(({ title }) => title === fix);
      return found && !session?.isBusy && session?.edit(found.patch);
    }),
    onFile('forgetModel', (file) => {
      panels.close(file.uri);
      file.forgetModel();
    }),
    // The walkthrough's buttons: a sample under a given model, on a given tab.
    vscode.commands.registerCommand('fullrank.showSample', async (name: string, patch: Patch, focus: Focus) => {
      const uri = await openSample(context, name);
      if (!uri) return;
      const file = files.open(uri);
      await file.opened;
      void file.requireSession().adopt(applyPatch({ version: 1 }, patch));
      panels.show(file, focus);
    }),
    vscode.commands.registerCommand(
      'fullrank.openSample',
      async (name: unknown) => void (await openSample(context, typeof name === 'string' ? name : undefined)),
    ),
  ];
}

/** The table in the active tab, else one that is visible, else whichever the user picks. */
async function chooseFile(): Promise<vscode.Uri | undefined> {
  const { activeTabGroup, all } = vscode.window.tabGroups;
  const uris = [activeTabGroup, ...all].flatMap(({ activeTab }) => (activeTab && tabUri(activeTab)) ?? []);
  const holdsTable = (uri: vscode.Uri): boolean =>
    /\.(csv|tsv|tab|txt|dat)$/i.test(uri.path) ||
    vscode.workspace.textDocuments.some(
      (document) =>
        document.uri.toString() === uri.toString() &&
        (isTable(document) || (document.isUntitled && document.languageId === 'plaintext')),
    );
  return (
    uris.find(holdsTable) ??
    (await vscode.window.showOpenDialog({ title: 'Choose a CSV', filters: { Tables: ['csv', 'tsv', 'txt'] } }))?.[0]
  );
}
