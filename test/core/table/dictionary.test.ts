import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Dictionary } from '../../../src/core/table/split/dictionary';

function expectCodesOfFirstSight(texts: string[]) {
  const distinct = [...new Set(texts)];
  const expected = new Map(distinct.map((text, index) => [text, index + 1]));
  const dictionary = new Dictionary();
  expect(texts.map((text) => dictionary.codeOf(text))).toEqual(texts.map((text) => expected.get(text)));
  expect(dictionary.texts.slice(1)).toEqual(distinct);
}

test('texts that would pack alike get codes of their own', () => {
  // Under a careless packing: Ā and \x01\0, a and \0a, ša and aa, and nine characters that end in the same eight.
  const pieces = ['', '\0', '\x01', 'a', 'Ā', 'š', 'ÿ', '\x80', 'aaaa', 'aaaaaaa', '😀'];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 4 }).map((all) => all.join(''));
  fc.assert(fc.property(fc.array(text, { maxLength: 400, size: 'max' }), expectCodesOfFirstSight), {
    seed: 1,
    numRuns: 200,
  });
});

test('codes stay the same as the table grows', () => {
  expectCodesOfFirstSight(Array.from({ length: 60_000 }, (_, row) => `id${(row * 7919) % 20_011}`));
});
