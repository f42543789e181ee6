// `npm start`: prints the sample's fit, then opens a copy of the sample in an editor that has the extension.
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { cpSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { startCodeServer } from './code-server.mjs';
import { codeServerAdvice, findProgram, obtainCodeServer, obtainDesktopEditor } from './programs.mjs';
import { packagedExtension, projectRoot } from './project.mjs';

const formula = 'log10(price) ~ log10(size) + city';

console.log(`fullrank fit media/samples/housing.csv "${formula}"\n`);
run(process.execPath, ['dist/cli.js', 'fit', 'media/samples/housing.csv', formula]);
console.log();

const code = findProgram('code');
if (code) {
  openOnDesktop(code);
} else if (obtainCodeServer()) {
  await serve();
} else {
  const downloaded = await obtainDesktopEditor();
  if (!downloaded) {
    console.error(`There is no editor to open. Install VS Code with its \`code\` command. Or: ${codeServerAdvice}`);
    process.exit(1);
  }
  const profile = path.join(projectRoot, '.vscode-test');
  openOnDesktop(downloaded, [`--user-data-dir=${profile}/user-data`, `--extensions-dir=${profile}/extensions`]);
}

function openOnDesktop(editor, options = []) {
  const { folder, sample } = copySamples();
  console.log(`Opening ${sample} in VS Code.`);
  run(editor, [...options, '--new-window', `--extensionDevelopmentPath=${projectRoot}`, folder, sample]);
}

async function serve() {
  run('npm', ['run', '--silent', 'package'], { quiet: true });
  const { folder, sample } = copySamples();
  const password = randomBytes(12).toString('hex');
  const server = await startCodeServer({ password, vsix: packagedExtension });
  console.log(`Address:  ${server.address(folder, { openFile: sample })}`);
  console.log(`Password: ${password}`);
  console.log('Open the address in a browser and click "Model this CSV". Ctrl+C stops the editor.');
}

/** The copy outlives the editor, so that nothing the user saves in it is lost. */
function copySamples() {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'fullrank-samples-')));
  cpSync(path.join(projectRoot, 'media/samples'), folder, { recursive: true });
  return { folder, sample: path.join(folder, 'housing.csv') };
}

function run(program, args, { quiet = false } = {}) {
  const options = { cwd: projectRoot, stdio: ['inherit', quiet ? 'ignore' : 'inherit', 'inherit'] };
  // Windows runs a .cmd file only through a shell.
  const { status, error } = program.endsWith('.cmd')
    ? spawnSync([program, ...args].map((word) => `"${word}"`).join(' '), { ...options, shell: true })
    : spawnSync(program, args, options);
  if (status === 0) return;
  console.error(`${path.basename(program)} ${args.join(' ')} failed${error ? `: ${error.message}` : '.'}`);
  process.exit(status ?? 1);
}
