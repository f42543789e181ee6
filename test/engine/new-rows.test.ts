import { expect, test } from 'vitest';
import { neverCancel } from '../../src/core/base/checkpoint';
import { defaultThreads, Loader } from '../../src/engine/loader';
import { accepted, type Choices } from '../core/oracle/data';
import { times } from '../core/oracle/random';
import { expectClose, refused } from '../core/oracle/run';

const csv = (lines: string[]) => ({ text: `${lines.join('\n')}\n` });
const predict = (training: string[], fresh: string[], choices: Choices = {}) =>
  new Loader(csv(['y,x', ...training]), defaultThreads(1)).predict(
    { version: 1, formula: 'y ~ x', ...choices },
    csv(fresh),
    'blank',
    neverCancel,
  );
const spelled = (spell: (x: number) => string) => times(25, (row) => `${2 * (row + 1)},${spell(row + 1)}`);

test.each([['7 kg'], ['7']])('a cell in another unit beside %s costs only its own prediction', async (cell) => {
  const { prediction } = accepted(
    await predict(
      spelled((x) => `${x} kg`),
      ['x', cell, '15 lb', cell],
    ),
  );
  expectClose(prediction.predictions as number[], [14, null, 14]);
  expect(prediction.notices.map(({ code }) => code)).toContain('other-unit');
});

test('shares, where training had percentages, are a question whose answer scores them', async () => {
  const training = spelled((x) => `${x}%`);
  const [{ patch }] = refused(await predict(training, ['x', '0.12'])).fixes!;
  expectClose(
    accepted(await predict(training, ['x', '0.12'], patch as Choices)).prediction.predictions as number[],
    [24],
  );
});

test('dates that read both ways are a question', async () => {
  const training = spelled((x) => `2024-03-${String(x).padStart(2, '0')}`);
  expect(refused(await predict(training, ['x', '03/04/2024'])).code).toBe('ambiguous-date');
});

test('the test error leaves out the training rows in any order', async () => {
  const rows = times(40, (row) => `${(row * row) % 13},${row}`);
  const { prediction } = accepted(await predict(rows, ['y,x', ...rows.toReversed()], { where: 'x < 30' }));
  expect(prediction.testError?.rows).toBe(10);
});
