import { expect, test } from 'vitest';
import { normal } from '../../core/oracle/outcomes';
import { Random, times } from '../../core/oracle/random';
import { useWindow } from './window';

const random = new Random(3);

/** Workers over four years. Nobody moves between an even firm and an odd one. */
function panelFile(workers: number, firms: number): string {
  const rows = times(workers, (worker) =>
    times(4, (year) => {
      const firm = 2 * random.integer(0, firms / 2 - 1) + (worker % 2);
      const hours = 35 + 4 * normal(random);
      const wage = 20 + hours / 2 + (worker % 7) + (firm % 5) + normal(random);
      return [`w${worker}`, `f${firm}`, 2020 + year, 1960 + (worker % 37), hours.toFixed(1), wage.toFixed(2)].join();
    }),
  );
  return ['worker,firm,year,born,hours,wage', ...rows.flat()].join('\n');
}

const encoded = times(60, (row) => [
  (row % 3) + normal(random),
  normal(random),
  ...times(3, (level) => Number(row % 3 === level)),
]);
const { bench, panel, model, headline, formula, unfold, choose, click, tab, textOf } = useWindow({
  files: {
    'large.csv': panelFile(6000, 5000),
    'small.csv': panelFile(60, 8),
    'encoded.csv': ['y,x,city_Ash,city_Elm,city_Oak', ...encoded].join('\n'),
  },
  viewport: { width: 1240, height: 900 },
});

test('the first model of two large factors absorbs them, and explains what they determine', async () => {
  await model('large.csv');
  await expect.poll(() => formula().inputValue()).toMatch(/\| worker \+ firm$/);
  await headline().toContain('within');
  await textOf('.findings').toContain('born is constant within each worker');
  await bench().screenshot('absorbed');
  await click('Remove born');
  await textOf('.findings').not.toContain('born');
  // The column that matters most is the one that is put into words.
  await textOf('[role=tabpanel]').toContain('One more unit of hours');
  await bench().page.locator('.codelens-decoration', { hasText: 'born' }).waitFor({ state: 'hidden' });
});

test('a model that is too wide is mended by absorbing', async () => {
  await formula().fill('wage ~ hours + worker + firm');
  await textOf('body').toContain('Absorb the large factors');
  await bench().screenshot('too wide');
  await click('Absorb worker and firm');
  await expect.poll(() => formula().inputValue()).toBe('wage ~ hours | worker + firm');
  await tab('Effects');
  await textOf('.verdict').toMatch(/unit of hours, on average, wage is 0\.[45]\d+ higher/);
  await tab('Coefficients');
});

test('a category is absorbed from its menu, and errors are clustered two ways', async () => {
  await model('small.csv');
  await formula().fill('wage ~ hours + worker + firm');
  await unfold('Columns');
  await choose('Type of worker', 'absorb');
  await expect.poll(() => formula().inputValue()).toBe('wage ~ hours + firm | worker');
  await choose('Type of firm', 'absorb');
  await expect.poll(() => formula().inputValue()).toBe('wage ~ hours | worker + firm');
  await bench().screenshot('absorb menu');
  await unfold('Columns', false);
  await unfold('Options');
  await choose('Standard errors', /^Clustered/);
  await choose('Cluster by', 'by worker');
  await choose('Also cluster by', 'and by firm');
  await textOf('[aria-label=Options]').toContain('clustered by worker and firm');
  await bench().screenshot('two ways');
  await unfold('Options', false);
});

test('Export Script hands an absorbed model to fixest, and another to SQL', async () => {
  const { page } = bench();
  const item = (name: string) => page.locator('.quick-input-list .monaco-list-row', { hasText: name }).first();
  await click('Export script');
  await item('PySpark').waitFor();
  await bench().screenshot('export targets');
  // The one target that can absorb factors comes first.
  await page.keyboard.press('Enter');
  await page.locator('.view-line', { hasText: 'feols' }).waitFor();
  await model('encoded.csv');
  await headline().toContain('R²');
  await click('Export script');
  await item('SQL').click();
  await page.locator('.view-line', { hasText: 'SELECT' }).first().waitFor();
  await bench().screenshot('sql');
});

test('a one-hot group is one row of Columns, and can be read as one category', async () => {
  await formula().fill('y ~ x + city_Ash + city_Elm + city_Oak');
  await unfold('Columns');
  await textOf('[aria-label=Columns]').not.toContain('city_Elm');
  await bench().screenshot('one-hot group');
  await choose('Type of city', 'category');
  await expect.poll(() => formula().inputValue()).toBe('y ~ x + city');
  await panel().getByRole('rowheader', { name: 'Elm' }).waitFor();
});
