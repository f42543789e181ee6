import fc from 'fast-check';
import { expect, it } from 'vitest';
import { DataSet } from '../../../src/core/analysis/data-set';
import { neverCancel } from '../../../src/core/base/checkpoint';
import { isRefusal } from '../../../src/core/base/refusal';
import { cellsOf, noticesOf, read, tryRead } from './read';

const textOf = (pieces: string[], maxLength: number): fc.Arbitrary<string> =>
  fc.oneof(
    {
      weight: 5,
      arbitrary: fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((all) => all.join('')),
    },
    { weight: 1, arbitrary: fc.string({ unit: 'binary' }) },
  );

const filePieces = [
  ...',,,;\t|"" \n\n\n\r#.-1290ax€\0\ufeff\u00a0\u200b',
  'NA',
  'sep=',
  '1/2/2024',
  '__proto__',
  '1,2\n',
];
const options = fc.record(
  { header: fc.boolean(), skip: fc.nat(3), units: fc.boolean(), delimiter: fc.constantFrom(',', ' ', '\t') },
  { requiredKeys: [] },
);

it('gives a table or a refusal for any text', async () => {
  await fc.assert(
    fc.asyncProperty(textOf(filePieces, 40), fc.option(options, { nil: undefined, freq: 2 }), async (text, chosen) => {
      const table = await tryRead(text, { read: chosen });
      const messages = isRefusal(table) ? [table.error] : noticesOf(table);
      for (const { message } of messages) expect(message).not.toMatch(/undefined|NaN/);
      if (isRefusal(table)) return;
      for (const column of table.columns) expect(cellsOf(column)).toHaveLength(table.rowCount);
      expect([...table.lines]).toEqual([...new Set(table.lines)].sort((a, b) => a - b));
      expect(table.lines.at(-1)).toBeLessThan(text.split(/\r\n?|\n/).length);
    }),
    { seed: 2, numRuns: 3000 },
  );
});

it('gives a design or a refusal for any formula', async () => {
  const dataSet = new DataSet(await read('y,x,g\n1,2,a\n2,0,b\n4,5,a\n3,1,b\n7,3,c'));
  const pieces = [...'yxxgg++-:*/^()).,`~ 012', '**', 'log(', 'C(', 'I(', 'offset(', 'pmin(', '1e999', '__proto__'];
  fc.assert(
    fc.property(fc.constantFrom('y ~ ', 'y ~ x', ''), textOf(pieces, 8), (start, rest) => {
      const result = dataSet.check({ version: 1, formula: start + rest }, neverCancel);
      expect(isRefusal(result) ? result.error.message : result.report.design).toBeTruthy();
    }),
    { seed: 3, numRuns: 3000 },
  );
});
