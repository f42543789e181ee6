import { expect, test } from 'vitest';
import { outcomeTable } from '../../core/oracle/outcomes';
import { Random } from '../../core/oracle/random';
import { sample, useWindow } from './window';

const data = outcomeTable(new Random(5), 300);
const names = ['x', 'g', 'h', 'kind', 'event', 'trials', 'wins', 'count'];
const rows = data.x.map((_, row) => names.map((name) => data[name][row]).join());
const { bench, panel, model, headline, formula, coefficient, unfold, choose, click, tab, textOf } = useWindow({
  files: { 'trial.csv': [names.join(), ...rows].join('\n'), 'housing.csv': sample('housing.csv') },
  viewport: { width: 1240, height: 900 },
});

test('the families that suit the target are offered, and overdispersion is mended in a click', async () => {
  await model('trial.csv');
  await formula().fill('count ~ x + g');
  await unfold('Options');
  await choose('Family', 'Poisson: counts');
  await textOf('.findings').toContain('varies');
  await bench().screenshot('overdispersed');
  await click('Use negative binomial regression');
  await textOf('.figures').toMatch(/θ \d/);
  expect(await panel().getByRole('combobox', { name: 'Family' }).textContent()).not.toContain('classes');
  await textOf('.coefficient.heading').toContain('share');
  await formula().fill('count ~ g');
  await textOf('.coefficient.heading').toMatch(/^ ?estimate/);
  await formula().fill('wins ~ x + g');
  await choose('Trials', 'out of trials');
  await expect.poll(() => formula().inputValue()).toBe('cbind(wins, trials - wins) ~ x + g');
  await choose('Link', 'probit');
  await textOf('[aria-label=Options]').toContain('probit link');
  await choose('Family', /^Automatic/);
  await unfold('Options', false);
});

test('a classifier is judged on held-out rows, at a threshold that moves', async () => {
  await formula().fill('event ~ x + g');
  await unfold('As a classifier');
  await textOf('[aria-label="Confusion table"]').toContain('held-out rows');
  await panel().getByRole('slider', { name: 'Threshold' }).fill('0');
  await textOf('[aria-label="Confusion table"]').toMatch(/is 0 0 \d+ is 1 0 \d+/);
  await textOf('[aria-label="Classifier\'s figures"]').toMatch(/accuracy [23]\d\.\d% [23]\d\.\d%/);
  await panel().getByRole('slider', { name: 'Threshold' }).fill('30');
  await bench().screenshot('threshold');
});

test('several classes are grouped in the table, and each has its curves', async () => {
  await formula().fill('kind ~ x + h');
  await textOf('[aria-label=Coefficients][role=grid]').toMatch(/p reference class q against p Intercept/);
  await bench().screenshot('classes');
  await tab('Dependencies');
  await textOf('[aria-label="The classes"]').toContain('the dummy trap of the target');
  await tab('Plots');
  await panel().getByRole('figure', { name: 'Calibration (held out)' }).scrollIntoViewIfNeeded();
  await textOf('.legend').toMatch(/^ ?p q r s/);
  await bench().screenshot('class plots');
  await tab('Effects');
  await choose('On the class', 'on s');
  await textOf('.verdict').toMatch(/unit of x, on average, the probability of s is [\d.]+ percentage points higher/);
  await bench().screenshot('class effects');
});

test('a coefficient points to Effects, which answers in a sentence, a plot and a table', async () => {
  await model('housing.csv');
  await formula().fill('log10(price) ~ log10(size) * city');
  await headline().toContain('R²');
  await coefficient('log10(size)').click();
  await click('See the effect of size');
  await textOf('.verdict').toMatch(/1% more size, on average, price is [\d.]+% higher/);
  await choose('Split by', 'by city');
  await textOf('[aria-label=Differences]').toContain('Alderwick');
  const hidden = await panel()
    .getByRole('table', { name: 'Differences' })
    .evaluate((table) => table.scrollWidth - table.parentElement!.clientWidth);
  expect(hidden).toBeLessThanOrEqual(0);
  await bench().screenshot('effect of a number');
  await choose('Effect of', 'city');
  await textOf('.verdict').toMatch(/The largest difference: .* price is [\d.,]+% (higher|lower) \(95% interval/);
  await bench().screenshot('effect of a category');
  const tops = await panel()
    .getByRole('tab')
    .evaluateAll((tabs) => tabs.map((each) => each.getBoundingClientRect().top));
  expect(new Set(tops).size).toBe(1);
});

test('what if follows the typing, and says when a value is outside the data', async () => {
  await textOf('.what-if-results').toMatch(/typical price: [\d,.]+ 95% interval/);
  const before = await panel().locator('.what-if-results').innerText();
  await panel().getByRole('textbox', { name: 'What if size' }).fill('99999');
  await textOf('.what-if').toContain('99999 is outside the data');
  expect(await panel().locator('.what-if-results').innerText()).not.toBe(before);
  await bench().screenshot('what if');
});

test('a difference is determined where the coefficients are not', async () => {
  const { page } = bench();
  const size = page.viewportSize()!;
  await page.setViewportSize({ width: 1360, height: 760 });
  await bench().command('View: Close Primary Side Bar');
  await formula().fill('log10(price) ~ log10(size) + city + region');
  await page.locator('.codelens-decoration', { hasText: 'city determines region' }).waitFor();
  await choose('Effect of', 'city');
  await textOf('[aria-label=Differences]').toMatch(/Corvale − Alderwick \S+%/);
  await textOf('.verdict').toContain('For Corvale against Alderwick');
  await textOf('.verdict ~ .muted').toContain('city determines region');
  await bench().screenshot('determined difference');
  await tab('Coefficients');
  await textOf('[aria-label=Coefficients][role=grid]').toContain('undetermined');

  await tab('Effects');
  await page.setViewportSize(size);
});

test('the differences are exported as a document', async () => {
  await click('Export the table');
  await bench().page.locator('.quick-input-list .monaco-list-row', { hasText: 'CSV' }).click();
  await bench().page.locator('.view-line', { hasText: 'name,estimate,stdError,low,high' }).waitFor();
});
