import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { workbook } from '../../engine/stored-files';
import { beside, lenses, panelTabs, read, run, show, totals, untilDiagnostics, untilLens } from './editor';
import { test, until, workspaceFile } from './runner';

test('the scan flags a set on the header line, below a title, and makes no diagnostics', async () => {
  const { document } = await show('totals.csv', `Spring export\n\n${totals}`);
  assert.equal((await untilLens(document.uri, 'total = a + b')).range.start.line, 2);
  assert.deepEqual(vscode.languages.getDiagnostics(document.uri), []);
});

test('a setting turns the scan off', async () => {
  const { document } = await show('totals.csv', totals);
  await untilLens(document.uri, 'total = a + b');
  const setScan = (value?: boolean) =>
    vscode.workspace.getConfiguration('fullrank').update('scan.enabled', value, true);
  await setScan(false);
  await until(async () => (await lenses(document.uri)).length === 1, 'the lens to go').finally(() => setScan());
});

test('a model puts a diagnostic on each header cell, with the others related, and quick fixes', async () => {
  const { document } = await show('totals.csv', totals.replace('a,b,total', '"a\nx", b ,total'));
  await run('fullrank.model', document.uri);
  const diagnostics = await untilDiagnostics(document.uri, 3);
  assert.deepEqual(diagnostics.map(({ range }) => document.getText(range)).sort(), ['"a\nx"', 'b', 'total']);
  assert.equal(diagnostics[0].relatedInformation?.length, 2);
  const actions = (await run(
    'vscode.executeCodeActionProvider',
    document.uri,
    diagnostics[0].range,
  )) as vscode.CodeAction[];
  const { title, command } = actions.find(({ isPreferred }) => isPreferred)!;
  assert.equal(title, 'Remove total');
  await run(command!.command, ...command!.arguments!);
  await untilDiagnostics(document.uri, 0);
});

test('a hover describes a header cell, and keeps its name as text', async () => {
  const { document } = await show('hover.csv', '[g](command:x)```,y\np,1\nq,2\np,4\n,3\n');
  await run('fullrank.model', document.uri);
  const hover = await until(async () => {
    const [found] = (await run(
      'vscode.executeHoverProvider',
      document.uri,
      new vscode.Position(0, 1),
    )) as vscode.Hover[];
    const content = found?.contents[0] as vscode.MarkdownString | undefined;
    return content?.value.includes('Design columns') && content;
  }, 'a hover');
  assert.match(
    hover.value,
    /^\s*`{3,}plaintext\nColumn: .*\nType: category\nMissing: 1 of 4 rows\nLevels: p \(2\) and q \(1\)\n.*\[T\.q\]\n`{3,}\s*$/,
  );
  assert.ok(!hover.isTrusted);
});

test('an untitled document is modelled', async () => {
  const document = await vscode.workspace.openTextDocument({ language: 'csv', content: totals });
  await vscode.window.showTextDocument(document);
  await run('fullrank.model');
  await untilDiagnostics(document.uri, 3);
  await vscode.window.showTextDocument(document, vscode.ViewColumn.One);
  await run('workbench.action.revertAndCloseActiveEditor');
});

test('a diff view gets no lenses', async () => {
  await run('workbench.action.closeAllEditors');
  const left = await workspaceFile('left.csv', totals);
  const right = await workspaceFile('right.csv', totals);
  await run('vscode.diff', left, right);
  await until(
    () => vscode.window.tabGroups.activeTabGroup.activeTab?.input instanceof vscode.TabInputTextDiff,
    'the diff',
  );
  assert.deepEqual([...(await lenses(left)), ...(await lenses(right))], []);
});

test('a renamed file keeps its model and its panel', async () => {
  const { document } = await show('before.csv', totals);
  await run('fullrank.model', document.uri);
  await untilDiagnostics(document.uri, 3);
  const renamed = vscode.Uri.joinPath(document.uri, '..', 'after.csv');
  const edit = new vscode.WorkspaceEdit();
  edit.renameFile(document.uri, renamed);
  await vscode.workspace.applyEdit(edit);
  await untilDiagnostics(renamed, 3);
  await untilDiagnostics(document.uri, 0);
  await until(
    () =>
      panelTabs()
        .map(({ label }) => label)
        .join() === 'Model: after.csv',
    'one panel, under the new name',
  );
});

test('the coefficients and the design matrix are exported, and the data is never overwritten', async () => {
  const text = '=g,y\n-p,1\n-p,3\nq,7\n';
  const { document } = await show('export.csv', text);
  await run('fullrank.exportCoefficients', document.uri, 'CSV');
  assert.match(
    vscode.window.activeTextEditor!.document.getText(),
    /^name,estimate,.*\nIntercept,2[,.].*\n"'=g\[T\.q\]",(5|4\.9999)/,
  );
  await run('workbench.action.revertAndCloseActiveEditor');
  const design = vscode.Uri.joinPath(document.uri, '..', 'design.csv');
  await run('fullrank.exportDesign', document.uri, design);
  assert.equal(await read(design), 'Intercept,"\'=g[T.q]"\n1,0\n1,0\n1,1\n');
  await run('fullrank.exportDesign', document.uri, document.uri);
  assert.equal(await read(document.uri), text);
});

test('Copy as Markdown puts the write-up on the clipboard', async () => {
  const { uri } = (await show('a.csv', totals)).document;
  await run('fullrank.model', uri);
  await untilDiagnostics(uri, 3);
  await run('fullrank.copyMarkdown', uri);
  assert.match(await vscode.env.clipboard.readText(), /\ny ~ a \+ b \+ total\n[^]*a\.csv: 10 rows[^]*total = a \+ b/);
});

test('Ctrl+Z and Cmd+Z are bound to undo a fix, in the text and in Problems', async () => {
  const { keybindings } = vscode.extensions.all.find(({ packageJSON }) => packageJSON.name === 'fullrank')!.packageJSON
    .contributes;
  const { command, key, mac, when } = keybindings[0];
  assert.deepEqual([key, mac], ['ctrl+z', 'cmd+z']);
  assert.match(when, /editorTextFocus.*markers/);
  const { uri } = (await show('a.csv', totals)).document;
  await run('fullrank.model', uri);
  const [{ range }] = await untilDiagnostics(uri, 3);
  const [{ command: fix }] = (await run('vscode.executeCodeActionProvider', uri, range)) as vscode.CodeAction[];
  await run(fix!.command, ...fix!.arguments!);
  await untilDiagnostics(uri, 0);
  await run('workbench.actions.view.problems');
  await run(command);
  await untilDiagnostics(uri, 3);
  await run('workbench.action.closePanel');
});

test('a workbook is modelled without a text editor, and its report is written where it is asked for', async () => {
  await run('workbench.action.closeAllEditors');
  const uri = await workspaceFile(
    'a.xlsx',
    workbook({
      Sheet: totals
        .trim()
        .split('\n')
        .map((line, row) => line.split(',').map((cell) => (row ? Number(cell) : cell))),
    }),
  );
  await run('fullrank.modelFile', uri);
  await run('fullrank.exportReport', uri, beside(uri, 'a.html'));
  assert.match(await read(beside(uri, 'a.html')), /total = a \+ b[^]*<img /);
  assert.deepEqual([panelTabs().length, vscode.window.visibleTextEditors.length], [1, 0]);
});
