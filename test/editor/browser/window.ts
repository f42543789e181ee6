// One workbench for a file's tests, with the gestures that they share.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { startWorkbench, type Workbench } from '../workbench.mjs';

export const sample = (name: string) =>
  readFileSync(new URL(`../../../media/samples/${name}`, import.meta.url), 'utf8');

export function useWindow(options: Parameters<typeof startWorkbench>[0]) {
  let bench: Workbench;
  beforeAll(async () => {
    bench = await startWorkbench(options);
    bench.page.setDefaultTimeout(40_000);
  });
  afterEach(async ({ task }) => {
    if (task.result?.state === 'fail') await bench.screenshot(`failed ${task.name.replace(/\W+/g, ' ')}`);
    expect(bench.consoleErrors.splice(0)).toEqual([]);
  });
  afterAll(() => bench?.close());

  const panel = () => bench.panel();
  const textOf = (selector: string) =>
    expect.poll(async () => (await panel().locator(selector).allInnerTexts()).join('\n').replace(/\s+/g, ' '));
  return {
    bench: () => bench,
    panel,
    textOf,
    headline: () => textOf('.headline'),
    formula: () => panel().getByRole('textbox', { name: 'Formula' }),
    coefficient: (name: string) =>
      panel()
        .getByRole('row')
        .filter({ has: panel().getByRole('rowheader', { name, exact: true }) }),
    cursor: () => expect.poll(() => bench.page.locator('[id="status.editor.selection"]').innerText()),
    tab: (name: string) => panel().getByRole('tab', { name }).click(),
    click: (name: string | RegExp) => panel().getByRole('button', { name }).first().click(),
    async model(name: string) {
      await bench.open(name);
      await bench.command('Model This CSV');
      await panel().getByRole('heading', { name }).waitFor();
    },
    /** An open menu does not learn of new items, so it is opened again until the extension has offered this one. */
    async contextMenu(target: Locator, name: string) {
      const { page } = bench;
      const menu = page.locator('.context-view.monaco-menu-container');
      const item = menu.getByRole('menuitem', { name });
      const offersItem = async () => {
        while (await menu.isVisible()) await page.keyboard.press('Escape');
        await target.click({ button: 'right' });
        await menu.getByRole('menuitem').first().waitFor();
        return (await item.count()) > 0;
      };
      await expect.poll(offersItem, { timeout: 90_000, interval: 500 }).toBe(true);
      await item.hover();
      await page.keyboard.press('Enter');
    },
    async answerFileDialog(name: string) {
      const input = bench.page.locator('.quick-input-box input');
      await expect.poll(() => input.inputValue()).toContain(bench.folder);
      await input.fill(join(bench.folder, name));
      await input.press('Enter');
    },
    async unfold(title: string, isOpen = true) {
      const button = panel().getByRole('region', { name: title }).getByRole('button').first();
      if ((await button.getAttribute('aria-expanded')) !== String(isOpen)) await button.click();
    },
    async choose(label: string, option: string | RegExp) {
      const dropdown = panel().getByRole('combobox', { name: label, exact: true });
      await dropdown.click();
      await dropdown.getByRole('option', { name: option }).first().click();
    },
  };
}
