// The expected coefficients are R's.
import { expect, test } from 'vitest';
import { useWindow } from './window';

const rows = Array.from({ length: 120 }, (_, row) => row);
const csv = (header: string, cells: (row: number) => unknown[]) =>
  `${[header, ...rows.map((row) => cells(row).join(','))].join('\n')}\n`;
const noise = (row: number, step: number) => ((row * row * step + 3 * row) % 101) / 10;
const indicators = (level: number, levels: number[]) => levels.map((each) => Number(each === level));

const { bench, panel, textOf, headline, formula, coefficient, tab, click, model, unfold, choose } = useWindow({
  files: {
    'encoded.csv': csv('wave,country,form,age,years,months,kind_cat,kind_dog,kind_fish,weight', (row) => {
      const age = 1 + ((row * 7) % 13);
      const weight = (age + 5 * (row % 3) + noise(row, 7)).toFixed(1);
      return [3, 'NZ', 'web', age, age, 12 * age, ...indicators(row % 3, [0, 1, 2]), weight];
    }),
    'dropped.csv': csv('size,town_Lyon,town_Nice,town_Pau,rent', (row) => [
      20 + noise(row, 5),
      ...indicators(row % 4, [1, 2, 3]),
      (30 + 10 * (row % 4) + noise(row, 5) + noise(row, 11)).toFixed(1),
    ]),
    'films.csv': csv('genres,sequel,score', (row) => [
      ['Action', 'Comedy', 'Action|Comedy', 'Drama', 'Comedy|Drama', 'Action|Drama'][row % 6],
      row % 5 === 0 ? 'Sequel' : '',
      (4 + (row % 6) / 2 + noise(row, 3) / 5).toFixed(2),
    ]),
    'orders.csv': csv('items,tax,total', (row) => [
      1 + (row % 7),
      (2 + noise(row, 13) + noise(row, 2) / 20).toFixed(2),
      10 + 5 * noise(row, 13),
    ]),
  },
});

const estimate = (name: string) => expect.poll(() => coefficient(name).innerText());

test('a lens reads indicators as one category, which then has a reference level', async () => {
  await bench().open('encoded.csv');
  await bench().lens('kind: 3 columns are one category').waitFor();
  await bench().lens('Read as one category').click();
  await bench().command('Model This CSV');
  await expect.poll(() => formula().inputValue()).toMatch(/\+ kind$/);
  await formula().fill('weight ~ kind');
  await headline().toContain('3 columns, rank 3');
  await unfold('Columns');
  await choose('Reference level of kind', 'fish');
  await estimate('kind[T.dog]').toContain('-5.32');
  await bench().screenshot('one category');
  await unfold('Columns', false);
});

test('the scan has one card for the constants, and one for the equivalent columns', async () => {
  await tab('Dependencies');
  await textOf('.card h3').toBe(
    'age, years and months carry the same information equivalent 3 columns are constant: wave, country and form constant',
  );
  await bench().screenshot('merged findings');
});

test('under a penalty, a level that was dropped from the file is restored in a click', async () => {
  await model('dropped.csv');
  await unfold('Columns');
  await textOf('.column[aria-label="town"]').toContain('3 columns, one level dropped');
  await unfold('Options');
  await choose('Penalty', 'Ridge');
  await unfold('Options', false);
  await textOf('.finding-text').toMatch(/^One level was dropped from the indicators of town\..*towards it\.$/);
  await estimate('town_Lyon').toContain('8.799');
  await bench().screenshot('dropped level');
  await unfold('Columns', false);
  await click('Restore the dropped level');
  await estimate('town[(other)]').toContain('-15.57');
});

test('tags get an indicator each, and a tick box is measured from its blanks', async () => {
  await model('films.csv');
  await click('Give each tag an indicator');
  await estimate('genres[Comedy]').toContain('0.7745');
  await estimate('sequel[T.Sequel]').toContain('0.09854');
  await textOf('.finding-text').toContain('Read sequel as a tick box');
});

test('a column that gives the target away is named, and removed in a click', async () => {
  await model('orders.csv');
  await textOf('.finding-text').toContain('Nearly all of total is explained by tax');
  await bench().screenshot('leak');
  await click('Remove tax');
  await expect.poll(() => formula().inputValue()).toBe('total ~ items');
  await expect.poll(() => panel().locator('.finding').count()).toBe(0);
});
