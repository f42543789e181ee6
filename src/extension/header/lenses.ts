import * as vscode from 'vscode';
import { formatCount, listOf, plural } from '../../core/base/wording';
import { dependencyKey } from '../../core/report/dependency';
import type { DependencyOutline } from '../../core/report/outline';
import type { Focus } from '../../protocol/panel';
import type { DataFile } from '../files/data-file';
import { allTabs, tabUri, type DataFiles } from '../files/data-files';
import { inert } from '../inert';

const mostSets = 3;
const longestTitle = 70;

export class Lenses implements vscode.CodeLensProvider {
  readonly onDidChangeCodeLenses: vscode.Event<void>;

  constructor(private readonly files: DataFiles) {
    this.onDidChangeCodeLenses = (listener: () => void) => files.onDidChange(() => listener());
  }

  provideCodeLenses({ uri }: vscode.TextDocument): vscode.CodeLens[] {
    if (isOnlyInDiff(uri)) return [];
    const file = this.files.open(uri);
    const line = (file.outline?.headerLine ?? 1) - 1;
    return lensCommands(file).map((command) => new vscode.CodeLens(new vscode.Range(line, 0, line, 0), command));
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

export function showCommand(title: string, uri: vscode.Uri, focus: Focus): vscode.Command {
  return { title, command: 'fullrank.showFinding', arguments: [uri, focus] };
}

/** The fix is looked up again when it is clicked, so that one from an outdated lens does nothing. */
export function fixCommand(uri: vscode.Uri, dependency: DependencyOutline, fix: string): vscode.Command {
  return { title: inert(fix), command: 'fullrank.applyFix', arguments: [uri, dependencyKey(dependency), fix] };
}

function lensCommands({ uri, session, outline, modelFile }: DataFile): vscode.Command[] {
  const commands: vscode.Command[] = [
    {
      title: session ? `${session.error ? '$(error) ' : ''}Show model` : 'Model this CSV',
      command: 'fullrank.model',
      arguments: [uri],
      tooltip: session?.error?.message ?? outline?.headline,
    },
  ];
  if (modelFile.problem)
    commands.push({
      title: `$(error) ${inert(modelFile.name)} cannot be used`,
      tooltip: modelFile.problem.message,
      command: 'vscode.open',
      arguments: [modelFile.uri],
    });
  const { dependencies = [], skipped = [] } = outline ?? {};
  for (const dependency of dependencies.slice(0, mostSets)) {
    const { title, severity, message, fixes, cause } = dependency;
    const icon = session ? (severity === 'warning' ? '$(warning) ' : '$(info) ') : '';
    const text = inert(title.length > longestTitle ? `${title.slice(0, longestTitle - 1)}…` : title);
    const focus: Focus = {
      tab: session && !session.error ? 'design' : 'dependencies',
      dependency: dependencyKey(dependency),
    };
    commands.push({ ...showCommand(icon + text, uri, focus), tooltip: message });
    if (severity === 'warning' && fixes.length > 0) commands.push(fixCommand(uri, dependency, fixes[0].title));
    else if (cause === 'dummy-trap')
      commands.push({
        ...showCommand('Keep all levels', uri, { tab: 'encodings' }),
        tooltip: 'See what dropping a level would change',
      });
  }
  if (dependencies.length > mostSets)
    commands.push(showCommand(`${formatCount(dependencies.length - mostSets)} more`, uri, { tab: 'dependencies' }));
  if (skipped.length > 0)
    commands.push({
      ...showCommand(`${plural(skipped.length, 'column')} not scanned`, uri, { tab: 'dependencies' }),
      tooltip: `The scan stops at 2,000 design columns, and skipped ${listOf(skipped)}.`,
    });
  // Beside the panel the line is short, so a model's findings and their fixes come first.
  return session && !session.error ? [...commands.slice(1), commands[0]] : commands;
}
