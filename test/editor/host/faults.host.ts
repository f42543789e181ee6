// These tests make their own engine, so that they can see its worker and its files.
import assert from 'node:assert/strict';
import { appendFileSync, rmSync } from 'node:fs';
import type { ResourceLimits } from 'node:worker_threads';
import * as vscode from 'vscode';
import { isRefusal } from '../../../src/core/base/refusal';
import { DataFiles } from '../../../src/extension/files/data-files';
import { FileContent } from '../../../src/extension/files/file-content';
import { Store } from '../../../src/extension/files/store';
import { EngineClient } from '../../../src/extension/model/engine-client';
import { Panels } from '../../../src/extension/panel/panels';
import storedState from '../../fixtures/models/stored-state-v1.json';
import { run, show, totals } from './editor';
import { test, until, workspaceFile } from './runner';

const long = `g,x,y\n${Array.from({ length: 700_000 }, (_, row) => `level${row % 9},${row % 1013}.5,${(row * 7) % 101}`).join('\n')}\n`;
const { extensionUri } = vscode.extensions.getExtension('fullrank.fullrank')!;

function withEngine(
  name: string,
  body: (parts: { engine: EngineClient; files: DataFiles; stored: Map<string, unknown> }) => Promise<void>,
  limits?: ResourceLimits,
) {
  test(name, async () => {
    const rejections: unknown[] = [];
    const collect = (reason: unknown) => rejections.push(reason);
    process.on('unhandledRejection', collect);
    await run('workbench.action.closeAllEditors');
    const stored = new Map<string, unknown>();
    const memento = {
      keys: () => [...stored.keys()],
      get: (key: string) => stored.get(key),
      update: async (key: string, value: unknown) => void stored.set(key, value),
    };
    const engine = new EngineClient(vscode.Uri.joinPath(extensionUri, 'dist', 'worker.js').fsPath, limits);
    const files = new DataFiles(engine, new Store(memento));
    try {
      await body({ engine, files, stored });
      assert.deepEqual(rejections, []);
    } finally {
      process.off('unhandledRejection', collect);
      files.dispose();
      engine.dispose();
    }
  });
}

function heldSession(files: DataFiles, uri: vscode.Uri) {
  const file = files.open(uri);
  files.hold(file);
  return file.requireSession();
}

withEngine('no worker runs before a file is seen, and closing a file frees its table', async ({ engine, files }) => {
  assert.equal(engine.worker, undefined);
  const first = files.open((await show('first.csv', totals)).document.uri);
  const { document } = await vscode.window.showTextDocument(await workspaceFile('second.csv', totals), {
    preview: false,
    viewColumn: vscode.ViewColumn.Two,
  });
  const second = files.open(document.uri);
  await until(() => first.scan && second.scan, 'both scans');
  await run('workbench.action.closeActiveEditor');
  await until(async () => (await engine.openFiles()).join() === first.content.key, 'the second table to go');
  await run('workbench.action.closeAllEditors');
  await until(() => !engine.worker, 'the worker to end');
});

withEngine(
  'a worker that dies is reported, the model is kept, and the next request starts another',
  async ({ engine, files }) => {
    const session = heldSession(files, await workspaceFile('long.csv', long));
    await until(() => session.report, 'the first fit');
    const edited = session.edit({ formula: 'y ~ g * x', penalty: { kind: 'lasso', alpha: 'cv' } });
    await engine.worker!.terminate();
    await edited;
    assert.match(session.error!.message, /worker stopped.*model is kept/);
    assert.equal(session.model.formula, 'y ~ g * x');
    await session.edit({ penalty: null });
    await until(() => !session.error, 'a fit from the new worker');
    assert.match(session.outline!.headline, /18 columns/);
  },
);

withEngine(
  'a worker that runs out of memory says so',
  async ({ files }) => {
    const names = Array.from({ length: 400_000 }, (_, row) => `name of row ${row},${row % 7}`);
    const session = heldSession(files, await workspaceFile('names.csv', `name,y\n${names.join('\n')}`));
    assert.match((await until(() => session.error, 'an error')).message, /out of memory/);
  },
  { maxOldGenerationSizeMb: 20 },
);

withEngine('a file that changes while it is read gives its new rows', async ({ engine }) => {
  const uri = await workspaceFile('growing.csv', long);
  let hasGrown = false;
  const onProgress = () => {
    if (!hasGrown) appendFileSync(uri.fsPath, 'level0,1.5,2\n');
    hasGrown = true;
  };
  const analysis = await engine.ask(new FileContent(uri), { version: 1, formula: 'y ~ x' }, 'analyze', [], {
    onProgress,
  });
  assert.ok(hasGrown && analysis && 'outline' in analysis);
  assert.equal(analysis.outline!.rows, 700_001);
});

