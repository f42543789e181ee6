#!/usr/bin/env node
// Stands in for desktop VS Code's executable: takes the arguments of @vscode/test-electron, runs the suite in
// code-server, and exits with the suite's status.
import { parseArgs } from 'node:util';
import { launchBrowser } from '../browser.mjs';
import { startCodeServer } from '../../../scripts/code-server.mjs';

const limitInMinutes = 15;

/** The workbench logs its start-up at the same level as the tests' own output. */
const startUpChatter =
  /^(Resolv\w+ connection token|Creating a socket|Creation of workbench|\[reconnection|\[Service Worker|Canceled$)|additional builtin extensions/;

const { values, positionals } = parseArgs({ strict: false });
const { extensionDevelopmentPath, extensionTestsPath } = values;

const server = await startCodeServer({ password: false, settings: { 'files.autoSave': 'off' } });
const browser = await launchBrowser();
const page = await browser.newPage();

await page.exposeFunction('codeAutomationLog', (_level, args) => {
  if (!startUpChatter.test(String(args[0]))) console.log(...args);
});
await page.exposeFunction('codeAutomationExit', (status) => finish(status));
page.on('crash', () => finish(1, 'The workbench crashed.'));
setTimeout(() => finish(1, `The suite did not end within ${limitInMinutes} minutes.`), limitInMinutes * 60_000);
await page.goto(server.address(positionals[0], { extensionDevelopmentPath, extensionTestsPath }), {
  waitUntil: 'commit',
});

async function finish(status, message) {
  if (message) console.error(message);
  await browser.close();
  process.exit(status);
}
