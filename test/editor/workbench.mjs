// The page object of the browser tests: the packaged extension in one window of a real workbench.
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { launchBrowser } from './browser.mjs';
import { startCodeServer } from '../../scripts/code-server.mjs';
import { packagedExtension, testOutput } from '../../scripts/project.mjs';

const themes = {
  light: { name: 'Light Modern', workbenchClass: 'vs', webviewClass: 'vscode-light' },
  dark: { name: 'Dark Modern', workbenchClass: 'vs-dark', webviewClass: 'vscode-dark' },
  'high-contrast': { name: 'Dark High Contrast', workbenchClass: 'hc-black', webviewClass: 'vscode-high-contrast' },
};

/** code-server saves automatically, which would hide the difference between saved and unsaved edits. */
const testSettings = { 'files.autoSave': 'off', 'workbench.editor.enablePreview': false };

/** Matches the address of a webview's document, and of the files that it loads from an extension. */
const webviewSource = /\/webview\/browser\/pre\/|vscode-resource/;

/** The editor's own frame around a webview throws when its content is replaced while it loads, as in a walkthrough. */
const editorFrame = /\/webview\/browser\/pre\/index\.html/;

/**
 * @param {object} [options]
 * @param {Record<string, string | Uint8Array>} [options.files] The workspace's files, by relative path.
 * @param {Record<string, unknown>} [options.settings] User settings.
 * @param {{ width: number, height: number }} [options.viewport]
 * @param {boolean} [options.trusted] False opens the folder in Restricted Mode.
 * @param {string} [options.vsix]
 */
export async function startWorkbench({
  files = {},
  settings = {},
  viewport = { width: 1400, height: 900 },
  trusted = true,
  vsix = packagedExtension,
} = {}) {
  if (!existsSync(vsix)) throw new Error(`${vsix} does not exist. Run \`npm run package\`.`);
  const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'fullrank-')));
  const folder = path.join(scratch, 'workspace');
  let server, browser;
  const close = async () => {
    await browser?.close();
    server?.stop();
    rmSync(scratch, { recursive: true, force: true });
  };

  try {
    writeFiles(folder, files);
    browser = await launchBrowser();
    server = await startCodeServer({ password: false, vsix, settings: { ...testSettings, ...settings }, trusted });
    const page = await browser.newPage({ viewport });
    page.setDefaultTimeout(60_000);
    const workbench = new Workbench(page, folder, close);
    await page.goto(server.address(folder));
    await restored(page);
    return workbench;
  } catch (error) {
    await close();
    throw error;
  }
}

export class Workbench {
  /** @type {string[]} Uncaught errors, logged errors and policy violations of every webview so far. */
  consoleErrors = [];

  /**
   * @param {import('playwright-core').Page} page
   * @param {string} folder
   * @param {() => Promise<void>} close
   */
  constructor(page, folder, close) {
    this.page = page;
    this.folder = folder;
    this.close = close;
    page.on('console', (message) => {
      if (message.type() === 'error' && webviewSource.test(message.location().url)) {
        this.consoleErrors.push(message.text());
      }
    });
    page.context().on('weberror', (event) => {
      if (webviewSource.test(event.location().url) && !editorFrame.test(event.location().url))
        this.consoleErrors.push(event.error().stack || event.error().message);
    });
  }

  /** Opens a workspace file in the first editor group, so that it never covers a panel beside it. */
  async open(/** @type {string} */ name) {
    const file = path.join(this.folder, name);
    if (!existsSync(file)) throw new Error(`The workspace has no ${name}.`);
    await this.command('View: Focus First Editor Group');
    await this.#pick([file, path.basename(name)]);
    const editor = `.editor-group-container.active .tab.active[data-resource-name=${JSON.stringify(path.basename(name))}]`;
    await this.page.locator(editor).waitFor();
    // The tab may have been active all along, and a key that is pressed before the text has the focus is lost.
    await this.page.locator('.editor-group-container.active .monaco-editor.focused').waitFor();
  }

  /** Runs a command from the palette. The title must be whole, with or without its category. */
  async command(/** @type {string} */ title) {
    await this.#pick([`>${title}`, title]);
  }

  /**
   * The code lenses on screen, or those of them that contain `text`. Only links count: when any extension registers
   * a lens provider, the editor shows its cached lenses for a moment, as text that ignores a click.
   */
  lens(/** @type {string | RegExp | undefined} */ text = undefined) {
    return this.page.locator('.codelens-decoration a').filter({ visible: true, hasText: text });
  }

  /** The document of the visible webview. */
  panel() {
    return this.#visibleWebviews().contentFrame().frameLocator('iframe#active-frame');
  }

  /** Opens the Problems view and gives its rows, one per problem. A row's `aria-label` starts with its severity. */
  async problems() {
    await this.command('View: Focus Problems (Errors, Warnings, Infos)');
    const view = this.page.locator('.markers-panel');
    await view.waitFor();
    return view.locator('.monaco-list-row[aria-level="2"]');
  }

  async setTheme(/** @type {keyof typeof themes} */ kind) {
    const { name, workbenchClass, webviewClass } = themes[kind];
    await this.#pick(['>Preferences: Color Theme', 'Color Theme'], [name, name]);
    await this.page.locator(`.monaco-workbench.${workbenchClass}`).waitFor();
    for (const webview of await this.#visibleWebviews().all()) {
      const content = webview.contentFrame().frameLocator('iframe#active-frame');
      await content.locator(`body.${webviewClass}`).waitFor({ state: 'attached' });
    }
  }

  /** Reloads by the editor's own command, which saves the window's state first. */
  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
    await restored(this.page);
  }

  async screenshot(/** @type {string} */ name) {
    const file = path.join(testOutput, name.endsWith('.png') ? name : `${name}.png`);
    // The palette leaves a focus ring on the status bar.
    await this.page.evaluate(() => document.querySelector('.part.statusbar:focus')?.blur());
    await this.page.screenshot({ path: file });
    return file;
  }

  #visibleWebviews() {
    return this.page.locator('iframe.webview.ready').filter({ visible: true });
  }

  /** Opens the palette and, for each step, types its query and clicks the row with its label. */
  async #pick(...steps) {
    const { page } = this;
    const deadline = Date.now() + 60_000;

    // An open palette does not learn of new commands, and closes when a loading editor takes the focus.
    for (;;) {
      try {
        // The status bar takes the focus out of a webview without changing the active editor.
        await page.locator('.part.statusbar').press('F1');
        for (const [query, label] of steps) await choose(page, query, label);
        return;
      } catch (cause) {
        if (cause.name !== 'TimeoutError') throw cause;
        await page.keyboard.press('Escape');
        if (Date.now() > deadline) throw new Error(`The palette does not offer "${steps.at(-1)[1]}".`, { cause });
      }
    }
  }
}

async function choose(page, query, label) {
  const escaped = label.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  const rows = page.locator('.quick-input-list .label-name', { hasText: new RegExp(`(^|: )${escaped}$`) });
  await page.locator('.quick-input-box input').fill(query, { timeout: 5_000 });
  await rows.first().click({ timeout: 5_000, noWaitAfter: true });
}

function writeFiles(folder, files) {
  mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content);
  }
}

function restored(page) {
  const marked = () => performance.getEntriesByName('code/didStartWorkbench').length > 0;
  return page.waitForFunction(marked, undefined, { timeout: 120_000 });
}
