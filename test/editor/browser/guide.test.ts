// The tasks of the guide, by its clicks, in a panel of 450 px.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { times } from '../../core/oracle/random';
import { parquet, workbook } from '../../engine/stored-files';
import { sample, useWindow } from './window';

const lines = (slope: number) => ({
  x: times(30, (row) => row + 0.5),
  y: times(30, (row) => slope * row + Math.sin(row * row)),
});
const sheetOf = (columns: Record<string, number[]>) => [
  Object.keys(columns),
  ...columns.x.map((x, row) => [x, columns.y[row]]),
];

const {
  bench,
  panel,
  model,
  headline,
  formula,
  coefficient,
  unfold,
  choose,
  click,
  tab,
  textOf,
  contextMenu,
  answerFileDialog,
} = useWindow({
  files: {
    ...Object.fromEntries(['subscribers.csv', 'cafe.csv', 'shops.csv'].map((name) => [name, sample(name)])),
    'lines.parquet': parquet(lines(2)),
    'lines.xlsx': workbook({ Steep: sheetOf(lines(5)), Flat: sheetOf(lines(0.5)) }),
  },
  viewport: { width: 1240, height: 860 },
});

const formulaText = () => expect.poll(() => formula().inputValue());
const figure = (name: string | RegExp) => panel().getByRole('figure', { name }).first().locator('svg').first();
const inFolder = (name: string) => path.join(bench().folder, name);

test('the first model fills gaps, folds a long table, and is scored on the rows that are held out', async () => {
  await model('subscribers.csv');
  await formula().fill('churned ~ plan + tickets + hours + office');
  await headline().toMatch(/^400 rows .* AUC 0\.840, held out 0\.758/);
  await textOf('.meaning').toMatch(/^tickets and \w+ carry/);
  await panel()
    .getByRole('button', { name: /▸ plan/ })
    .click();
  await coefficient('plan[T.family]').waitFor();
  await unfold('Rows');
  await panel()
    .getByRole('textbox', { name: /held out|hold out/i })
    .fill('joined == 2025');
  await headline().toMatch(/300 of 400 rows \(100 held out\).*held out 0\.834/);
  await panel()
    .getByRole('textbox', { name: /held out|hold out/i })
    .fill('');
  await unfold('Rows', false);
  await bench().screenshot('folded');
});

test('keys that pass over a choice, or end in Escape, change nothing', async () => {
  await unfold('Columns');
  const before = await formula().inputValue();
  for (const key of ['ArrowUp', 'ArrowUp', 'ArrowUp', 'Escape'])
    await panel().getByRole('combobox', { name: 'Target', exact: true }).press(key);
  await panel().getByRole('checkbox', { name: 'office', exact: true }).click();
  await formulaText().toBe(before.replace(' + office', ''));
});

test('a duration gains "ended if", and its curves', async () => {
  await choose('Target', 'months');
  await choose('Ended if', 'churned');
  await formulaText().toBe('Surv(months, churned) ~ plan + tickets + hours');
  await unfold('Columns', false);
  await headline().toContain('concordance');
  await tab('Plots');
  await figure('Kaplan-Meier curves by plan').waitFor();
  await bench().screenshot('survival');
});

test('a rating is fitted in its order, and drawn as stacked bars', async () => {
  await formula().fill('rating ~ tickets + plan');
  await unfold('Options');
  await choose('Family', /^Ordinal/);
  await unfold('Options', false);
  await tab('Effects');
  await figure('Each class by tickets').waitFor();
  await bench().screenshot('ordinal');
});

test('the first model of a series takes its time, and a lag is a tick', async () => {
  await model('cafe.csv');
  await textOf('[aria-label=Options]').toContain('Newey-West errors along day');
  await formula().fill('cups ~ temperature');
  await unfold('Columns');
  await click('Forms and interactions of temperature');
  await panel().getByRole('checkbox', { name: /lag/ }).click();
  await formulaText().toBe('cups ~ temperature + lag(temperature)');
  await unfold('Columns', false);
  await tab('Plots');
  await figure('cups along day').waitFor();
  await figure('Autocorrelation of the residuals').waitFor();
});

test('a report is one file, with its plots', async () => {
  await bench().command('Export Report');
  await answerFileDialog('report.html');
  await expect
    .poll(() => existsSync(inFolder('report.html')) && readFileSync(inFolder('report.html'), 'utf8'))
    .toMatch(/lag\(temperature\)[^]*<img alt="cups along day" src="data:image\/svg/);
  await bench().command('Notifications: Clear All Notifications');
});

test('a category is pooled from its menu, and set beside the other codings', async () => {
  await model('shops.csv');
  await formula().fill('sales ~ price + shop');
  await unfold('Columns');
  await choose('Type of shop', 'pool');
  await formulaText().toBe('sales ~ price + (1 | shop)');
  await unfold('Columns', false);
  await textOf('.meaning').toContain('85% lies between the levels of shop');
  await tab('Encodings');
  await textOf('[role=tabpanel]').toContain('"Do not pool shop" moves a prediction');
  await figure('Each coefficient under each encoding').waitFor();
  await bench().screenshot('pooled encodings');
});

test('a finding leads to its page, with its picture', async () => {
  await formula().fill('sales ~ refitted + shop');
  await textOf('.finding').toContain('shop determines refitted');
  await click('Read about this');
  const preview = bench().page.locator('.tab.active', { hasText: 'singular.md' });
  await preview.waitFor();
  const widthOfPicture = async () =>
    Math.max(
      0,
      ...(await Promise.all(
        bench()
          .page.frames()
          .map((frame) =>
            frame
              .evaluate(() => document.querySelector<HTMLImageElement>('img[src*=singular]')?.naturalWidth ?? 0)
              .catch(() => 0),
          ),
      )),
    );
  await expect.poll(widthOfPicture).toBeGreaterThan(0);
  await bench().screenshot('manual');
  await bench().command('View: Close All Editors');
});

const modelFile = (name: string) =>
  contextMenu(bench().page.locator('.explorer-item', { hasText: name }), 'Model This File');

test('a Parquet file is modelled from the Explorer, and refitted when it changes', async () => {
  await modelFile('lines.parquet');
  await expect.poll(() => coefficient('x').innerText()).toMatch(/\s(1\.9|2\.0)\d+\s/);
  writeFileSync(inFolder('lines.parquet'), parquet(lines(7)));
  await expect.poll(() => coefficient('x').innerText()).toMatch(/\s(6\.9|7\.0)\d+\s/);
  await bench().command('View: Close All Editors');
});

test("a workbook's sheet is chosen under File", async () => {
  await modelFile('lines.xlsx');
  await expect.poll(() => coefficient('x').innerText()).toMatch(/\s(4\.9|5\.0)\d+\s/);
  await unfold('File');
  await choose('Sheet', 'Flat');
  await expect.poll(() => coefficient('x').innerText()).toMatch(/\s0\.[45]\d+\s/);
});
