import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { Invocation } from '../../../src/cli/invocation';
import { parseModelFile, printModelFile } from '../../../src/core/model/model-file';
import { accepted } from '../oracle/data';
import { estimatesOf, expectClose, namesOf, refused } from '../oracle/run';

// This fixture uses every key of version 1, and must never change.
const path = fileURLToPath(new URL('../../fixtures/models/v1.fullrank.json', import.meta.url));
const text = readFileSync(path, 'utf8');

test('a version 1 file opens whole, and is written back the same', () => {
  const model = accepted(parseModelFile(text, 'v1'));
  expect(model).toEqual(JSON.parse(text));
  expect(printModelFile(model, 'v1.csv')).toBe(text);
});

test('--model reads the data beside the model file, under all its choices', async () => {
  const fitted = accepted(await new Invocation(undefined, undefined, { model: path }).fit());
  expect(namesOf(fitted)).toEqual(['Intercept', 'city[T.Lyon]', 'city[T.(missing)]']);
  // The groups' weighted means are 2, (3·5 + 9)/4 and 12.
  expectClose(estimatesOf(fitted), [2, 4, 10]);
});

test('flags and a formula override the file', async () => {
  const fitted = accepted(await new Invocation(undefined, undefined, { model: path, missing: 'drop' }).fit());
  expect(namesOf(fitted)).toEqual(['Intercept', 'city[T.Lyon]']);
  expect(refused(await new Invocation(undefined, 'price ~ town', { model: path }).fit()).message).toContain(
    'no column town',
  );
});

test('a file lists only choices', () => {
  const printed = printModelFile(
    { version: 1, formula: 'y ~ x', coding: 'auto', omit: [], read: {}, weights: 'auto' },
    'a.csv',
  );
  expect(JSON.parse(printed)).toEqual({ version: 1, data: 'a.csv', formula: 'y ~ x', weights: 'auto' });
});

test.each([
  ['{ "version": 1,', 'damaged-model', /not valid JSON/],
  ['null', 'damaged-model', /JSON object/],
  ['{ "version": 2, "future": true }', 'newer-model', /version 2.*Update/],
  ['{ "version": 1, "codng": "sum" }', 'damaged-model', /codng.*no such option/],
  ['{ "version": 1, "penalty": { "alpha": -1 } }', 'damaged-model', /penalty\.alpha/],
])('%s is refused', (damaged, code, message) => {
  expect(refused(parseModelFile(damaged, 'a.fullrank.json'))).toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
});
