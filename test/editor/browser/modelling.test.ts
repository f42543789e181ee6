import { expect, test } from 'vitest';
import { sample, useWindow } from './window';

const markup = '<img src=x onerror=alert(1)>';
const wide = [
  'g,x,y',
  ...Array.from({ length: 3000 }, (_, row) => `g${String(row % 60).padStart(2, '0')},${row}.5,${(row * 37) % 101}`),
].join('\n');
const { bench, panel, textOf, headline, formula, coefficient, cursor, tab, click, model, unfold, choose } = useWindow({
  files: {
    'toy.csv': sample('toy.csv'),
    'housing.csv': sample('housing.csv'),
    'wide.csv': wide,
    'empty.csv': '',
    'markup.csv': `${markup},$(bug) [a](command:x),y\n${[1, 4, 2, 8, 5, 7, 3, 9].map((x) => `${x},${2 * x},${(x * x) % 7}`).join('\n')}`,
  },
});

test('a lens opens the panel on a fitted model', async () => {
  await bench().open('toy.csv');
  await bench().page.getByRole('button', { name: 'Model This CSV', exact: true }).waitFor();
  await bench().lens('Model this CSV').click();
  // Expected values for the toy table are from statsmodels.
  await headline().toMatch(/^7 rows · 6 columns, rank 6 · R² 0\.573, held out -/);
  expect(await formula().inputValue()).toBe('var3 ~ var1 + var2');
  expect(await coefficient('var1[T.banana]').innerText()).toMatch(/14\s+119\s+0\.925/);
  await textOf('.is-reference').toBe('apple reference cat reference');
  await coefficient('var1[T.orange]').click();
  await textOf('.meaning').toBe('orange is 22 below apple, other columns held equal.');
  await bench().screenshot('toy');
  await click('Omit var1[T.orange] from the design');
  await headline().toContain('5 columns, rank 5');
  await click('Undo');
  await headline().toContain('6 columns, rank 6');
});

test('keeping all levels raises a lens for each set, and its fix removes them', async () => {
  await unfold('Options');
  await choose('Coding', 'Keep all levels');
  await headline().toContain('8 columns, rank 6');
  expect(await coefficient('var1[apple]').innerText()).toMatch(/-12\.84\s+undetermined/);
  await unfold('Options', false);
  await bench().lens('var1: 4 indicators').click();
  await textOf('.matrix-header .singled').toBe(' apple banana orange pear');
  await textOf('#matrix-row-0').toBe(
    '2 1 1 0 0 0 0 1 0'.slice(0, 2 * (await panel().locator('.matrix-header .cell').count()) + 1),
  );
  await bench().screenshot('dummy-trap');
  await bench().lens('Drop one level').first().click();
  await expect
    .poll(() =>
      bench()
        .lens(/indicators|Drop one/)
        .count(),
    )
    .toBe(0);
  await headline().toContain('6 columns, rank 6');
});

test('under ridge the same set is information, and the advice is to keep all levels', async () => {
  await click('Undo');
  await unfold('Options');
  await choose('Penalty', 'Ridge');
  await bench().lens('All levels kept').waitFor();
  expect(await bench().lens('Drop one level').count()).toBe(0);
  expect(await panel().locator('.finding').count()).toBe(0);
  await tab('Coefficients');
  await expect.poll(() => coefficient('var1[apple]').innerText()).toContain('-10.89');
  await panel().getByRole('textbox', { name: 'Alpha' }).fill('10');
  await bench().page.keyboard.press('Enter');
  await textOf('.section-title').toContain('α = 10');
  await bench().screenshot('ridge');
  await choose('Penalty', 'None');
  await choose('Coding', 'Drop one level');
  await unfold('Options', false);
});

test('an unsaved edit of the CSV refits', async () => {
  await bench().open('toy.csv');
  await bench().page.keyboard.press('Control+End');
  await bench().page.keyboard.type('\nkiwi,cat,5');
  await headline().toContain('8 rows · 7 columns');
  await bench().command('Revert File');
  await headline().toContain('7 rows');
});

