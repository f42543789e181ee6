import { expect, it } from 'vitest';
import { parseCount } from '../../../webview/controls/count';
import { cellsOf, noticesOf, read } from './read';

const tableOf = (cells, choices?) =>
  read(`x,n\n${cells.map((cell, row) => `"${cell}",${row}`).join('\n')}`, { read: choices });
const day = (iso) => Date.parse(iso) / 86_400_000;

it.each([
  ['a dash for no cents', ['850.–', '12.50', '7.-'], [850, 12.5, 7]],
  ['a dash for no cents, after a comma', ['12,-', '3,50', '7,–'], [12, 3.5, 7]],
  ['dashes for a gap', ['1.5', '--', '2'], [1.5, null, 2]],
  [
    'dates without separators',
    ['20231226', '20240102', '20240229'],
    ['2023-12-26', '2024-01-02', '2024-02-29'].map(day),
  ],
  [
    'negative durations',
    ['-1 day, 23:50:00', '-1 days +23:58:00', '-0:01:30', '1 day, 0:00:01'],
    [-600, -120, -90, 86_401],
  ],
  ['one other unit among many as a gap', ['9 lb', ...Array(20).fill('70 kg')], [null, ...Array(20).fill(70)]],
  [
    'a month by the language of the others',
    ['1 listopada 2024', '1 grudnia 2024'],
    ['2024-11-01', '2024-12-01'].map(day),
  ],
  ['no month that two languages name alike', ['1 listopada 2024', '2 listopada 2024'], [null, null]],
  ['months in German', ['3. März 2021', '14. Oktober 2021'], ['2021-03-03', '2021-10-14'].map(day)],
  [
    'years of two digits as one stretch',
    ['25/03/55', '14/06/68', '30/01/78'],
    ['1955-03-25', '1968-06-14', '1978-01-30'].map(day),
  ],
])('reads %s', async (_, cells, expected) => {
  expect(cellsOf((await tableOf(cells)).columns[0])).toEqual(expected);
});

it('keeps one decimal comma from multiplying a column by 1,000', async () => {
  const cells = cellsOf((await tableOf([...Array(40).fill('5.983'), '4,5'])).columns[0]);
  expect(cells[0]).toBe(5.983);
});

it.each([
  ['share', 0.12],
  ['points', 12],
])('reads 12%% beside 0.12 as a %s when told', async (as, value) => {
  const cells = ['12%', '0.12', '30%', '0.3'];
  expect(noticesOf(await tableOf(cells)).some(({ asks }) => asks)).toBe(true);
  const table = await read(`x,n\n${cells.map((cell, row) => `${cell},${row}`).join('\n')}`, {
    columns: [{ name: 'x', percent: as }],
  });
  expect(cellsOf(table.columns[0]).slice(0, 2)).toEqual([value, 0.12]);
});

it('asks for the order of dates that only one cell among many would settle', async () => {
  const starts = Array.from({ length: 36 }, (_, month) => `${1 + (month % 12)}/01/${2021 + Math.floor(month / 12)}`);
  expect(noticesOf(await tableOf([...starts, '13/01/2024']))[0]).toMatchObject({ code: 'ambiguous-date', asks: ['x'] });
});

it.each(['region,total,share', 'region,2023,2024'])('stops at a second table under %s', async (header) => {
  const table = await read(`y,x,a\n1,2,p\n3,4,q\n5,7,p\n\n${header}\nNorth,3,0.5\n`);
  expect([table.rowCount, noticesOf(table).map(({ code }) => code)]).toEqual([3, ['second-table']]);
});

it.each([
  ['10k', 10_000],
  ['1.5m', 1_500_000],
  ['12,000', 12_000],
  ['1.5', NaN],
  ['', undefined],
])('takes the count %j as %d', (typed, count) => expect(parseCount(typed)).toBe(count));
