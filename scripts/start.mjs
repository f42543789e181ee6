// `npm start`: prints the sample's fit, then opens a copy of the sample in an editor that has the extension.
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { cpSync } from 'node:fs';
import path from 'node:path';
import { startCodeServer } from './code-server.mjs';
import { codeServerAdvice, findProgram, obtainCodeServer, obtainDesktopEditor } from './programs.mjs';
import { packagedExtension, projectRoot } from './project.mjs';

/** One folder and one profile serve every start. */
const home = path.join(projectRoot, '.start');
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
  const profile = path.join(home, 'desktop');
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
  const server = await startCodeServer({ password, vsix: packagedExtension, keptProfile: path.join(home, 'server') });
  console.log(`Address:  ${server.address(folder, { openFile: sample })}`);
  console.log(`Password: ${password}`);
  console.log('Open the address in a browser and click "Model this CSV". Ctrl+C stops the editor.');
}

/** Samples that are there already stay as the user left them, and so do the models saved beside them. */
function copySamples() {
  const folder = path.join(home, 'samples');
  cpSync(path.join(projectRoot, 'media/samples'), folder, { recursive: true, force: false });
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
