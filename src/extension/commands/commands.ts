import * as vscode from 'vscode';
import { applyPatch, type Patch } from '../../core/model/patch';
import { dependencyKey, sourcesKey } from '../../core/report/dependency';
import type { Focus } from '../../protocol/panel';
import type { DataFile } from '../files/data-file';
import type { DataFiles } from '../files/data-files';
import { activeTabUri } from '../files/tabs';
import { inert } from '../inert';
import type { Direction } from '../model/history';
import type { Panels } from '../panel/panels';
import { chooseModel, chooseTable } from './choose';
import * as handOn from './hand-on';
import { openSample } from './samples';

export function registerCommands(
  context: vscode.ExtensionContext,
  files: DataFiles,
  panels: Panels,
): vscode.Disposable[] {
  /** A command on the file that is passed, or else on the one that `choose` finds. */
  const commandOn =
    (choose: () => Promise<vscode.Uri | undefined>) =>
    <Inputs extends unknown[]>(id: string, run: (file: DataFile, ...inputs: Inputs) => unknown): vscode.Disposable =>
      vscode.commands.registerCommand(`fullrank.${id}`, async (given: unknown, ...inputs: Inputs) => {
        const uri = given instanceof vscode.Uri ? given : await choose();
        try {
          if (uri) await files.using(uri, (file) => run(file, ...inputs));
        } catch (error) {
          void vscode.window.showErrorMessage(inert(error instanceof Error ? error.message : String(error)));
        }
      });
  const onTable = commandOn(() => chooseTable(panels));
  const onModel = commandOn(() => chooseModel(files, panels));
  const onHistory = (direction: Direction): vscode.Disposable =>
    commandOn(async () => {
      // A forgotten model is on no screen, but its file may be.
      const active = activeTabUri();
      return files.find(active)?.canStep(direction) ? active : chooseModel(files, panels);
    })(direction, (file) => file.step(direction));

  return [
    onTable('model', (file) => panels.show(file)),
    onTable('modelFile', (file) => panels.show(file)),
    onTable('showDesign', (file) => panels.show(file, { tab: 'design' })),
    onTable('compareEncodings', (file) => panels.show(file, { tab: 'encodings' })),
    onTable('findDependencies', (file) =>
      panels.show(file, { tab: 'dependencies' }).then(() => file.findDependencies()),
    ),
    onTable('showFinding', (file, focus?: Focus) => {
      const asked = file.scan?.dependencies.find((each) => dependencyKey(each) === focus?.dependency);
      if (!file.session) file.singled = asked && sourcesKey(asked);
      return panels.show(file, focus);
    }),
    onModel('predict', handOn.predictOnAnother),
    onModel('saveModel', handOn.saveModel),
    onModel('exportScript', handOn.exportScript),
    onModel('exportCoefficients', handOn.exportCoefficients),
    onModel('exportDesign', handOn.exportDesign),
    onModel('copyMarkdown', handOn.copyMarkdown),
    onModel('exportReport', (file, given?: unknown) => handOn.exportReport(file, panels, given)),
    onModel('export', handOn.chooseExport),
    onModel('exportEffect', handOn.exportEffect),
    onModel('saveSvg', handOn.saveSvg),
    onModel('fixAll', (file) => file.session?.fixAll({ fix: 'Fix all dependencies' })),
    onModel('applyFix', async (file, dependency: string, fix: string) => {
      const found = [...(file.session?.outline?.dependencies ?? []), ...(file.scan?.dependencies ?? [])]
        .filter((each) => dependencyKey(each) === dependency)
        .flatMap(({ fixes }) => fixes)
        .find(({ title }) => title === fix);
      if (!found || file.session?.isBusy) return;
      // A fix from the scan starts the model that it is a change to.
      if (!file.session) await panels.show(file);
      await file.session?.edit(found.patch, { fix });
    }),
    onModel('forgetModel', (file) => forgetModel(file, files, panels)),
    onHistory('undo'),
    onHistory('redo'),
    // The walkthrough's buttons: a sample under a given model, on a given tab.
    vscode.commands.registerCommand('fullrank.showSample', async (name: string, patch: Patch, focus: Focus) => {
      const uri = await openSample(context, name);
      if (!uri) return;
      const file = files.open(uri);
      await file.opened;
      void file.requireSession().adopt(applyPatch({ version: 1 }, patch));
      await panels.show(file, focus);
    }),
    vscode.commands.registerCommand(
      'fullrank.openSample',
      async (name: unknown) => void (await openSample(context, name)),
    ),
  ];
}

/** The file stays open for as long as the notification offers to bring its model back. */
function forgetModel(file: DataFile, files: DataFiles, panels: Panels): void {
  if (!file.session) return;
  const hold = files.hold(file);
  file.forgetModel();
  void vscode.window
    .showInformationMessage(inert(`Forgot the model of ${file.content.name}.`), 'Undo')
    .then(async (choice) => {
      if (choice && !file.session) file.step('undo');
      if (choice) await panels.show(file);
      hold.dispose();
    });
}