withEngine('a file that is deleted while it is read gives a message', async ({ engine }) => {
  const uri = await workspaceFile('deleted.csv', long);
  const onProgress = () => rmSync(uri.fsPath, { force: true });
  const analysis = await engine.ask(new FileContent(uri), { version: 1, formula: 'y ~ x' }, 'analyze', [], {
    onProgress,
  });
  assert.ok(isRefusal(analysis));
  assert.equal(analysis.error.code, 'file-not-found');
});

withEngine('a panel closed during a fit leaves no worker', async ({ engine, files }) => {
  const file = files.open(await workspaceFile('long.csv', long));
  const panels = new Panels(files, extensionUri);
  await panels.show(file);
  const { threadId } = await until(() => engine.worker, 'a worker');
  const worker = engine.worker!;
  assert.ok(threadId > 0 && !file.session!.report);
  await run('workbench.action.closeAllEditors');
  await until(() => worker.threadId === -1 && !engine.worker, 'the worker to end');
});

withEngine('a cancelled fit says so, and keeps the model for another try', async ({ files }) => {
  const session = heldSession(files, await workspaceFile('long.csv', long));
  await until(() => session.report, 'the first fit');
  const edited = session.edit({ formula: 'y ~ g * x', penalty: { kind: 'lasso', alpha: 'cv' } });
  session.cancel();
  await edited;
  assert.deepEqual([session.error?.code, session.isBusy, session.lastGood?.formula], ['cancelled', false, 'y ~ g + x']);
  await session.refit();
  assert.equal(session.lastGood?.formula, 'y ~ g * x');
});

withEngine('a request that outlives its worker starts again', async ({ engine }) => {
  const content = new FileContent(await workspaceFile('long.csv', long));
  const first = engine.ask(content, { version: 1, formula: 'y ~ x' }, 'analyze', []);
  await until(() => engine.worker, 'a worker');
  engine.dispose();
  const analysis = await first;
  assert.equal(analysis && 'outline' in analysis && analysis.outline?.rows, 700_000);
});

withEngine('fast typing ends with the result for the last text', async ({ files }) => {
  const editor = await show('typed.csv', totals);
  const session = heldSession(files, editor.document.uri);
  await until(() => session.outline, 'the first fit');
  for (let row = 0; row < 20; row++) {
    void session.edit({ formula: row % 2 ? 'y ~ a' : 'y ~ a + b' });
    await editor.edit((edit) => edit.insert(new vscode.Position(1, 0), `${row},1,0,2\n`));
  }
  await until(() => !session.isBusy && session.outline?.rows === 30, 'the last fit');
  assert.match(session.outline!.headline, /^30 rows · 2 columns/);
  await run('workbench.action.revertAndCloseActiveEditor');
});

withEngine('an unsaved edit of a long document reaches the fit, with every row', async ({ files }) => {
  const editor = await show(
    'unsaved.csv',
    `g,x,y\n${Array.from({ length: 25_000 }, (_, row) => `${'漢😀'.repeat(60)}${row % 2},${row}.5,${row % 7}`).join('\r\n')}`,
  );
  const session = heldSession(files, editor.document.uri);
  await editor.edit((edit) => edit.insert(new vscode.Position(1, 0), 'new,0.25,3\n'));
  await until(() => session.outline?.headline.startsWith('25,001 rows · 4 columns'), 'the fit of the edited text');
  await run('workbench.action.revertAndCloseActiveEditor');
});

withEngine('two huge factors crossed are refused, and the last fit stays', async ({ files }) => {
  const rows = Array.from(
    { length: 300_000 },
    (_, row) => `a${row % 100_000},b${(row * 7) % 99_991},${row % 13},${row % 11}`,
  );
  const session = heldSession(files, await workspaceFile('huge.csv', `a,b,x,y\n${rows.join('\n')}`));
  await session.edit({ formula: 'y ~ x' });
  await until(() => session.lastGood === session.model, 'the fit');
  await session.edit({ formula: 'y ~ a * b' });
  assert.equal((await until(() => session.error, 'a refusal')).code, 'too-wide');
  assert.equal(session.lastGood?.formula, 'y ~ x');
});

withEngine('version 1 of the stored state opens whole', async ({ files, stored }) => {
  const uri = await workspaceFile('stored.csv', totals);
  stored.set(`model:${uri.toString()}`, storedState);
  const session = heldSession(files, uri);
  await until(() => session.report && !session.isBusy, 'the last good fit');
  assert.deepEqual(
    [session.model, session.lastGood, session.pinned],
    [storedState.model, storedState.lastGood, storedState.pinned],
  );
  assert.equal(session.error?.code, 'formula-syntax');
});
