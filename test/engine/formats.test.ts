import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { neverCancel } from '../../src/core/base/checkpoint';
import type { Table } from '../../src/core/table/table';
import { Random, times } from '../core/oracle/random';
import { expectClose, refused } from '../core/oracle/run';
import { cellsOf, gridOf, noticesOf, read, tryRead } from '../core/table/read';
import { useBundle } from './bundle';
import { decimals, parquet, type SheetCell, workbook } from './stored-files';

const { folder } = useBundle({ parquet: 'src/engine/formats/parquet.ts' });

function saved(name: string, bytes: Uint8Array): { path: string } {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
  return { path };
}

const codesOf = (table: Table) => noticesOf(table).map(({ code }) => code);

describe('Parquet', () => {
  const columns = {
    price: times(20, (row) => (row === 3 ? null : row + 0.125)),
    zip: times(20, (row) => String(1000 + (row % 3))),
    sold: times(20, (row) => new Date(Date.UTC(2024, 0, 1 + row))),
    isNew: times(20, (row) => row % 2 === 0),
  };
  const file = parquet(columns);

  test('keeps its types, across row groups', async () => {
    const table = await read(saved('a.parquet', file));
    expect(table.columns.map(({ type }) => type)).toEqual(['number', 'category', 'date', 'category']);
    expect(table.columns.map(cellsOf).slice(0, 3)).toEqual([
      columns.price,
      columns.zip,
      columns.sold.map((day) => day.getTime() / 86_400_000),
    ]);
  });

  test('is the same in any number of threads', async () => {
    const { readParquet: readBundled } = await import(join(folder, 'parquet.js'));
    const parts = [{ name: 'a', content: saved('a.parquet', file).path }];
    const [alone, shared] = await Promise.all(
      [1, 3].map((count) => readBundled(parts, {}, undefined, { count, leastBytes: 1 }, neverCancel)),
    );
    expect([shared, shared.columns.length]).toEqual([alone, 4]);
  });

  test('keeps its doubles under a stated decimal comma', async () => {
    const table = await read(saved('a.parquet', file), { read: { decimal: ',' } });
    expect(cellsOf(table.columns[0])).toEqual(columns.price);
  });

  test('stops after the rows asked for', async () => {
    expect((await read(saved('a.parquet', file), { read: { rows: 9 } })).rowCount).toBe(9);
  });

  test('keeps every digit of a long id', async () => {
    const table = await read(
      saved('ids.parquet', parquet({ id: times(6, (row) => 2n ** 60n + BigInt(row % 2)), y: times(6, Math.sqrt) })),
    );
    expect(new Set(cellsOf(table.columns[0])).size).toBe(2);
  });

  test.each([0, 8])(
    'keeps every digit of a decimal id with %d more places, and reads amounts as numbers',
    async (scale) => {
      const ids = ['9007199254740992', '9007199254740993', '-123456789012345678901', null];
      const file = decimals(scale + 2, {
        id: ids.map((id) => (id === null ? null : BigInt(id) * 10n ** BigInt(scale + 2))),
        amount: [10n ** 20n, -125n, 300n, null].map((cents) => cents && cents * 10n ** BigInt(scale)),
      });
      expect((await read(saved('decimals.parquet', file))).columns.map(cellsOf)).toEqual([ids, [1e18, -1.25, 3, null]]);
    },
  );

  test('gives a decimal of many places the double that its text has', async () => {
    const cents = times(50, (row) => 12_345_678 + 7919 * row);
    const file = decimals(18, { amount: cents.map((each) => BigInt(each) * 10n ** 16n) });
    expect(cellsOf((await read(saved('cents.parquet', file))).columns[0])).toEqual(cents.map((each) => each / 100));
  });

  test('in a folder of parts is one table, with the cells that their paths give', async () => {
    saved('parts/city=New%20York/part-10.parquet', parquet({ y: [2.5] }));
    saved('parts/city=New%20York/part-9.parquet', parquet({ y: [1.5] }));
    saved('parts/city=Oslo/part-0.parquet', parquet({ y: [3.5, 4.5] }));
    saved('parts/_SUCCESS', new Uint8Array());
    expect(gridOf(await read({ path: join(folder, 'parts') }))).toEqual([
      ['y', 'city'],
      [1.5, 'New York'],
      [2.5, 'New York'],
      [3.5, 'Oslo'],
      [4.5, 'Oslo'],
    ]);
    saved('parts/city=Riga/part-0.parquet', parquet({ z: [1.5] }));
    expect(refused(await tryRead({ path: join(folder, 'parts') })).message).toContain('differ in the column y');
  });
});

