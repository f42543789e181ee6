import { describe, expect, it } from 'vitest';
import type { Column } from '../../../src/core/table/column';
import { cellsOf, read } from './read';

async function columnOf(cells: string[]): Promise<Column> {
  return (await read(['x\tg', ...cells.map((cell) => `${cell}\ta`)].join('\n'), { read: { header: true } })).columns[0];
}

describe('numbers', () => {
  it.each([
    ['1,941.50', 1941.5],
    ['1.941,50', 1941.5],
    ['1 941,5', 1941.5],
    ['1\u202f941,5', 1941.5],
    ["1'941.5", 1941.5],
    ['12,34,567', 1234567],
    ['1.234.567', 1234567],
    ['$1,941.50', 1941.5],
    ['-$5.5', -5.5],
    ['$-5.5', -5.5],
    ['($5.50)', -5.5],
    ['1.941,50 €', 1941.5],
    ['EUR 5', 5],
    ['12.5%', 12.5],
    ['%12,5', 12.5],
    ['−4', -4],
    ['–4', -4],
    ['+4', 4],
    ['.5', 0.5],
    ['1,5E+03', 1500],
    ['１９．５', 19.5],
    ['\u200e12', 12],
    ['0.30000000000000004', 0.1 + 0.2],
    ['-inf', -Infinity],
  ])('%s is %d', async (text, value) => {
    expect(cellsOf(await columnOf([text, '7']))).toEqual([value, 7]);
  });

  it.each(['NA', 'n/a', 'NULL', 'None', '.', '?', '-', '#DIV/0!', '0x1F', '1,2,3', '1-2', '12abc'])(
    '%s is not one',
    async (text) => {
      expect(cellsOf(await columnOf(['1', text, '3', '4', '5']))).toEqual([1, null, 3, 4, 5]);
    },
  );

  it('lets a late cell settle the decimal mark', async () => {
    const cells = cellsOf(await columnOf([...Array<string>(300).fill('1.234'), '2.345,5']));
    expect([cells[0], cells[300]]).toEqual([1234, 2345.5]);
  });

  it.each(['007', '9007199254740993'])('keeps the spelling of every code once %s turns up', async (code) => {
    const cells = cellsOf(await columnOf([...Array<string>(300).fill('123'), code]));
    expect([cells[0], cells[300]]).toEqual(['123', code]);
  });
});

describe('dates', () => {
  // 54 years with 13 leap days, and 14 days more.
  const day = 54 * 365 + 13 + 14;
  it.each([
    ...['2024-01-15', '2024/1/15', '15/01/2024', '1/15/2024', '15.01.2024', '1/15/24', '15-Jan-24', '15JAN2024'],
    ...['Jan 15, 2024', 'Monday, January 15th, 2024', '15 January 2024', '2024-01-15T00:00:00Z', '1/15/2024 12:00 AM'],
    ...[
      '2024-01-14 19:00 EST',
      '2024-01-15 05:30:00+05:30',
      '2024-01-14T19:00:00.000-0500',
      'Mon Jan 15 2024 01:00:00 GMT+0100 (CET)',
    ],
  ])('%s', async (text) => {
    const column = await columnOf([text]);
    expect(column.type).toBe('date');
    expect(cellsOf(column)).toEqual([day]);
  });

  it('follow the order of another column where they read both ways', async () => {
    expect(cellsOf((await read('a,b\n13/01/1970,01/02/1970')).columns[1])).toEqual([31]);
  });

  it.each(['2023-02-29', '31/31/2024', '1.2.10', '2024-01-15 25:00'])('%s is not one', async (text) => {
    expect((await columnOf([text])).type).toBe('category');
  });
});
