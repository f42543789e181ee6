import assert from 'node:assert/strict';
import { appendFileSync, existsSync, symlinkSync } from 'node:fs';
import * as vscode from 'vscode';
import { ModelFile } from '../../../src/extension/files/model-file';
import { tabOf } from '../../../src/extension/files/tabs';
import { beside, coefficients, lenses, read, rename, run, show, totals, untilDiagnostics, untilLens } from './editor';
import { test, until, workspaceFile } from './runner';

const saved = (data: string, formula: string) => JSON.stringify({ version: 1, data, formula });

test('a command without a file acts on the model on screen, not on a guess for the active file', async () => {
  const { document } = await show('a.csv', totals);
  await run('fullrank.model', document.uri);
  await untilDiagnostics(document.uri, 3);
  const other = await workspaceFile('b.csv', 'p,q\n1,2\n2,5\n3,5\n');
  await vscode.window.showTextDocument(other, { viewColumn: vscode.ViewColumn.One });
  await untilLens(other, 'Model this CSV');
  await run('fullrank.saveModel');
  assert.deepEqual(
    ['a', 'b'].map((name) => existsSync(beside(other, `${name}.fullrank.json`).fsPath)),
    [true, false],
  );
  assert.match(await coefficients(), /y ~ a \+ b \+ total/);
});

test('a saved model that loses its formula is called damaged, and the working model stays', async () => {
  await workspaceFile('a.fullrank.json', saved('a.csv', 'y ~ b'));
  const { uri } = (await show('a.csv', totals)).document;
  await untilLens(uri, 'Show model');
  await workspaceFile('a.fullrank.json', '{ "version": 1, "data": "a.csv" }');
  await untilLens(uri, 'a.fullrank.json cannot be used');
  assert.match(await coefficients(uri), /\ny ~ b\n/);
});

test('forgetting a model is undone and redone, and brings the scan of the plain file back', async () => {
  await workspaceFile(
    'a.fullrank.json',
    JSON.stringify({ version: 1, formula: 'y ~ b', columns: [{ name: 'total', type: 'text' }] }),
  );
  const { uri } = (await show('a.csv', totals)).document;
  await untilLens(uri, 'Show model');
  await run('fullrank.forgetModel');
  await untilLens(uri, 'Model this CSV');
  await untilLens(uri, 'total = a + b');
  await run('fullrank.undo');
  await untilLens(uri, 'Show model');
  assert.match(await coefficients(uri), /\ny ~ b\n/);
  await run('fullrank.redo', uri);
  await untilLens(uri, 'Model this CSV');
});

test('a renamed folder keeps the models of its files', async () => {
  const { uri } = (await show('old/a.csv', totals)).document;
  await run('fullrank.model', uri);
  await untilDiagnostics(uri, 3);
  await run('fullrank.fixAll', uri);
  await untilDiagnostics(uri, 0);
  await run('workbench.action.closeAllEditors');
  await rename(beside(uri), beside(uri, '..', 'new'));
  await until(
    async () => /\ny ~ a \+ b\n/.test(await coefficients(beside(uri, '..', 'new', 'a.csv'))),
    'the fixed model',
  );
});

test('a renamed file takes its saved model along', async () => {
  const model = await workspaceFile('a.fullrank.json', saved('a.csv', 'y ~ b'));
  const { uri } = (await show('a.csv', totals)).document;
  await untilLens(uri, 'Show model');
  await rename(uri, beside(uri, 'c.csv'));
  await until(
    async () => (await read(beside(uri, 'c.fullrank.json')).catch(String)) === saved('c.csv', 'y ~ b'),
    'the moved model',
  );
  assert.ok(!existsSync(model.fsPath));
});

test("saving a model leaves its file's tab open", async () => {
  const model = await workspaceFile('a.fullrank.json', saved('a.csv', 'y ~ b'));
  const { uri } = (await show('a.csv', totals)).document;
  await untilLens(uri, 'Show model');
  const { document } = await vscode.window.showTextDocument(model, {
    preview: false,
    viewColumn: vscode.ViewColumn.Two,
  });
  await run('fullrank.saveModel', uri);
  await until(() => document.getText().includes('\n  "formula"'), 'the saved text in its tab');
  assert.ok(tabOf(model));
});

test('a saved model decides the encoding, whatever the editor made of the file', async () => {
  await workspaceFile(
    'a.fullrank.json',
    JSON.stringify({ version: 1, formula: 'y ~ g', read: { encoding: 'windows-1252' } }),
  );
  const { uri } = (await show('a.csv', Buffer.from('g,y\na,1\na,2\né,4\nü,7\n', 'latin1'))).document;
  assert.match(await coefficients(uri), /g\[T\.é\].*\n.*g\[T\.ü\]/);
});

test('reopening with another encoding changes the model, and so the saved file', async () => {
  const { uri } = (await show('a.csv', Buffer.from('g,y\na,1\na,2\né,4\nü,7\n', 'latin1'))).document;
  await run('fullrank.model', uri);
  await vscode.workspace.openTextDocument(uri, { encoding: 'windows1252' });
  await until(async () => (await coefficients(uri)).includes('g[T.ü]'), 'the decoded levels');
  await run('fullrank.saveModel', uri);
  assert.deepEqual(JSON.parse(await read(beside(uri, 'a.fullrank.json'))).read, { encoding: 'windows-1252' });
});