describe('a workbook', () => {
  const body: SheetCell[][] = times(8, (row) => [
    row % 2 ? 'Oslo' : 'Lyon',
    [{ formula: '1+0.234', value: 1.234 }, '2.5', { error: '#DIV/0!' }][row] ?? row + 0.5,
    { serial: 45_292 + row },
  ]);
  const sheet = [
    ['Sales'],
    [],
    ...[['city', 'price', 'sold'], ...body, ['Total', 31.234, null]].map((cells) => [null, ...cells]),
  ];
  const sheets = {
    Notes: [['Made up']],
    Sales: sheet,
    Other: [
      ['a', 'b'],
      [1, 2],
      [3, 5],
      [4, 4],
    ],
  };

  test('is read as stored, from the first sheet with a table, without its title and total', async () => {
    const table = await read(saved('a.xlsx', workbook(sheets)));
    expect(gridOf(table).slice(0, 4)).toEqual([
      ['city', 'price', 'sold'],
      ['Lyon', 1.234, 19_723],
      ['Oslo', 2.5, 19_724],
      ['Lyon', null, 19_725],
    ]);
    expect([table.rowCount, table.lines[0] + 1]).toEqual([8, 4]);
    expect(codesOf(table)).toEqual(expect.arrayContaining(['other-sheets', 'total-row']));
  });

  test('passes over a cover sheet, unless there is nothing else', async () => {
    const Cover = [
      ['Title', 'Sales'],
      ['Author', 'Ann'],
      ['Version', 2],
    ];
    const sheetOf = async (book: Record<string, SheetCell[][]>) =>
      (await read(saved('cover.xlsx', workbook(book)))).layout.stored?.sheet;
    expect(await sheetOf({ Cover, Other: sheets.Other, Sales: sheet })).toBe('Other');
    expect(await sheetOf({ Notes: sheets.Notes, Cover })).toBe('Cover');
  });

  test.each([
    [[2, '', 0, 8], false, [2, null, 0, 8]],
    [[2, '', 0, 8], true, [2, null, 0, 8]],
    [[0, 0, 0, 0], false, [0, 0, 0, 0]],
    [[0, 0, 0, 0], true, [null, null, null, null]],
  ] as const)('with formulas stored as %j, to be computed: %s, has the cells %j', async (values, isAwaited, cells) => {
    const rows = values.map((value, row) => [row + 1, { formula: `2*A${row + 2}`, value }]);
    const Figures = [['Title'], [], ['x', 'y'], ...rows, [5, 10]];
    const parts = unzipSync(workbook({ Notes: [[{ formula: '1', value: '' }]], Figures }));
    const about = strFromU8(parts['xl/workbook.xml']);
    if (isAwaited) parts['xl/workbook.xml'] = strToU8(about.replace('</sheets>', '$&<calcPr fullCalcOnLoad="1"/>'));
    const table = await read(saved('formulas.xlsx', zipSync(parts)));
    expect(cellsOf(table.columns[1])).toEqual([...cells, 10]);
    expect(codesOf(table).includes('uncomputed-formulas')).toBe(cells.some((cell) => cell === null));
  });

  test('counts its days from 1904 if it says so', async () => {
    expect(gridOf(await read(saved('old.xlsx', workbook(sheets, true))))[1][2]).toBe(19_723 + 1462);
  });

  test.each([false, true])('has durations in seconds, with their fractions, from 1904: %s', async (isFrom1904) => {
    const seconds = [61.2, 62.57, 3600, 1500 * 3600];
    const laps = [['lap', 'n'], ...seconds.map((each, row) => [{ serial: each / 86_400 }, row])];
    expectClose(cellsOf((await read(saved('laps.xlsx', workbook({ laps }, isFrom1904)))).columns[0]), seconds);
  });

  test('asks about a text that reads both ways, whatever its stored numbers are', async () => {
    const sales = [['y', 'sales'], ...times(6, (row) => [row + 0.5, row % 2 ? '1.200' : '850'])];
    const notices = noticesOf(await read(saved('texts.xlsx', workbook({ sales }))));
    expect(notices.flatMap(({ asks = [] }) => asks)).toEqual(['sales']);
  });

  test('gives the sheet that is asked for, or names those that it has', async () => {
    const file = saved('a.xlsx', workbook(sheets));
    expect((await read(file, { read: { sheet: 'Other' } })).names).toEqual(['a', 'b']);
    expect(refused(await tryRead(file, { read: { sheet: 'June' } })).message).toContain('Notes, Sales and Other');
  });
});

const container = Buffer.from('d0cf11e0a1b11ae1', 'hex');

/** An archive whose directory claims this size for its part. */
function claiming(size: number): Uint8Array {
  const random = new Random(1);
  const bytes = Buffer.from(
    zipSync({ 'xl/workbook.xml': new Uint8Array(size / 512).map(() => random.integer(0, 255)) }),
  );
  bytes.writeUInt32LE(size, bytes.lastIndexOf(Buffer.from('504b0102', 'hex')) + 24);
  return bytes;
}

test.each([
  ['a cut Parquet file', parquet({ y: times(99, Math.sqrt) }).subarray(0, 300), /cut short/],
  ['a cut workbook', workbook({ A: [[1]] }).subarray(0, 600), /cut short/],
  ['an old workbook', Buffer.concat([container, Buffer.alloc(600)]), /old \.xls/],
  ['an encrypted workbook', Buffer.concat([container, Buffer.from('EncryptedPackage', 'utf16le')]), /encrypted/],
  ['another archive', zipSync({ 'a.csv': new Uint8Array(9) }), /no \.xlsx workbook/],
  ['a workbook that unpacks to too much', claiming(2 ** 29), /more than the limit/],
])('%s is refused with the cause', async (_, bytes, message) => {
  expect(refused(await tryRead(saved('bad.bin', bytes))).message).toMatch(message);
});
