// Bundles every *.host.ts of this folder and runs it in the extension host. Arguments select files by part of the name.
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { runTests, TestRunFailedError } from '@vscode/test-electron';
import { build } from 'esbuild';
import {
  chromiumAdvice,
  codeServerAdvice,
  findChromium,
  obtainCodeServer,
  obtainDesktopEditor,
} from '../../../scripts/programs.mjs';
import { projectRoot, testOutput } from '../../../scripts/project.mjs';

const hostFolder = path.join(projectRoot, 'test/editor/host');
const filters = process.argv.slice(2);
const files = readdirSync(hostFolder)
  .filter((file) => file.endsWith('.host.ts') && (!filters.length || filters.some((part) => file.includes(part))))
  .sort();
if (!files.length) fail('There are no host tests: no test/editor/host/*.host.ts matches.');

// The bundle lies inside the extension's folder, so that it gets the same `vscode` object as the extension.
const suite = path.join(testOutput, 'host-suite.cjs');
await build({
  stdin: {
    contents: [...files.map((file) => `import './${file}';`), `export { run } from './runner';`].join('\n'),
    resolveDir: hostFolder,
  },
  outfile: suite,
  bundle: true,
  platform: 'node',
  external: ['vscode'],
  logLevel: 'warning',
});

const editor =
  findChromium() && obtainCodeServer() ? path.join(hostFolder, 'code-server-editor.mjs') : await obtainDesktopEditor();
if (!editor) {
  fail(`There is no editor to test in. Without a download of VS Code, the tests need code-server and a browser.
${codeServerAdvice}
${chromiumAdvice}`);
}

const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'fullrank-')));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const workspace = path.join(scratch, 'workspace');
mkdirSync(workspace);
try {
  await runTests({
    vscodeExecutablePath: editor,
    extensionDevelopmentPath: projectRoot,
    extensionTestsPath: suite,
    launchArgs: [workspace, `--user-data-dir=${scratch}/data`, `--extensions-dir=${scratch}/extensions`],
  });
} catch (error) {
  if (!(error instanceof TestRunFailedError)) throw error;
  fail('The host tests failed.');
}

function fail(message) {
  console.error(message);
  process.exit(1);
}
