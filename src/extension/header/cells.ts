import * as vscode from 'vscode';
import type { DependencyOutline } from '../../core/report/dependency';
import type { Outline } from '../../core/report/outline';
import type { DataFile } from '../files/data-file';
import type { DataFiles } from '../files/data-files';
import { tableDocuments } from '../files/file-content';
import { inert } from '../inert';
import { fixCommand } from './lens-line';

const mostRelated = 20;
const mostDiagnostics = 500;

/** A hover on each header cell, and a diagnostic on those of a model's dependent sets, with their fixes as quick fixes. */
export function annotateCells(files: DataFiles): vscode.Disposable {
  const { languages } = vscode;
  const collection = languages.createDiagnosticCollection('fullrank');
  return vscode.Disposable.from(
    collection,
    files.onDidChange((uri) => collection.set(uri, [...diagnose(files.find(uri)).keys()])),
    languages.registerHoverProvider(tableDocuments, { provideHover: ({ uri }, at) => hover(files.find(uri), at) }),
    languages.registerCodeActionsProvider(
      tableDocuments,
      { provideCodeActions: ({ uri }, range) => quickFixes(files.find(uri), range) },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
  );
}

/** Where each column's name is. A column with no cell in the header gets an empty range at its start. */
function headerCells({ headerLine, columns }: Outline): vscode.Range[] {
  return columns.map(({ place = [headerLine - 1, 0, headerLine - 1, 0] }) => new vscode.Range(...place));
}

function hover(file: DataFile | undefined, position: vscode.Position): vscode.Hover | undefined {
  if (!file?.outline) return undefined;
  const cells = headerCells(file.outline);
  const column = cells.findIndex((cell) => !cell.isEmpty && cell.contains(position));
  if (column < 0) return undefined;
  const { name, facts } = file.outline.columns[column];
  // Nothing in a code block takes effect, and no line can close it, since each starts with a label.
  const text = [`Column: ${name}`, ...facts].map(inert).join('\n');
  return new vscode.Hover(new vscode.MarkdownString().appendCodeblock(text, 'plaintext'), cells[column]);
}

function quickFixes(file: DataFile | undefined, range: vscode.Range): vscode.CodeAction[] {
  const here = [...diagnose(file)].filter(([diagnostic]) => diagnostic.range.intersection(range));
  if (!file || here.length === 0) return [];
  const quickFix = (command: vscode.Command, more?: Partial<vscode.CodeAction>): vscode.CodeAction =>
    Object.assign(new vscode.CodeAction(command.title, vscode.CodeActionKind.QuickFix), { command }, more);
  const byDependency = new Map(here.map(([diagnostic, dependency]) => [dependency, diagnostic]));
  const actions = [...byDependency].flatMap(([dependency, diagnostic]) =>
    dependency.fixes.map(({ title }, index) => {
      const isPreferred = index === 0 && dependency.severity === 'warning';
      return quickFix(fixCommand(file.uri, dependency, title), { diagnostics: [diagnostic], isPreferred });
    }),
  );
  const warnings = file.outline?.dependencies.filter(({ severity }) => severity === 'warning') ?? [];
  const fixAll = { title: 'Fix all dependencies', command: 'fullrank.fixAll', arguments: [file.uri] };
  return warnings.length > 1 ? [...actions, quickFix(fixAll)] : actions;
}

function diagnose(file: DataFile | undefined): Map<vscode.Diagnostic, DependencyOutline> {
  const outline = file?.session?.outline;
  if (!file || !outline?.dependencies.length) return new Map();
  const cells = headerCells(outline);
  const cellOf = new Map(outline.columns.map(({ name }, at) => [name, new vscode.Location(file.uri, cells[at])]));
  const placeOf = (name: string): vscode.Location => cellOf.get(name) as vscode.Location;
  const places = outline.dependencies
    .filter(({ isExpected }) => !isExpected)
    .flatMap((dependency) => dependency.sources.map((source) => ({ dependency, source })));
  const entries = places.slice(0, mostDiagnostics).map(({ dependency, source }) => {
    const severity = vscode.DiagnosticSeverity[dependency.severity === 'warning' ? 'Warning' : 'Information'];
    const diagnostic = new vscode.Diagnostic(placeOf(source).range, inert(dependency.message), severity);
    const relatedInformation = dependency.sources
      .filter((other) => other !== source)
      .slice(0, mostRelated)
      .map((other) => new vscode.DiagnosticRelatedInformation(placeOf(other), `${inert(other)} is in the same set`));
    Object.assign(diagnostic, { source: 'Fullrank', code: dependency.cause, relatedInformation });
    return [diagnostic, dependency] as const;
  });
  return new Map(entries);
}
