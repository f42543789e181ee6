import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseShort } from '../../../src/core/table/grammar/plain-numbers';
import { cellBytes, type CellBytes } from '../../../src/core/table/split/cell-bytes';
import { Dictionary } from '../../../src/core/table/split/dictionary';
import { cellParser } from '../../../src/core/table/split/rows';
import { cellsOf, read } from './read';

function bytesOf(text: string, delimiter = ';') {
  const list = cellParser(delimiter)({ text, firstLine: 0 });
  return cellBytes(list, Int32Array.from(list.starts.slice(0, -1)));
}

/** Each cell once as a row's first and once as its last. */
const inTwoColumns = (cells: string[]) => bytesOf(cells.map((cell) => `${cell};${cell}`).join('\n')) as CellBytes;
const textOf = (units: string, maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...units), maxLength, size: 'max' });
const digits = textOf('0123456789', 9);
const numberLike = fc.oneof(
  fc.tuple(fc.constantFrom('', '-'), digits, fc.constantFrom('', '.', ','), digits).map((parts) => parts.join('')),
  textOf('0019-.,/:e +', 5),
  fc.constantFrom('-0', '-0.0', '-.', '999999999999999', '9'.repeat(128), '9'.repeat(259)),
);

test.each([46, 44, -1])('with the mark %i, the kernel reads each cell as the plain loop does', (mark) => {
  fc.assert(
    fc.property(fc.array(numberLike, { minLength: 1, maxLength: 60, size: 'max' }), fc.nat(1), (cells, column) => {
      const numbers = new Float64Array(cells.length);
      const found = inTwoColumns(cells).readShortNumbers(column, mark, numbers);
      const expected = cells.map((cell) => parseShort(cell, mark));
      expect([...numbers]).toEqual(expected);
      expect(found).toBe(expected.filter((value) => !Number.isNaN(value)).length);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a key finds its own text if that is short and known, and no other', () => {
  const texts = fc.array(fc.oneof(textOf('ab \x01\x7f', 3), textOf('a', 11), fc.constant('a'.repeat(258))), {
    minLength: 1,
  });
  fc.assert(
    fc.property(texts, texts, fc.nat(1), (known, cells, column) => {
      const dictionary = new Dictionary();
      for (const text of known) dictionary.codeOf(text);
      const codes = new Uint32Array(cells.length);
      dictionary.findKeys(inTwoColumns(cells).keysOf(column), codes);
      expect([...codes]).toEqual(cells.map((cell) => (cell.length > 8 ? 0 : dictionary.codeOf(cell, true))));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each(['1;é\n2;a', '1;a\n2;€', '1;😀', '1;\0a\n2;a', '1;"a"'])('%j is not read as bytes', (text) => {
  expect(bytesOf(text)).toBeUndefined();
});

test('a short row that is given gaps keeps its own numbers and levels', async () => {
  const text = `x,f,y\n${'1.5,a,2\n'.repeat(30)}7.25,b\n3.5,a,4\n`;
  const [x, f, y] = (await read(text, { read: { pad: true } })).columns.map((column) => cellsOf(column).slice(-2));
  expect([x, f, y[1]]).toEqual([[7.25, 3.5], ['b', 'a'], 4]);
});
