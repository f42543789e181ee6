// Finds the programs that the editor needs, and installs code-server where it can.
import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import { chromium } from 'playwright-core';
import { projectRoot } from './project.mjs';

const codeServerPackage = 'code-server=4.114.0';
const cache = process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache');
const codeServerPrefix = path.join(cache, 'fullrank', 'code-server');

export const codeServerAdvice = 'Put code-server on PATH, or put micromamba there and it will install code-server.';
export const chromiumAdvice =
  'Install Chromium (`apt-get install chromium` or `npx playwright-core install chromium`), or set CHROMIUM to its path.';

/** The path of code-server: from PATH, from an earlier install, or installed now by micromamba. */
export function obtainCodeServer() {
  const installed = () => findProgram('code-server', [path.join(codeServerPrefix, 'bin')]);
  const found = findProgram('code-server') ?? installed();
  const micromamba = findProgram('micromamba');
  if (found || !micromamba) return found;

  console.log(`Installing ${codeServerPackage} in ${codeServerPrefix}`);
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  spawnSync(micromamba, ['create', '--yes', '--quiet', '--prefix', codeServerPrefix, ...channel, codeServerPackage], {
    stdio: 'inherit',
  });
  return installed();
}

/** The path of desktop VS Code's executable, downloaded if need be; undefined when the download fails. */
export async function obtainDesktopEditor() {
  try {
    return await downloadAndUnzipVSCode({ cachePath: path.join(projectRoot, '.vscode-test') });
  } catch (error) {
    console.error(`VS Code could not be downloaded: ${error.message}`);
    return undefined;
  }
}

export function findChromium() {
  return [
    process.env.CHROMIUM,
    ...['chromium', 'chromium-browser', 'google-chrome'].map((name) => findProgram(name)),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    chromium.executablePath(),
  ].find((file) => file && existsSync(file));
}

export function findProgram(name, folders = (process.env.PATH ?? '').split(path.delimiter)) {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return folders.flatMap((folder) => endings.map((ending) => path.resolve(folder, name + ending))).find(isExecutable);
}

function isExecutable(file) {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
