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

const vocabulary = {
  columns: [
    ...['x', 'Body Mass (g)', 'mass'].map((name) => ({ name, type: 'number' as const, missing: 0 })),
    {
      name: 'city',
      type: 'category' as const,
      missing: 0,
      levels: ['Lyon', "L'Isle", 'Metz'].map((name) => ({ name, count: 1 })),
    },
  ],
  functions: [{ name: 'poly', parameters: ['x'], summary: 'a polynomial' }],
};

test.each([
  ['y ~ x + body ma', 'body ma', ['`Body Mass (g)`']],
  ['y ~ po', 'po', ['poly(']],
  ['city == ', '', ["'Lyon'", `"L'Isle"`, "'Metz'"]],
  ['x > 1 & city != "m', '"m', ["'Metz'"]],
  ["city %in% c('Metz', 'ly", "'ly", ["'Lyon'"]],
  ['city not in [Me', 'Me', ["'Metz'"]],
  ["city == 'Metz'", '', []],
  ["x == 'ma", '', []],
])('completion of %s replaces %j', (text, replaced, expected) => {
  const { start, end, choices } = complete(text, text.length, vocabulary, false);
  expect([text.slice(start, end), choices.map((choice) => choice.text)]).toEqual([replaced, expected]);
});
