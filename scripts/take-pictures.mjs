// Takes the pictures of the README and the guide from the packaged extension, in a real editor.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { startWorkbench } from '../test/editor/workbench.mjs';
import { projectRoot } from './project.mjs';

const samples = path.join(projectRoot, 'media/samples');
const files = Object.fromEntries(
  readdirSync(samples)
    .filter((name) => name.endsWith('.csv'))
    .map((name) => [name, readFileSync(path.join(samples, name))]),
);
const settings = { 'editor.minimap.enabled': false, 'breadcrumbs.enabled': false };
const bench = await startWorkbench({ files, settings, viewport: { width: 1150, height: 720 } });
const { page } = bench;

const control = (role, name) => bench.panel().getByRole(role, { name }).first();
const shows = (text) => bench.panel().locator('main[aria-busy=false]', { hasText: text }).waitFor();
const type = (formula) => control('textbox', 'Formula').fill(formula);
const tab = (name) => control('tab', name).click();

async function model(name, formula) {
  await bench.command('View: Close All Editors');
  await bench.open(name);
  await bench.command('Model This CSV');
  await shows('rank');
  if (formula) await type(formula);
}

async function choose(label, option) {
  await control('combobox', label).click();
  await control('combobox', label).getByRole('option', { name: option }).first().click();
}

/** Makes choices in a section, and closes it again. */
async function under(section, choices) {
  const toggle = () => control('region', section).getByRole('button').first().click();
  await toggle();
  for (const [label, option] of Object.entries(choices)) await choose(label, option);
  await toggle();
}

/** Of the panel, or of both editors, once the panel shows this text. */
async function take(file, text, isWhole = false) {
  await shows(typeof text === 'string' ? text : new RegExp(text, 's'));
  await bench.panel().locator('.progress').waitFor({ state: 'hidden' });
  await control('heading', /csv/).click();
  const part = isWhole ? page.locator('.part.editor') : page.locator('iframe.webview.ready').filter({ visible: true });
  await page.screenshot({ path: path.join(projectRoot, file), clip: await part.boundingBox() });
}

try {
  await bench.command('View: Close Primary Side Bar');
  await model('housing.csv', 'log(price) ~ log(size) + city + region');
  await bench.lens('Remove region').waitFor();
  await take('media/screenshot.png', /held out.*\d%/, true);
  await control('button', 'city determines region').click();
  await take('docs/guide/singular.png', 'adds nothing');
  await type('log(price) ~ log(size) + bedrooms + city');
  await tab('Coefficients');
  await take('docs/guide/what-drives.png', /rank 7.*held out.*\d%/);
  await type('log(price) ~ log(size) + city');
  await shows('6 columns');
  await control('button', 'Export script').click();
  await page.locator('.quick-input-list .label-name', { hasText: /^R$/ }).click();
  // The script names a temporary folder, which the picture leaves out.
  await page.locator('.view-line', { hasText: 'read.csv' }).click();
  await page.keyboard.press('Control+L');
  await page.keyboard.insertText('data <- read.csv("housing.csv", check.names = FALSE)\n');
  await take('docs/guide/hand-on.png', 'held out', true);
  await bench.command('View: Focus First Editor Group');
  await bench.command('View: Revert and Close Editor');

  await model('toy.csv');
  await under('Options', { Penalty: 'Ridge' });
  await tab('Encodings');
  await take('docs/guide/drop-a-level.png', 'Ridge: one prediction');

  await model('checkout.csv', 'bought ~ page * device + earlier_orders');
  await tab('Effects');
  await choose('Split by', 'by device');
  await take('docs/guide/experiment.png', 'It differs by device');

  await model('subscribers.csv', 'churned ~ plan + tickets + hours');
  await under('Options', { Gaps: 'Fill' });
  await tab('Compare');
  await control('button', 'Pin this model').click();
  await type('churned ~ plan + tickets + hours + office');
  await take('docs/guide/new-rows.png', 'Adding office');

  await model('shops.csv', 'sales ~ price + i(week, refitted, ref=6) | shop + week');
  await under('Rows', { Time: 'week', Unit: 'shop' });
  await tab('Plots');
  await take('docs/guide/time.png', /in time by week and shop.*with 95% intervals/);
} finally {
  await bench.close();
}
