import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { sample, useWindow } from './window';

// y = 2x + 1 but for line 8, and z is missing on lines 2 and 3.
const outlier = [
  'x,z,y',
  ...[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12].map(
    (x) => `${1.5 * x},${x < 3 ? '' : (x * x) % 7},${x === 7 ? 90 : 3 * x + 1}`,
  ),
].join('\n');
const { bench, panel, textOf, headline, formula, cursor, tab, click, model, unfold, choose, answerFileDialog } =
  useWindow({
    files: {
      'outlier.csv': outlier,
      'toy.csv': sample('toy.csv'),
      'new.csv': 'var2,var1\nfish,pear\ndog,kiwi\n',
      'messy.csv': 'Spring prices\n\ncity;price\nLyon;1,5\nlyon;2,5\nOslo;4,5\nOslo;5,5\nRiga;7\nBern;9\n',
    },
  });
const inFolder = (name: string) => path.join(bench().folder, name);
// Results open in the first group. A webview reports its focus late, which can make the panel's group the active one.
const editorText = () =>
  expect.poll(async () => {
    const group = bench().page.locator('.editor-group-container').first();
    return (await group.locator('.view-lines').innerText()).replace(/\s+/g, ' ');
  });

test('a click on a point goes to its line, and a plot is saved as SVG', async () => {
  await model('outlier.csv');
  await unfold('Options');
  await choose('Gaps', 'Drop the row');
  await unfold('Options', false);
  await formula().fill('y ~ x');
  await headline().toContain('12 rows · 2 columns');
  await tab('Plots');
  const residuals = panel().getByRole('figure', { name: 'Residuals against fitted values' });
  const point = residuals.locator('circle').nth(6);
  // The held-out plot comes last, and would move the point from under the mouse.
  await panel().getByRole('figure', { name: 'Held-out rows' }).locator('circle').first().waitFor();
  const tip = () => point.hover({ force: true }).then(() => residuals.locator('[aria-label=tip]').textContent());
  await expect.poll(tip).toContain('line 8');
  await point.click({ force: true });
  await cursor().toContain('Ln 8');
  await residuals.getByRole('button', { name: /as SVG/ }).click();
  await answerFileDialog('plot.svg');
  await expect
    .poll(() => existsSync(inFolder('plot.svg')) && readFileSync(inFolder('plot.svg'), 'utf8'))
    .toMatch(/^<svg xmlns.*<title>Residuals against.*fill="white".*<circle.*<\/svg>$/s);
  expect(readFileSync(inFolder('plot.svg'), 'utf8')).not.toContain('var(');
});

test('models on different rows are not comparable until they are refitted on the common rows', async () => {
  await tab('Compare');
  await click('Pin this model');
  await textOf('.compared').toContain('Unpin');
  await formula().fill('y ~ x + z');
  await textOf('[role=tabpanel] .finding').toContain('B is not comparable with A: it has other rows (10 against 12)');
  await click('Refit on the common rows');
  await textOf('.nested-test').toMatch(/Adding z \(1 column\) takes R² from .* F\(1, 7\)/);
  await textOf('.measure').toContain('rows 10 10');
});

test('a prediction opens as a new document, with no number for an unseen level', async () => {
  await model('toy.csv');
  await click('Predict on another CSV');
  await answerFileDialog('new.csv');
  await editorText().toMatch(
    /^var2,var1,prediction,low,high,meanLow,meanHigh,note fish,pear,(39|38\.9999).* dog,kiwi,,,,,,var1\[kiwi\] was not/,
  );
  await bench().page.locator('.tab.active', { hasText: 'new-predictions.csv' }).waitFor();
  await bench().page.locator('.notification-toast', { hasText: 'No prediction for 1 row' }).waitFor();
  await bench().command('View: Revert and Close Editor');
  await bench().command('Notifications: Clear All Notifications');
});

test('a saved model is picked up after a reload, and outside edits are followed', async () => {
  await model('toy.csv');
  await formula().fill('var3 ~ var2');
  await headline().toContain('3 columns');
  expect(existsSync(inFolder('toy.fullrank.json'))).toBe(false);
  await click('Save model');
  await expect.poll(() => existsSync(inFolder('toy.fullrank.json'))).toBe(true);
  const saved = JSON.parse(readFileSync(inFolder('toy.fullrank.json'), 'utf8'));
  expect(saved).toEqual({ version: 1, data: 'toy.csv', formula: 'var3 ~ var2' });
  await bench().command('Forget Model');
  await bench().reload();
  await model('toy.csv');
  await expect.poll(() => formula().inputValue()).toBe('var3 ~ var2');
  writeFileSync(inFolder('toy.fullrank.json'), JSON.stringify({ ...saved, formula: 'var3 ~ var1' }));
  await headline().toContain('4 columns');
});

test('a damaged model file gets a message, and is not overwritten unasked', async () => {
  writeFileSync(inFolder('toy.fullrank.json'), '{ "version": 1,');
  await textOf('.finding').toContain('toy.fullrank.json is not valid JSON');
  await click('Save model');
  await bench().page.locator('.monaco-dialog-box').getByRole('button', { name: 'Cancel' }).click();
  expect(readFileSync(inFolder('toy.fullrank.json'), 'utf8')).toBe('{ "version": 1,');
});

test('levels are merged and pooled, and the reading is overridden, in the panel', async () => {
  await model('messy.csv');
  await headline().toContain('6 rows · 5 columns');
  await click('Merge them');
  await headline().toContain('4 columns');
  await unfold('Columns');
  await click('Levels and interactions of city');
  await panel().getByRole('textbox', { name: 'Least rows in a level' }).fill('2');
  await click('Merge 2 levels');
  await headline().toContain('3 columns');
  await unfold('File');
  await bench().screenshot('reading');
  await formula().fill('price ~ C(city)');
  await choose('Delimiter', 'Pipe');
  await textOf('.finding.error').toContain('has no column');
  await click('Undo');
  await textOf('.finding.error').toBe('');
});

test('the walkthrough leads to the samples, and to a script', async () => {
  const { page } = bench();
  await bench().command('View: Close All Editors');
  await bench().command('Welcome: Open Walkthrough...');
  await page.locator('.quick-input-list .monaco-list-row', { hasText: 'Get Started with Fullrank' }).click();
  await page.getByText('See ridge depend on the dropped level').click();
  await bench().screenshot('walkthrough');
  await page.getByRole('button', { name: 'Compare encodings' }).click();
  await textOf('.verdict').toContain('Ridge: one prediction moves');
  await click('Export script');
  await page.locator('.quick-input-list .monaco-list-row', { hasText: 'scikit-learn' }).click();
  await editorText().toContain('sklearn');
});
