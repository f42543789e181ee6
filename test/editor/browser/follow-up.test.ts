import { expect, test } from 'vitest';
import { useWindow } from './window';

const rows = Array.from({ length: 90 }, (_, row) => {
  const size = 10 + ((row * 37) % 83);
  const grade = ['Low', 'Medium', 'High'][row % 3];
  const price = row === 4 ? 900 : 50 + size ** 2 / 40 + 20 * (row % 3) + 9 * Math.sin(row);
  return [`2021-${1 + (row % 12)}-${1 + (row % 27)}`, grade, size, row === 20 ? '' : price.toFixed(1)].join();
});
const { bench, panel, model, headline, formula, unfold, choose, click, tab, textOf } = useWindow({
  files: { 'sales.csv': ['sold,grade,size,price', ...rows].join('\n') },
});

test('rows are chosen by a condition, which completes levels and shows its faults in place', async () => {
  await model('sales.csv');
  await formula().fill('price ~ size + grade');
  await headline().toContain('89 of 90 rows · 4 columns');
  await bench().screenshot('rows closed');
  await unfold('Rows');
  const condition = panel().getByRole('textbox', { name: 'Condition on rows' });
  await condition.fill("grade = 'Low'");
  await textOf('[aria-label=Rows] [role=alert]').toContain('write == and not =');
  await bench().screenshot('rows fault');
  await condition.fill('grade != ');
  await panel().getByRole('option', { name: "'Low'" }).click();
  await headline().toContain('59 of 90 rows (30 filtered out, 1 incomplete)');
  await condition.fill('');
  await unfold('Rows', false);
});

test('the menus of Columns write curves, parts of dates, orders and filters', async () => {
  await unfold('Columns');
  await choose('Type of size', 'curve');
  await expect.poll(() => formula().inputValue()).toBe('price ~ ns(size, 3) + grade');
  await click('Forms and interactions of sold');
  await panel().getByRole('checkbox', { name: 'quarter' }).click();
  await expect.poll(() => formula().inputValue()).toBe('price ~ ns(size, 3) + grade + quarter(sold)');
  await click('Levels and interactions of grade');
  await click('Move High down');
  await textOf('.levels').toMatch(/^Low.*High.*Medium/);
  await click('Move High down');
  await textOf('[aria-label=Coefficients][role=grid]').toMatch(/Low reference Medium .* High/);
  await bench().screenshot('column menus');
  await panel().getByRole('group', { name: 'High' }).getByRole('button', { name: 'Not' }).click();
  await textOf('[aria-label=Rows]').toContain("where grade != 'High'");
  await unfold('Columns', false);
});

test('a row is left out from the design matrix or a plot, and the panel says what moved', async () => {
  await formula().fill('price ~ ns(size, 3) + grade');
  await headline().toContain('5 columns');
  await tab('Design matrix');
  await panel().locator('#matrix-row-0 .cell').first().click();
  await click('Leave this row out');
  await textOf('.remark-bar').toMatch(/Left out line 2\. .* moved most/);
  await tab('Plots');
  const chart = panel().getByRole('figure', { name: 'price against size' });
  await chart.locator('circle[data-line="6"]').hover({ force: true });
  await chart.getByText('line 6').waitFor();
  await chart.locator('circle[data-line="6"]').click({ force: true });
  await chart.getByRole('button', { name: 'Leave this row out' }).click();
  await textOf('.remark-bar').toContain('Left out line 6.');
  await headline().toMatch(/58 of 90 rows \(32 filtered out\).*R² 0\.9[89]/);
  await bench().screenshot('left out');
  await panel().locator('.remark-bar').getByRole('button', { name: 'Undo' }).click();
  await headline().toContain('59 of 90 rows');
});
