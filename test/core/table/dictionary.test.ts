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

test('texts that are nearly alike get codes of their own', () => {
  const pieces = ['', '\0', '\x01', 'a', 'Ā', 'š', 'ÿ', '\x80', 'aaaa', 'aaaaaaa', '😀'];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 4 }).map((all) => all.join(''));
  fc.assert(fc.property(fc.array(text, { maxLength: 400, size: 'max' }), expectCodesOfFirstSight), {
    seed: 1,
    numRuns: 200,
  });
});

test('codes stay the same as the table grows, and among so many texts that some share a hash', () => {
  expectCodesOfFirstSight(Array.from({ length: 400_000 }, (_, row) => String(Math.sqrt(row % 300_000))));
});
