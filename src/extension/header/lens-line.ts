import type * as vscode from 'vscode';
import { limits } from '../../core/base/limits';
import { clip, formatCount, listOf, plural } from '../../core/base/wording';
import { dependencyKey, type DependencyOutline, sourcesKey } from '../../core/report/dependency';
import type { Focus } from '../../protocol/panel';
import type { DataFile } from '../files/data-file';
import { inert } from '../inert';

export function showCommand(title: string, uri: vscode.Uri, focus: Focus, tooltip?: string): vscode.Command {
  return { title, tooltip, command: 'fullrank.showFinding', arguments: [uri, focus] };
}

/** The fix is looked up again when it is clicked, so that one from an outdated lens does nothing. */
export function fixCommand(uri: vscode.Uri, dependency: DependencyOutline, fix: string): vscode.Command {
  return { title: inert(fix), command: 'fullrank.applyFix', arguments: [uri, dependencyKey(dependency), fix] };
}

/** The editor does not say how wide it is. These many characters fit 450 pixels, and a laptop's window. */
const besidePanel = 58;
const alone = 110;
const leastTitle = 14;
const longestFix = 28;

/** The lenses above a file's header: as many findings as fit on the line, then "N more". */
export function lensCommands(file: DataFile, scanned: DependencyOutline[]): vscode.Command[] {
  const { uri, session, outline, modelFile } = file;
  const main: vscode.Command = {
    title: session ? `${session.error ? '$(error) ' : ''}Show model` : 'Model this CSV',
    command: 'fullrank.model',
    arguments: [uri],
    tooltip: session?.error?.message ?? outline?.headline,
  };
  const fix = session?.history.fixAt('undo');
  const leading: vscode.Command[] = [];
  if (fix !== undefined)
    leading.push({ title: '$(discard) Undo', tooltip: `Undo "${fix}"`, command: 'fullrank.undo', arguments: [uri] });
  if (modelFile.problem) {
    const title = `$(error) ${inert(modelFile.name)} cannot be used`;
    leading.push({ title, tooltip: modelFile.problem.message, command: 'vscode.open', arguments: [modelFile.uri] });
  }
  const skipped = file.scan?.skipped ?? [];
  const why = `The scan stops at ${formatCount(limits.automaticScanColumns)} design columns, and skipped ${listOf(skipped)}.`;
  const unscanned = showCommand(`${plural(skipped.length, 'column')} not scanned`, uri, { tab: 'dependencies' }, why);
  const trailing = skipped.length === 0 || session ? [] : [unscanned];
  const room = (session ? besidePanel : alone) - widthOf([...leading, ...trailing, ...(session ? [] : [main])]);
  const findings = fitFindings(file, scanned, room);
  // Beside the panel the line is short, so a model's findings and their fixes come first.
  const others = [...leading, ...findings, ...trailing];
  if (!session || session.error) return [main, ...others];
  return widthOf([...others, main]) <= besidePanel ? [...others, main] : others;
}

function fitFindings(file: DataFile, scanned: DependencyOutline[], room: number): vscode.Command[] {
  const { uri, session } = file;
  const own = session?.outline?.dependencies ?? [];
  const isSingled = (dependency: DependencyOutline): number => Number(sourcesKey(dependency) === file.singled);
  const sets = [...own.filter(({ isExpected }) => !isExpected), ...scanned].sort((a, b) => isSingled(b) - isSingled(a));
  const expected = own.find(({ isExpected }) => isExpected);
  const focus: Focus = { tab: 'dependencies', dependency: expected && dependencyKey(expected) };
  const quiet = expected ? [showCommand('All levels kept', uri, focus, expected.message)] : [];
  const more = (count: number): vscode.Command[] =>
    count > 0 ? [showCommand(`${formatCount(count)} more`, uri, { tab: 'dependencies' })] : [];
  const shown: vscode.Command[] = [];
  let count = 0;
  for (const dependency of sets) {
    const left = room - widthOf([...shown, ...more(sets.length - count - 1), ...quiet]);
    const commands = findingCommands(file, dependency, count === 0 ? left : Infinity);
    if (count > 0 && widthOf(commands) > left) break;
    shown.push(...commands);
    count++;
  }
  return [...shown, ...more(sets.length - count), ...quiet];
}

/** A finding and its fix, with their titles cut to the room. */
function findingCommands({ uri, session }: DataFile, dependency: DependencyOutline, room: number): vscode.Command[] {
  const isInModel = session?.outline?.dependencies.includes(dependency);
  const { title, severity, message } = dependency;
  const fix =
    severity === 'warning' ? dependency.fixes.slice(0, 1).map((first) => fixCommand(uri, dependency, first.title)) : [];
  const cutFix = fix.map((command) => ({ ...command, title: clip(command.title, longestFix), tooltip: command.title }));
  const icon = isInModel ? (severity === 'warning' ? '$(warning) ' : '$(info) ') : '';
  const text = inert(clip(title, Math.max(leastTitle, room - widthOf(cutFix) - 5)));
  const tab = isInModel && !session?.error ? 'design' : 'dependencies';
  return [showCommand(icon + text, uri, { tab, dependency: dependencyKey(dependency) }, message), ...cutFix];
}

/** An icon is two characters wide, and the bar between lenses three. */
function widthOf(commands: vscode.Command[]): number {
  return commands.reduce((width, { title }) => width + title.replace(/\$\(\w+\)/g, 'x').length + 3, 0);
}
