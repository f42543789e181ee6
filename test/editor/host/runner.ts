// The test runner inside the extension host. Tests run one at a time, in the order they were registered.
import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';

const testLimit = 120_000;
const pollInterval = 50;
const tests: { name: string; body: () => unknown }[] = [];
let testFolder = '';

export function test(name: string, body: () => unknown): void {
  tests.push({ name, body });
}

/** Polls until `condition` gives a truthy value, and returns it. `description` completes "Timed out waiting for". */
export async function until<T>(
  condition: () => T | PromiseLike<T>,
  description: string,
  limit = 30_000,
): Promise<Exclude<NonNullable<T>, false>> {
  const deadline = Date.now() + limit;
  for (;;) {
    const value = await condition();
    if (value) return value as Exclude<NonNullable<T>, false>;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${description}.`);
    await delay(pollInterval);
  }
}

/** Writes a file into the workspace. Each test has a folder of its own there, so names can be reused. */
export async function workspaceFile(name: string, content: string | Uint8Array): Promise<vscode.Uri> {
  const workspace = vscode.workspace.workspaceFolders?.[0];
  if (!workspace) throw new Error('The editor has no folder open.');
  const uri = vscode.Uri.joinPath(workspace.uri, testFolder, name);
  await vscode.workspace.fs.writeFile(uri, typeof content === 'string' ? Buffer.from(content) : content);
  return uri;
}

/** The entry point that the editor calls. */
export async function run(): Promise<void> {
  let failed = 0;
  for (const { name, body } of tests) {
    testFolder = randomUUID().slice(0, 8);
    try {
      await Promise.race([body(), overrun()]);
      console.log(`ok   ${name}`);
    } catch (error) {
      failed++;
      console.log(`FAIL ${name}\n${error instanceof Error ? error.stack : String(error)}`);
    }
  }
  console.log(`${tests.length - failed} passed, ${failed} failed`);
  if (!tests.length) throw new Error('No host test was registered.');
  if (failed) throw new Error(`${failed} of ${tests.length} host tests failed.`);
}

async function overrun(): Promise<never> {
  await delay(testLimit, undefined, { ref: false });
  throw new Error(`The test did not end within ${testLimit / 1000} s.`);
}
