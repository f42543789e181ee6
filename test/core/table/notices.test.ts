import { expect, it } from 'vitest';
import type { Notice } from '../../../src/core/base/notice';
import { applyPatch } from '../../../src/core/model/patch';
import { checkData, refused, tryFit } from '../oracle/run';
import { cellsOf, noticesOf, read, type Cell } from './read';

interface Case {
  name: string;
  /** Lines, with a space for each line break. */
  text: string;
  notice: Partial<Notice>;
  /** A fix's title, and the first column once it is applied. */
  fix?: [string, Cell[]];
}

const cases: Case[] = [
  {
    name: 'a title',
    text: 'Prices y,x 1,2 3,4',
    notice: { code: 'skipped-lines', count: 1, lines: [1] },
  },
  {
    name: 'no header',
    text: '1,2 3,4 5,6',
    notice: { code: 'no-header', lines: [1] },
    fix: ['It is a header', [3, 5]],
  },
  { name: 'repeated names', text: 'x,x,x_1 1,2,3', notice: { code: 'duplicate-header', sources: ['x_2'], lines: [1] } },
  {
    name: 'a long row, and a short one whose cells do not fit',
    text: 'y,g,x 1,a,2 b,3 4,a,5 6,b,7,8 9,b,1',
    notice: { code: 'ragged-rows', count: 2, lines: [3, 5] },
  },
  { name: 'two stray quotes', text: 'y,g 1,a 2,"b 3,c 4,d" 5,e', notice: { code: 'quoted-rows', lines: [3] } },
  { name: 'ditto marks', text: 'y,g,x 1,a,5 2,",6 3,",7 4,b,9', notice: { code: 'quoted-rows', lines: [3] } },
  { name: 'a cell too many in every row', text: 'y,x 1,941.5,5 1,200.5,6', notice: { code: 'row-names', count: 2 } },
  { name: 'a row called Total', text: 'g,y a,1 b,2 Total,3', notice: { code: 'total-row', lines: [4] } },
  { name: 'a row of sums', text: 'g,y a,1 b,2 c,3 d,5 ,11', notice: { code: 'total-row', lines: [6] } },
  {
    name: 'a word among numbers',
    text: 'y,x 1,1 2,2 lost,3 4,4 5,5',
    notice: { code: 'unreadable-cells', count: 1, lines: [4] },
    fix: ['Read lost as missing', [1, 2, null, 4, 5]],
  },
  {
    name: 'many words among numbers',
    text: 'y,x 1,1 2,2 <1,3 4,4 <1,5',
    notice: { code: 'mostly-numbers', count: 2, lines: [4, 6] },
    fix: ['Read y as numbers', [1, 2, null, 4, null]],
  },
  {
    name: 'a row of units',
    text: 'y,x,g EUR,m2, 1,1,a 2,2,b 3,3,a 4,4,b',
    notice: { code: 'skipped-lines', count: 1, lines: [2] },
  },
  {
    name: 'a title that looks like names',
    text: 'Sales,Europe y,x 1,1 2,2 3,3 4,4',
    notice: { code: 'skipped-lines', lines: [2] },
    fix: ['Line 2 is the header', [1, 2, 3, 4]],
  },
  {
    name: 'NA in a category',
    text: 'g,y Pave,1 NA,2 Grvl,4',
    notice: { code: 'missing-token', count: 1, lines: [3] },
    fix: ['Keep "NA" as a level', ['Pave', 'NA', 'Grvl']],
  },
  {
    name: 'a placeholder in a category',
    text: 'g,y a,1 ?,2 b,4',
    notice: { code: 'missing-token', count: 1, lines: [3] },
    fix: ['Read "?" as missing', ['a', null, 'b']],
  },
  {
    name: 'levels spelled in several ways',
    text: 'g,y Lyon,1 LYON,2 Lyon,4 Lyon.,5 Ｌｙｏｎ,7',
    notice: { code: 'similar-levels', count: 3, lines: [3, 5, 6] },
    fix: ['Merge them', Array<string>(5).fill('Lyon')],
  },
  {
    name: 'dates that read both ways',
    text: 'd,y 01/02/1970,1 02/02/1970,2',
    notice: { code: 'ambiguous-date', count: 2, lines: [2, 3] },
    fix: ['Day first', [31, 32]],
  },
  {
    name: 'dates that may start with the year',
    text: 'd,y 24-01-15,1 24-01-28,2',
    notice: { code: 'ambiguous-date', count: 2, lines: [2, 3] },
    fix: ['Year first', [19737, 19750]],
  },
  { name: 'a doubtful century', text: 'd,y 15/01/85,1 16/01/55,2', notice: { code: 'two-digit-year', lines: [3] } },
  {
    name: 'numbers that read both ways',
    text: 'y,x 1.234,1 980,2',
    notice: { code: 'ambiguous-number', count: 2, lines: [2, 3] },
    fix: ['Decimal comma', [1234, 980]],
  },
  { name: 'two currencies', text: 'y,x $1,1 €2,2', notice: { code: 'mixed-units', sources: ['y'] } },
  { name: 'lost characters', text: 'g,y a,1 K\ufffdln,2', notice: { code: 'undecodable-text', lines: [3] } },
];

it.each(cases)('tells of $name', async ({ text, notice, fix }) => {
  const file = text.replaceAll(' ', '\n');
  const notices = noticesOf(await read(file));
  expect(notices).toMatchObject([notice]);
  if (!fix) return;
  const model = applyPatch({ version: 1 }, notices[0].fixes?.find(({ title }) => title === fix[0])?.patch ?? {});
  const table = await read(file, model);
  expect(cellsOf(table.columns[0])).toEqual(fix[1]);
  expect(noticesOf(table, model).map(({ message }) => message)).not.toContain(notices[0].message);
});

it('tells of a word further down in a column that has no unit', async () => {
  const table = await read('y,x,z\nEUR,m2,\n1,1,1\n2,2,lost\n3,3,3\n4,4,4\n5,5,5');
  expect(noticesOf(table).map(({ lines }) => lines)).toEqual([[2], [4]]);
});

it('counts the lines that stray quotes joined into a row that was left out', async () => {
  const [{ message }] = noticesOf(await read('y,g,x\n1,a,1\n2,"b,2\n3,c,3\n4,d,4"\n5,e,5'));
  expect(message).toContain('3 lines');
});

it('tells of rows joined by stray quotes among numbers', async () => {
  const notices = noticesOf(await read('y,x\n1,1\n2,"2\n3,3"\n4,4\n5,5\n6,7'));
  expect(notices[0]).toMatchObject({ code: 'quoted-rows', lines: [3] });
});

it('counts the rows that gaps, logarithms and infinities cost', async () => {
  const data = { y: [1, 2, '', 4, 5, 7, 6], x: [1, 0, 3, 'inf', 5, 6, 9] };
  const { report } = await checkData(data, { formula: 'y ~ log(x)' });
  expect(report.notices.find(({ code }) => code === 'rows-dropped')).toMatchObject({ count: 3, lines: [3, 4, 5] });
});

it('names the columns that leave no complete row', async () => {
  const data = { y: [1, 2, 3], pool: ['', '', 1], fence: [1, 2, ''] };
  expect(refused(await tryFit(data, { formula: 'y ~ .' })).message).toMatch(/pool.*fence/);
});

it('tells of an identifier used as a factor', async () => {
  const y = Array.from({ length: 30 }, (_, row) => row);
  const { report } = await checkData({ y, name: y.map((row) => `n${row}`) }, { formula: 'y ~ name' });
  expect(report.notices.map(({ code }) => code)).toContain('identifier');
});
