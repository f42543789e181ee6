import * as vscode from 'vscode';
import type { DependencyOutline } from '../../core/report/dependency';
import type { DataFile } from '../files/data-file';
import type { DataFiles } from '../files/data-files';
import { inert } from '../inert';
import { headerCells } from './header-cells';
import { fixCommand } from './lens-line';

const mostRelated = 20;
const mostDiagnostics = 500;

/** A diagnostic on each header cell of a model's dependent sets, with their fixes as quick fixes. */
export class Diagnostics implements vscode.CodeActionProvider, vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection('fullrank');
  private readonly subscription: vscode.Disposable;

  constructor(private readonly files: DataFiles) {
    this.subscription = files.onDidChange((uri) =>
      this.collection.set(
        uri,
        diagnose(files.find(uri)).map(({ diagnostic }) => diagnostic),
      ),
    );
  }

  provideCodeActions({ uri }: vscode.TextDocument, range: vscode.Range): vscode.CodeAction[] {
    const file = this.files.find(uri);
    const here = new Map(
      diagnose(file)
        .filter(({ diagnostic }) => diagnostic.range.intersection(range))
        .map(({ dependency, diagnostic }) => [dependency, diagnostic]),
    );
    const quickFix = (command: vscode.Command, more: Partial<vscode.CodeAction>): vscode.CodeAction =>
      Object.assign(new vscode.CodeAction(command.title, vscode.CodeActionKind.QuickFix), { command }, more);
    const actions = [...here].flatMap(([dependency, diagnostic]) =>
      dependency.fixes.map(({ title }, index) =>
        quickFix(fixCommand(uri, dependency, title), {
          diagnostics: [diagnostic],
          isPreferred: index === 0 && dependency.severity === 'warning',
        }),
      ),
    );
    const hasSeveral =
      here.size > 0 && (file?.outline?.dependencies ?? []).filter(({ severity }) => severity === 'warning').length > 1;
    return hasSeveral
      ? [...actions, quickFix({ title: 'Fix all dependencies', command: 'fullrank.fixAll', arguments: [uri] }, {})]
      : actions;
  }

  dispose(): void {
    this.subscription.dispose();
    this.collection.dispose();
  }
}

function diagnose(file: DataFile | undefined): { dependency: DependencyOutline; diagnostic: vscode.Diagnostic }[] {
  const outline = file?.session?.outline;
  if (!file || !outline?.dependencies.length) return [];
  const cells = headerCells(outline);
  const cellOf = new Map(outline.columns.map(({ name }, column) => [name, cells[column]]));
  const places = outline.dependencies
    .filter(({ isExpected }) => !isExpected)
    .flatMap((dependency) => dependency.sources.map((source) => ({ dependency, source })));
  return places.slice(0, mostDiagnostics).map(({ dependency, source }) => {
    const severity =
      dependency.severity === 'warning' ? vscode.DiagnosticSeverity.Warning : vscode.DiagnosticSeverity.Information;
    const diagnostic = new vscode.Diagnostic(cellOf.get(source) as vscode.Range, inert(dependency.message), severity);
    diagnostic.source = 'Fullrank';
    diagnostic.code = dependency.cause;
    diagnostic.relatedInformation = dependency.sources
      .filter((other) => other !== source)
      .slice(0, mostRelated)
      .map(
        (other) =>
          new vscode.DiagnosticRelatedInformation(
            new vscode.Location(file.uri, cellOf.get(other) as vscode.Range),
            `${inert(other)} is in the same set`,
          ),
      );
    return { dependency, diagnostic };
  });
}
