import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { cellParser } from '../../../src/core/table/split/rows';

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
