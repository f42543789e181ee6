// Runs code-server on loopback, with a profile of its own that is removed when it stops.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { codeServerAdvice, obtainCodeServer } from './programs.mjs';

const quietSettings = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  // An address that names a file would otherwise open it in place of the earlier tabs, on every reload.
  'window.restoreWindows': 'preserve',
  'workbench.editor.revealIfOpen': true,
  'workbench.tips.enabled': false,
  'chat.disableAIFeatures': true,
  'extensions.ignoreRecommendations': true,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
};

// Paths are relative to the profile because conda-forge's launcher splits its arguments at spaces.
const profileArguments = ['--config', 'config.yaml', '--user-data-dir', 'data', '--extensions-dir', 'extensions'];
const serverArguments = ['--disable-telemetry', '--disable-update-check', '--disable-proxy'];

/** These would override the address or the password, or hand the command to the editor that owns the terminal. */
const inheritedOverrides = /^(PORT|PASSWORD|HASHED_PASSWORD|CODE_SERVER_.*|VSCODE_.*)$/;

/**
 * @param {{ password: string | false, vsix?: string, settings?: object, trusted?: boolean }} options
 * `password: false` lets every local user in, and is for tests only.
 */
export async function startCodeServer({ password, vsix, settings = {}, trusted = true, keptProfile }) {
  const program = obtainCodeServer();
  if (!program) throw new Error(`There is no code-server to run the workbench. ${codeServerAdvice}`);

  const profile = createProfile(password, keptProfile);
  const launch = { cwd: profile, env: environmentFor(program, profile) };
  let server;
  const stop = atExit(() => {
    if (server?.pid) endProcessGroup(server.pid);
    if (!keptProfile) rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
  });

  try {
    const settingsFile = path.join(profile, 'data/User/settings.json');
    if (!existsSync(settingsFile)) writeFileSync(settingsFile, JSON.stringify({ ...quietSettings, ...settings }));
    if (vsix) {
      copyFileSync(vsix, path.join(profile, 'extension.vsix'));
      await promisify(execFile)(
        program,
        [...profileArguments, '--install-extension', 'extension.vsix', '--force'],
        launch,
      );
    }
    const trust = trusted ? ['--disable-workspace-trust'] : [];
    // A process group of its own lets one signal reach the launcher, the server and its extension hosts.
    server = spawn(program, [...profileArguments, ...serverArguments, ...trust], { ...launch, detached: true });
    const host = await listeningHost(server);
    return { address: (folder, payload) => windowAddress(host, folder, payload), stop };
  } catch (error) {
    stop();
    throw error;
  }
}

function createProfile(password, profile = mkdtempSync(path.join(tmpdir(), 'fullrank-profile-'))) {
  mkdirSync(path.join(profile, 'data/User'), { recursive: true });
  const access = password === false ? { auth: 'none' } : { auth: 'password', password };
  writeFileSync(path.join(profile, 'config.yaml'), JSON.stringify({ 'bind-addr': '127.0.0.1:0', ...access }), {
    mode: 0o600,
  });
  return profile;
}

function environmentFor(program, profile) {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !inheritedOverrides.test(name))),
    // code-server needs the Node that was installed beside it.
    PATH: path.dirname(program) + path.delimiter + process.env.PATH,
    // Its sockets go here, and so are removed with the profile.
    XDG_RUNTIME_DIR: profile,
    EXTENSIONS_GALLERY: '{}',
  };
}

function listeningHost(server) {
  return new Promise((resolve, reject) => {
    let output = '';
    const fail = (what) => reject(new Error(`code-server ${what}:\n${output}`));
    const read = (chunk) => {
      output = (output + chunk).slice(-10_000);
      const match = /listening on http:\/\/(127\.0\.0\.1:\d+)\D/.exec(output);
      if (match) resolve(match[1]);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    once(server, 'close').then(() => fail('stopped before it listened'), reject);
    setTimeout(() => fail('did not listen within two minutes'), 120_000).unref();
  });
}

/** The address of a window on `folder`. `payload` maps the workbench's start-up options, such as `openFile`, to paths. */
function windowAddress(host, folder, payload = {}) {
  const encodePath = (file) => file.split('/').map(encodeURIComponent).join('/');
  const entries = Object.entries(payload).map(([option, file]) => [
    option,
    `vscode-remote://${host}${encodePath(file)}`,
  ]);
  const query = entries.length ? `&payload=${encodeURIComponent(JSON.stringify(entries))}` : '';
  return `http://${host}/?folder=${encodePath(folder)}${query}`;
}

function endProcessGroup(leader) {
  try {
    process.kill(-leader, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

/** Runs `cleanUp` once: when the returned function is called, or else when this process exits or is interrupted. */
function atExit(cleanUp) {
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  const exit = (signal) => process.exit(128 + constants.signals[signal]);
  let done = false;
  const run = () => {
    if (done) return;
    done = true;
    cleanUp();
    process.off('exit', run);
    for (const signal of signals) process.off(signal, exit);
  };
  process.on('exit', run);
  for (const signal of signals) process.on(signal, exit);
  return run;
}
