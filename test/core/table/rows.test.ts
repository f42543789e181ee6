import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { cellParser } from '../../../src/core/table/split/rows';
import { cellsOf, read } from './read';

test.each([',', '\t', ' ', '$', '&', '|'])('a batch split at %j as one row has the cells of its rows', (delimiter) => {
  const pieces = fc.array(fc.constantFrom(delimiter, delimiter, '\n', 'a', '1.5', '$', "'", 'é😀'), { minLength: 1 });
  fc.assert(
    fc.property(pieces, (all) => {
      const text = all.join('');
      const { cells, starts } = cellParser(delimiter)({ text, firstLine: 0 });
      const rows = starts.slice(1).map((next, row) => cells.slice(starts[row], next - 1));
      expect(rows).toEqual(Papa.parse(text, { delimiter, newline: '\n' }).data);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a short row and a long one do not pass for two of the usual length', () => {
  const { starts } = cellParser(',')({ text: 'a,b\nc\nd,e,f\ng,h', firstLine: 0 });
  expect(starts).toEqual([0, 3, 5, 9, 12]);
});

test.each([
  ['1.5', undefined],
  ['1.5e9', undefined],
  ['1.500', '1.500'],
])('%s after many whole numbers still says whether the decimal mark is proven', async (cell, ambiguous) => {
  const [column] = (await read(`x;y\n${'-12;1\n-0;2\n'.repeat(20_000)}${cell};3\n`)).columns;
  expect(column).toMatchObject({ type: 'number', ambiguous });
  const cells = cellsOf(column);
  expect([cells[0], cells[1], cells.at(-1)]).toEqual([-12, 0, Number(cell)]);
});
