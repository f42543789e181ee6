// A headless Chromium that can reach loopback and nothing else.
import { chromium } from 'playwright-core';
import { chromiumAdvice, findChromium } from '../../scripts/programs.mjs';

export async function launchBrowser() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error(`There is no browser to show the workbench. ${chromiumAdvice}`);
  return chromium.launch({
    executablePath,
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--disable-quic',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
}
