import { expect, test } from 'vitest';
import { neverCancel } from '../../src/core/base/checkpoint';
import { termTests } from '../../src/core/report/headline';
import type { Report } from '../../src/core/report/report';
import { OpenFile } from '../../src/engine/open-file';

const rows = Array.from({ length: 40 }, (_, t) => [t, (t * t) % 7, 'abc'[(t * t + (t >> 2)) % 3], (t ** 3 % 11) + 1]);
const file = new OpenFile({ text: ['t,x,g,y', ...rows].join('\n') });

test.each([
  ['y ~ lag(y) + x', 'y', 'For one more unit of y (lagged), on average, y is'],
  ['y ~ lag(y) + x', 'y', 'for 1% more y (lagged).'],
  ['y ~ lag(y) * x', 'x', 'unit of x, on'],
  ['y ~ x + lag(x, 1:2)', 'x', 'unit of x (current and lagged), on'],
  ['y ~ . - t + lead(x)', 'x', 'unit of x (current and future), on'],
  ['y ~ . - x - t + lag(x)', 'x', 'unit of x (lagged), on'],
  ['y ~ lag(g)', 'g', 'against g (lagged) a'],
])('the effect in %s of %s says when the column is read', async (formula, of, words) => {
  const model = { version: 1 as const, formula, time: 't' };
  expect(await file.answer('effectTable', [{ of }, 'markdown', 'a.csv'], model, neverCancel)).toContain(words);
});

test('the tests across classes bear the name of their own statistic', () => {
  const terms = [{ name: 'x', df: 2, statistic: 25.7, pValue: 0.037, vif: null }];
  const report = { terms, fit: { labels: { termTest: 'F' } } } as Report;
  expect(termTests(report, 'across all classes')?.[0]).toEqual(['across all classes', 'df', 'F', 'p', 'GVIF']);
});
