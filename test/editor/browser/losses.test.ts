import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { sample, useWindow } from './window';

const gappy = [
  'g,x,y',
  ...Array.from({ length: 40 }, (_, row) => `${row % 5 ? 'ab'[row % 2] : 'NA'},${row}.5,${(row * 37) % 11}`),
  '1,2,3,4',
].join('\n');
const {
  bench,
  panel,
  textOf,
  headline,
  formula,
  coefficient,
  cursor,
  tab,
  click,
  model,
  unfold,
  choose,
  answerFileDialog,
} = useWindow({
  files: { 'housing.csv': sample('housing.csv'), 'toy.csv': sample('toy.csv'), 'gappy.csv': gappy },
});
const inFolder = (name: string) => path.join(bench().folder, name);
const formulaText = () => expect.poll(() => formula().inputValue());
const tabNames = () => expect.poll(() => bench().page.locator('.tabs-container .tab .label-name').allInnerTexts());

test.each(['Control', 'Meta'])('%s+Z undoes a tick and then the typing, each once', async (modifier) => {
  const { keyboard } = bench().page;
  await model('housing.csv');
  await formula().fill('price ~ size');
  await headline().toContain('2 columns');
  await unfold('Columns');
  await panel().getByRole('checkbox', { name: 'city', exact: true }).click();
  await formulaText().toBe('price ~ size + city');
  await formula().press('End');
  await formula().pressSequentially(' + region');
  await headline().toContain('8 columns');
  await panel().getByRole('checkbox', { name: 'bedrooms', exact: true }).click();
  await formulaText().toContain('bedrooms');
  await keyboard.press(`${modifier}+z`);
  await headline().toContain('8 columns');
  await formulaText().toBe('price ~ size + city + region');
  await keyboard.press(`${modifier}+Shift+z`);
  await formulaText().toContain('bedrooms');
  await formula().press(`${modifier}+z`);
  await formulaText().toBe('price ~ size + city + region');
  await unfold('Columns', false);
});

test('two ticks in quick succession are undone one at a time', async () => {
  await unfold('Columns');
  for (const name of ['bedrooms', 'upper_floor']) {
    await panel().getByRole('checkbox', { name, exact: true }).click();
    await formulaText().toContain(name);
  }
  await click('Undo');
  await formulaText().toBe('price ~ size + city + region + bedrooms');
  await click('Undo');
  await formulaText().toBe('price ~ size + city + region');
  await unfold('Columns', false);
});

test("after a lens's fix, Ctrl+Z undoes the fix and not the last edit of the CSV", async () => {
  const { keyboard } = bench().page;
  await bench().open('housing.csv');
  await keyboard.press('Control+End');
  await keyboard.insertText('Eelhaven,Coast,1,800,0,800,400000');
  await headline().toContain('401 rows');
  await keyboard.press('Control+Home');
  await bench().lens('Remove region').click();
  await bench().lens('Undo').waitFor();
  await formulaText().toBe('price ~ size + city');
  await keyboard.press('Control+z');
  await formulaText().toBe('price ~ size + city + region');
  await headline().toContain('401 rows');
  await bench().command('Redo Model Change');
  await formulaText().toBe('price ~ size + city');
});

test('with a broken formula, an edit of the CSV changes the headers of the design matrix with its cells', async () => {
  await tab('Design matrix');
  await formula().fill('price ~ size + city +');
  await textOf('.finding.error').toContain('ends where');
  await bench().open('housing.csv');
  await bench().page.keyboard.press('Control+End');
  await bench().page.keyboard.insertText('\nAa,Coast,1,800,0,800,400000');
  await panel().getByRole('columnheader', { name: 'city[T.Alderwick]' }).waitFor();
  await bench().command('Revert File');
  await formula().fill('price ~ size + city');
  await tab('Coefficients');
});

