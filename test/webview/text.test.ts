import { expect, test } from 'vitest';
import { complete } from '../../webview/model/completion';
import { shortNames } from '../../webview/plots/axes';
import { narrowNumber } from '../../webview/tabs/narrow-number';

test.each([
  [1234567.8, '1.235e6'],
  [-98765432, '-9.877e7'],
  [-0.0012345, '-0.00123'],
  [123456.7, '123,457'],
])('%d is %s in a narrow cell', (value, text) => expect(narrowNumber(value, 4)).toBe(text));

test('long names that differ late stay different when they are cut', () => {
  const names = [
    'neighbourhood[T.North Ames]',
    'neighbourhood[T.North Ridge]',
    'neighbourhood[T.Old Town]',
    'a very long name of its own',
    'x',
  ];
  const short = [...shortNames(names, 14).values()];
  expect(new Set(short).size).toBe(5);
  expect(Math.max(...short.map((name) => name.length))).toBe(14);
});

test('completion goes on past a space in a name', () => {
  const formula = 'y ~ x + body ma';
  expect(complete(formula, formula.length, ['x', 'Body Mass (g)', 'mass'], [], false)).toEqual({
    start: 8,
    end: 15,
    choices: ['`Body Mass (g)`'],
  });
});