test('the pickers and the formula follow each other', async () => {
  await model('housing.csv');
  await unfold('Columns');
  for (const name of ['region', 'ground_floor', 'upper_floor']) {
    await panel().getByRole('checkbox', { name, exact: true }).click();
    await expect.poll(() => formula().inputValue()).not.toContain(name);
  }
  await choose('Type of bedrooms', 'category');
  await expect.poll(() => formula().inputValue()).toBe('price ~ city + bedrooms + size');
  await textOf('.is-reference').toContain('1 reference');
  await choose('Reference level of city', /^Eelhaven \(\d+\)/);
  await textOf('.is-reference').toContain('Eelhaven reference');
  await bench().screenshot('columns');
  await choose('Target', 'size');
  await expect.poll(() => formula().inputValue()).toBe('size ~ city + bedrooms');
  await unfold('Options');
  await choose('Coding', 'Sum coding');
  await coefficient('city[S.Alderwick]').waitFor();
  await choose('Coding', 'Automatic');
  await panel().getByRole('checkbox', { name: 'Intercept', exact: true }).click();
  await coefficient('city[Dunmarrow]').click();
  await textOf('.meaning').toContain("Dunmarrow's own intercept");
  await unfold('Options', false);
  await choose('Type of bedrooms', 'number');
  await unfold('Columns', false);
});

test('a typed formula is completed, and an error is underlined without losing the fit', async () => {
  await formula().fill('');
  await formula().pressSequentially('log10(price) ~ log10(size) + ci');
  await textOf('#completions').toBe('city');
  await formula().press('Tab');
  await headline().toContain('6 columns, rank 6');
  await formula().pressSequentially(' + bedroms');
  await textOf('.formula mark').toBe('bedroms');
  await textOf('.finding.error').toContain('Did you mean bedrooms?');
  await coefficient('log10(size)').waitFor();
  await bench().screenshot('formula-error');
  await click('Use bedrooms');
  await headline().toContain('7 columns, rank 7');
});

test('the panel works from the keyboard', async () => {
  const { keyboard } = bench().page;
  await coefficient('Intercept').click();
  await keyboard.press('ArrowDown');
  await textOf('.meaning').toContain('10% more size goes with');
  await panel().getByRole('button', { name: 'See the effect of size' }).waitFor();
  await keyboard.press('Shift+Tab');
  await keyboard.press('Shift+Tab');
  await keyboard.press('ArrowRight');
  await textOf('[role=tab][aria-selected=true]').toBe('Effects');
  await keyboard.press('ArrowRight');
  await panel().getByRole('grid', { name: 'Design matrix' }).waitFor();
  await keyboard.press('Tab');
  await keyboard.press('End');
  await textOf('.matrix [aria-selected=true] .gutter').toBe('401');
  await keyboard.press('Enter');
  await cursor().toContain('Ln 401');
});

test('two files keep their own models across a reload', async () => {
  await bench().reload();
  await headline().toContain('7 columns, rank 7');
  expect(await formula().inputValue()).toBe('log10(price) ~ log10(size) + city + bedrooms');
  await panel().getByRole('grid', { name: 'Design matrix' }).waitFor();
  await model('toy.csv');
  await headline().toMatch(/^7 rows · 6 columns, rank 6 · R² 0\.573, held out -/);
});

test('the design matrix scrolls to its last row and column, and a row leads to its line', async () => {
  await bench().open('wide.csv');
  await bench().command('Show Design Matrix');
  await headline().toContain('61 columns');
  await panel()
    .getByRole('grid')
    .evaluate((grid) => grid.scrollTo(1e6, 1e6));
  await textOf('#matrix-row-2999').toMatch(/^3,001 (0 )+1 2999\.5$/);
  await panel().getByRole('columnheader', { name: 'g[T.g59]' }).waitFor();
  expect(await panel().getByRole('gridcell').count()).toBeLessThan(600);
  await click('3,001');
  await cursor().toContain('Ln 3001');
});

test('names stay text in the panel and in lenses', async () => {
  await model('markup.csv');
  await coefficient(markup).waitFor();
  expect(await panel().locator('img').count()).toBe(0);
  expect(
    await bench()
      .lens(/\$.\(bug\)/)
      .first()
      .innerText(),
  ).toContain('[a]');
  expect(await bench().page.locator('.codelens-decoration .codicon-bug').count()).toBe(0);
});

test('an empty file gets a message', async () => {
  await model('empty.csv');
  await textOf('.finding.error').toContain('The file is empty');
});