test('Save As, and saving an untitled document, keep the model', async () => {
  await bench().open('housing.csv');
  await bench().command('File: Save As...');
  await answerFileDialog('copy.csv');
  await panel().getByRole('heading', { name: 'copy.csv' }).waitFor();
  await formulaText().toBe('price ~ size + city');
  await bench().command('View: Close All Editors');
  await bench().command('File: New Untitled Text File');
  await bench().page.locator('.editor-group-container .view-lines').click();
  await bench().page.keyboard.insertText(sample('toy.csv'));
  await bench().command('Model This CSV');
  await formula().fill('var3 ~ var2');
  await headline().toContain('3 columns');
  await bench().command('View: Focus First Editor Group');
  await bench().command('File: Save');
  await answerFileDialog('named.csv');
  await panel().getByRole('heading', { name: 'named.csv' }).waitFor();
  await formulaText().toBe('var3 ~ var2');
});

test('a forgotten model comes back with its pinned models, and a guess does not replace its file unasked', async () => {
  await tab('Compare');
  await click('Pin this model');
  await click('Save model');
  await expect.poll(() => existsSync(inFolder('named.fullrank.json'))).toBe(true);
  await bench().command('Forget Model');
  await bench().lens('Model this CSV').click();
  await formulaText().toBe('var3 ~ var1 + var2');
  await click('Save model');
  await bench().page.locator('.monaco-dialog-box').getByRole('button', { name: 'Cancel' }).click();
  expect(readFileSync(inFolder('named.fullrank.json'), 'utf8')).toContain('"var3 ~ var2"');
  await click('Undo');
  await formulaText().toBe('var3 ~ var2');
  await tab('Compare');
  await textOf('.compared').toContain('Unpin');
  await bench().command('Notifications: Clear All Notifications');
});

test('after a reload, a file whose panel was hidden still gets one panel', async () => {
  await model('gappy.csv');
  await formula().fill('y ~ g + x');
  await unfold('Options');
  await choose('Gaps', 'Drop the row');
  await unfold('Options', false);
  await headline().toContain('32 of 41 rows');
  await bench().reload();
  await headline().toContain('32 of 41 rows');
  await model('named.csv');
  await tabNames().toEqual(['named.csv', 'gappy.csv', 'Model: gappy.csv', 'Model: named.csv']);
});

test('the notices about the same cells are one, and lead to the whole list of rows left out', async () => {
  await model('gappy.csv');
  expect(await panel().locator('.finding').count()).toBe(1);
  await click('1 more');
  await textOf('.finding').toMatch(/Left out 8 of 40 rows.* Read "NA" as missing/);
  await click('32 of 41 rows');
  await textOf('.left-out').toMatch(/^line 2 g is missing line 7 .* line 42 it does not have the header's 3 cells$/);
  await click('line 37');
  await cursor().toContain('Ln 37');
  await click('Close');
});

test('clusters wait for a column, α takes a decimal comma, and lasso says what it kept', async () => {
  await unfold('Options');
  await choose('Standard errors', 'Clustered');
  await textOf('.section-title').not.toContain('clustered');
  await choose('Cluster by', 'by g');
  await textOf('.section-title').toContain('clustered by g');
  await choose('Penalty', 'Lasso');
  await textOf('.section-title').toContain('by cross-validation');
  await textOf('.meaning').toMatch(/^Kept \d of 3 columns/);
  await panel().getByRole('textbox', { name: 'Alpha' }).fill('1,5');
  await bench().page.keyboard.press('Enter');
  await textOf('.section-title').toContain('α = 1.5');
  await choose('Penalty', 'None');
  await unfold('Options', false);
});

test('an omitted level stays in the table, and a point is reached by keyboard', async () => {
  await coefficient('g[T.b]').click();
  await click('Omit g[T.b] from the design');
  await click('Restore g[T.b]');
  await coefficient('g[T.b]').waitFor();
  await tab('Plots');
  const points = panel()
    .getByRole('figure', { name: 'y against x' })
    .getByRole('group', { name: /^Points/ });
  await points.press('ArrowRight');
  await points.press('Enter');
  await cursor().toContain('Ln 4');
});
