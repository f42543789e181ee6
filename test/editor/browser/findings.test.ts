import { expect, test } from 'vitest';
import { sample, useWindow } from './window';

// In group a 3 of 4 pass and in group b 1 of 4, so the odds ratio is 1/9.
const exams = `group,hours,passed\n${['a,1,no', 'a,2,yes', 'a,3,yes', 'a,5,yes', 'b,1,no', 'b,2,no', 'b,3,yes', 'b,4,no'].join('\n')}\n`;
const { bench, panel, textOf, headline, formula, coefficient, tab, click, model, unfold, choose, contextMenu } =
  useWindow({
    files: { 'housing.csv': sample('housing.csv'), 'toy.csv': sample('toy.csv'), 'exams.csv': exams },
    trusted: false,
  });

test('a scan lens leads to its finding, and the fix from the Problems view clears the diagnostic', async () => {
  await bench().open('housing.csv');
  await bench().lens('city determines region').waitFor();
  expect(await (await bench().problems()).count()).toBe(0);
  // The editor stops renewing the lenses of a file that loses the focus.
  await bench().open('housing.csv');
  await bench().lens('size = ground_floor + upper_floor').click();
  await textOf('.card.singled').toContain('size = ground_floor + upper_floor');
  const problems = await bench().problems();
  const nested = problems.filter({ hasText: 'city determines region' });
  await expect.poll(() => nested.count()).toBe(2);
  await bench().screenshot('dependencies');
  await contextMenu(nested.first(), 'Remove region');
  await expect.poll(() => nested.count()).toBe(0);
  expect(await formula().inputValue()).not.toContain('region');
  await bench().command('View: Toggle Panel Visibility');
});

test('changes to the model are undone and redone, and Fix all reaches full rank', async () => {
  await click('Undo');
  await headline().toContain('11 columns, rank 8');
  await click('Redo');
  await headline().toContain('9 columns, rank 8');
  await click('Undo');
  await click('Fix all');
  await headline().toContain('8 columns, rank 8');
});

test('the Encodings verdict changes from least squares to ridge, and a click adopts a variant', async () => {
  await bench().open('toy.csv');
  await bench().command('Compare Encodings');
  await textOf('.verdict').toBe('Least squares: predictions are the same under all 13 encodings.');
  await unfold('Options');
  await choose('Penalty', 'Ridge');
  await panel().getByRole('checkbox', { name: 'Penalise intercept' }).click();
  await textOf('.verdict').toMatch(/^Ridge: one prediction moves by up to 21\.9 .*keep all levels/);
  await unfold('Options', false);
  await bench().screenshot('encodings');
  await click('Drop var1[banana], var2[dog]');
  await tab('Coefficients');
  await expect.poll(() => coefficient('Intercept').innerText()).toContain('4.398');
});

test('α is chosen by cross-validation, and follows the slider while it is dragged', async () => {
  await model('housing.csv');
  await tab('Coefficients');
  await unfold('Options');
  await choose('Penalty', 'Lasso');
  await panel().getByRole('checkbox', { name: 'Standardise' }).click();
  await panel().getByRole('figure', { name: 'Coefficient path' }).scrollIntoViewIfNeeded();
  await bench().screenshot('cross-validation');
  const slider = panel().getByRole('slider');
  await slider.hover({ position: { x: 30, y: 8 } });
  const { mouse } = bench().page;
  const box = (await slider.boundingBox())!;
  await mouse.down();
  await mouse.move(box.x + box.width, box.y + 8, { steps: 5 });
  await textOf('.section-title').toContain('α = 100000');
  await mouse.up();
});

test('a two-class target gets a logistic model', async () => {
  await model('exams.csv');
  await formula().fill('passed ~ group');
  await headline().toContain('AUC 0.750');
  expect(await coefficient('group[T.b]').innerText()).toMatch(/-2\.197\s+0\.111/);
  await unfold('As a classifier');
  await textOf('.fit-details table').toContain('accuracy 75.0%');
  await unfold('Options');
  await choose('Solver', 'Gradient descent');
  await choose('Positive class', 'no');
  await expect.poll(() => coefficient('group[T.b]').innerText()).toMatch(/\s2\.197\s+9/);
  await unfold('Options', false);
  await panel().getByRole('figure', { name: /^Loss/ }).locator('svg').waitFor();
  await bench().screenshot('logistic');
});