test('a file behind a symbolic link is followed', async () => {
  const real = await workspaceFile('elsewhere/real.csv', totals);
  const link = beside(real, '..', 'link.csv');
  symlinkSync(real.fsPath, link.fsPath);
  await vscode.window.showTextDocument(link);
  await run('fullrank.model', link);
  await untilDiagnostics(link, 3);
  // The watcher starts a moment after it is asked for, so the file is changed until that is seen.
  await until(async () => {
    appendFileSync(real.fsPath, '1,1,9,4\n');
    return !(await coefficients(link)).includes('undetermined');
  }, 'the new rows');
});

test('an edit during an export does not stop it', async () => {
  const rows = Array.from({ length: 100_000 }, (_, row) => `g${row % 20},${row % 97}`);
  const editor = await show('a.csv', `g,y\n${rows.join('\n')}\n`);
  const { uri } = editor.document;
  await coefficients(uri);
  const design = beside(uri, 'design.csv');
  const exported = run('fullrank.exportDesign', uri, design, { withLine: true, withTarget: true });
  const edit = new vscode.WorkspaceEdit();
  edit.replace(uri, new vscode.Range(1, 3, 1, 4), '5');
  await vscode.workspace.applyEdit(edit);
  await exported;
  assert.match(await read(design), /^Intercept,.*,line,y\n[^]*,100001,89\n$/);
  await vscode.window.showTextDocument(uri);
  await run('workbench.action.revertAndCloseActiveEditor');
});

test('a prediction is written to disk beside every row of its input', async () => {
  const { uri } = (await show('a.csv', 'x,y\n1,2\n2,4\n3,6\n')).document;
  const fresh = await workspaceFile('new.csv', 'note,x\n=a,-5\nb,1,2\n');
  const result = beside(uri, 'out.csv');
  await run('fullrank.predict', uri, fresh, result);
  assert.match(
    await read(result),
    /^note,x,prediction,note_1\n"'=a",-5,(-10|-9\.9+\d*|-10\.0+\d*),x is far outside.*\nb,"1,2",,it does not have/,
  );
});

test('a panel never opens in front of its own file', async () => {
  const { document } = await show('a.csv', totals);
  await run('fullrank.model', document.uri);
  const other = await workspaceFile('b.csv', totals);
  await vscode.window.showTextDocument(other, { viewColumn: vscode.ViewColumn.Two, preview: false });
  await run('fullrank.model', other);
  const shown = () => vscode.window.tabGroups.all.map(({ activeTab }) => activeTab?.label).join();
  await until(() => shown() === 'b.csv,Model: b.csv', 'the file beside its panel');
});

/** Serves one table at every path, as the provider of git revisions does, and takes no writes. */
function registerReadOnly(scheme: string, holds: (uri: vscode.Uri) => boolean) {
  const fail = () => {
    throw vscode.FileSystemError.NoPermissions();
  };
  const content = (uri: vscode.Uri) => {
    if (!holds(uri)) throw vscode.FileSystemError.FileNotFound();
    return Buffer.from(totals);
  };
  const provider = {
    onDidChangeFile: new vscode.EventEmitter<vscode.FileChangeEvent[]>().event,
    watch: () => new vscode.Disposable(() => {}),
    stat: (uri: vscode.Uri) => ({ type: vscode.FileType.File, ctime: 0, mtime: 0, size: content(uri).length }),
    readFile: content,
    ...{ readDirectory: fail, createDirectory: fail, writeFile: fail, delete: fail, rename: fail },
  };
  return vscode.workspace.registerFileSystemProvider(scheme, provider, { isReadonly: true });
}

test('a revision of a file is scanned, with no word of a model file', async () => {
  const provider = registerReadOnly('revision', () => true);
  const uri = vscode.Uri.parse('revision:/project/a.csv?HEAD');
  await vscode.window.showTextDocument(uri);
  await untilLens(uri, 'total = a + b');
  assert.deepEqual(
    (await lenses(uri)).map(({ command }) => command?.title),
    ['Model this CSV', 'total = a + b'],
  );
  await run('workbench.action.closeAllEditors');
  provider.dispose();
});

test('in a read-only folder on a drive, a model works, and outlives a failed save', async () => {
  const provider = registerReadOnly('locked', ({ path }) => path.endsWith('.csv'));
  const uri = vscode.Uri.parse('locked:/C:/My Data/a.csv');
  await run('fullrank.model', uri);
  await untilDiagnostics(uri, 3);
  await run('fullrank.fixAll', uri);
  await run('fullrank.saveModel', uri);
  assert.match(await coefficients(uri), /\ny ~ a \+ b\n/);
  await run('workbench.action.closeAllEditors');
  provider.dispose();
});

test('a model file is named after its data on a drive or a network share', () => {
  const paths = ['file:///c%3A/My%20Data/a.b.csv', 'file://server/share/a.b.csv'].map((address) =>
    new ModelFile(vscode.Uri.parse(address)).uri.toString(),
  );
  assert.deepEqual(paths, ['file:///c%3A/My%20Data/a.b.fullrank.json', 'file://server/share/a.b.fullrank.json']);
});
