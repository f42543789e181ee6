import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { applyPatch } from '../../../src/core/model/patch';
import { useBundle } from '../../engine/bundle';
import { checkData, noticeCodes } from '../oracle/run';
import { cellsOf, gridOf, noticesOf, read } from './read';

const scratch = useBundle({});
const codesOf = (table) => noticesOf(table).map(({ code }) => code);
const column = async (cells, choices = {}) =>
  cellsOf((await read(`x;id\n${cells.map((cell, row) => `${cell};r${row % 2}`).join('\n')}`, choices)).columns[0]);

/** The table after the first fix of a notice. */
async function undone(text, code) {
  const [{ patch }] = noticesOf(await read(text)).find((notice) => notice.code === code).fixes;
  return read(text, applyPatch({ version: 1 }, patch));
}

describe('totals', () => {
  const north = 'north,a,10,1.5\nnorth,b,20,2.5';
  const south = 'south,a,40,3.5\nsouth,b,80,4.5';
  it.each([
    ['first', `Total,,150,12\n${north}\n${south}`],
    ['above a footnote', `${north}\n${south}\nGrand total,,150,12\nSource: a survey`],
    ['after each block', `${north}\nSubtotal,,30,4\n${south}\nSubtotal,,120,8\nTotal,,150,12`],
    ['before each block', `north,Total,30,4\n${north}\nsouth,Total,120,8\n${south}`],
  ])('that stand %s are left out', async (_, rows) => {
    const table = await read(`region,shop,y,x\n${rows}`);
    expect(cellsOf(table.columns[2]).filter((y) => y !== null)).toEqual([10, 20, 40, 80]);
    expect(codesOf(table)).toContain('total-row');
  });

  it('come back with the fix', async () => {
    const table = await undone(`region,shop,y,x\nTotal,,150,12\n${north}\n${south}`, 'total-row');
    expect(cellsOf(table.columns[2])).toEqual([150, 10, 20, 40, 80]);
  });

  it('stay if the numbers are no sums', async () => {
    const table = await read('firm,y\nShell,31\nTotal,17\nEni,12');
    expect([cellsOf(table.columns[1]), codesOf(table)]).toEqual([[31, 17, 12], ['total-row']]);
  });
});

describe('a row without its last cells', () => {
  const text = 'y,x,note\n1,2,ok\n3,4\n5,6,late\n7,8';
  it('is padded with gaps', async () => {
    expect(gridOf(await read(text)).slice(1)).toEqual([
      [1, 2, 'ok'],
      [3, 4, null],
      [5, 6, 'late'],
      [7, 8, null],
    ]);
  });

  it('is left out after the fix, and still counts as a row of the file', async () => {
    const table = await undone(text, 'short-rows');
    expect([table.rowCount, table.ragged.lines.length]).toEqual([2, 2]);
  });
});

it('reads an extra cell on every row as row names, or after the fix as a last column', async () => {
  const text = 'y,x\n1,5,9\n2,7,9\n4,8,9';
  expect(gridOf(await read(text))[1]).toEqual([1, 5, 9]);
  expect((await read(text)).layout.names).toEqual(['V1', 'y', 'x']);
  expect((await undone(text, 'row-names')).layout.names.slice(0, 2)).toEqual(['y', 'x']);
});

it.each([
  ['Stata', ['1', '.a', '3', '.z'], [1, null, 3, null]],
  ['MySQL', ['1', '\\N', '3'], [1, null, 3]],
  ['the World Bank', ['1', '..', '3'], [1, null, 3]],
  ['Eurostat', ['1.5', ':', '3.5 p', ': c', '4.5 be'], [1.5, null, 3.5, null, 4.5]],
  ['a ledger', ['12.5-', '3.5'], [-12.5, 3.5]],
  ['an accountant', ['$ 4.50', '$ -', '$ (2.25)'], [4.5, 0, -2.25]],
  ['a scale', ['71 kg', '68.5 kg'], [71, 68.5]],
  ['a listing of houses', ['1Story', '2Story'], ['1Story', '2Story']],
  ['a summary with magnitudes', ['5 k', '7 k'], ['5 k', '7 k']],
  ['two scales', ['71 kg', '150 lb'], ['71 kg', '150 lb']],
])('reads the numbers of %s', async (_, cells, expected) => {
  expect(await column(cells)).toEqual(expected);
});

it('tells of a code for missing, which stays data until the fix', async () => {
  const text = 'y,x\n31,1\n999999,2\n35,3\n42,4\n28,5\n39,6';
  expect(cellsOf((await read(text)).columns[0])[1]).toBe(999999);
  expect(cellsOf((await undone(text, 'missing-code')).columns[0])).toEqual([31, null, 35, 42, 28, 39]);
  expect(codesOf(await read('y,x\n310,1\n999,2\n850,3\n420,4\n780,5\n640,6'))).toEqual([]);
});

it.each([
  [
    'Qualtrics',
    'y,g\nHow old are you?,Where do you live?\n"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"\n1,a\n2,b',
  ],
  ['SurveyMonkey', 'y,g\nOpen-Ended Response,Response\n1,a\n2,b'],
  ["R's write.table", '"y" "g"\n1 "a"\n2 "b"'],
  ['a printed table', '   y    g\n   1    a\n   2    b'],
  ['NumPy', '# y,g\n1,a\n2,b'],
])('reads the header of %s', async (_, text) => {
  expect(gridOf(await read(text))).toEqual([
    ['y', 'g'],
    [1, 'a'],
    [2, 'b'],
  ]);
});

it('does not split at spaces a file of commas under a title', async () => {
  expect((await read('Spring export\ny,x\n1 kg,2 kg\n3 kg,4 kg')).layout.names).toEqual(['y', 'x']);
});

it('reads a gzipped file like the plain one', async () => {
  const path = scratch.write('zipped.csv.gz', gzipSync('y,x\n1,2\n3,4'));
  expect(gridOf(await read({ path }))).toEqual(gridOf(await read('y,x\n1,2\n3,4')));
});

it('lets ticked boxes settle no decimal mark', async () => {
  const table = await read('ticks\tpay\n1\t1,200\n"1,2"\t2,500\n2\t900\n3\t1,100\n"2,3"\t800');
  expect(cellsOf(table.columns[1])).toEqual([1200, 2500, 900, 1100, 800]);
  expect(noticesOf(table).find(({ sources }) => sources[0] === 'ticks').code).toBe('ambiguous-number');
});

it('tells that C() merges versions that are equal as numbers', async () => {
  const data = { y: [1, 2, 3, 4, 6], version: ['1.1', '1.10', '1.2', '1.1', '1.2'] };
  expect(noticeCodes((await checkData(data, { formula: 'y ~ C(version)' })).report)).toContain('similar-levels');
});
