import { expect, test } from 'vitest';
import { useWindow } from './window';

const rowCount = 1_500_000;
const rows = Array.from({ length: rowCount }, (_, row) => {
  const shop = row % 50_000;
  const a = (row * 7919) % 10_007;
  const b = (row * 104_729) % 9973;
  return `shop${shop},region${shop % 7},${a}.25,${b}.5,${(3 * a + ((row * row) % 1009)).toFixed(3)}`;
});
const text = `shop,region,a,b,y\n${rows.join('\n')}\n`;
const { bench, panel, textOf, headline, formula, coefficient, tab, click, unfold, choose, contextMenu } = useWindow({
  files: { 'large.csv': text },
});

test('a 60 MB file is modelled from the Explorer, with its findings in the panel and the status bar', async () => {
  expect(text.length).toBeGreaterThan(60e6);
  const { page } = bench();
  await contextMenu(page.locator('.explorer-item', { hasText: 'large.csv' }), 'Model This CSV');
  await panel().getByRole('button', { name: 'shop determines region' }).waitFor({ timeout: 150_000 });
  await headline().toContain('1,500,000 rows · 50,008 columns, rank 50,002');
  await page.locator('.statusbar-item', { hasText: '1 dependent set' }).waitFor();
  await bench().screenshot('large-file');
  await click('Remove region');
  await headline().toContain('50,002 columns, rank 50,002');
});

test('the coefficients and the level picker serve 50,000 levels', async () => {
  await panel().getByRole('textbox', { name: 'Filter coefficients' }).fill('shop49999');
  await coefficient('shop[T.shop49999]').waitFor();
  await unfold('Columns');
  await panel().getByRole('textbox', { name: 'Filter the levels of shop' }).fill('shop31337');
  await choose('Reference level of shop', 'shop31337 (30)');
  await textOf('.is-reference').toContain('shop31337');
  await unfold('Columns', false);
});

test('the design matrix scrolls to its last row', async () => {
  await tab('Design matrix');
  await panel()
    .getByRole('grid')
    .evaluate((grid) => grid.scrollTo(1e8, 1e8));
  await textOf(`#matrix-row-${rowCount - 1} .gutter`).toBe('1,500,001');
  await panel().getByRole('columnheader', { name: 'b', exact: true }).waitFor();
  await tab('Coefficients');
});

test('long work shows progress, and can be cancelled', async () => {
  await formula().fill('y ~ shop + a + b');
  await tab('Encodings');
  await panel().getByRole('progressbar', { name: 'Comparing encodings' }).waitFor();
  await click('Cancel');
  await textOf('[role=tabpanel]').toContain('Stopped.');
  await tab('Coefficients');
  await formula().fill('y ~ a');
  await headline().toContain('2 columns, rank 2');
});
