import { describe, expect, it } from 'vitest';
import { limits } from '../../../src/core/base/limits';
import { refused } from '../oracle/run';
import { gridOf, noticesOf, read, tryRead, type Cell } from './read';

async function check(text: string, grid: Cell[][], codes: string[] = []): Promise<void> {
  const table = await read(text);
  expect(gridOf(table)).toEqual(grid);
  expect(noticesOf(table).map(({ code }) => code)).toEqual(codes);
}

const gridFrom = (text: string): Cell[][] =>
  text.split('/').map((row) => row.split(' ').map((cell) => (cell === '_' ? null : Number(cell) || cell)));

const tables = {
  narrow: gridFrom('y g/1.5 a/2.5 b/4 a'),
  numbers: gridFrom('y x z/1.5 2 7/2.5 3 9/4 5 8'),
  wide: gridFrom('y x g h k/1.5 2 a u 7/2.5 3 b v 1/4 5 a v 2'),
  text: gridFrom('who team role/Ann red lead/Bob blue dev/Cy red dev'),
};

describe.each(Object.entries(tables))('lines above a %s table', (_, grid) => {
  describe.each([',', ';', '\t'])('split by %j', (delimiter) => {
    const padding = delimiter.repeat(grid[0].length - 1);
    it.each([
      'House prices',
      'House prices\n',
      'House prices, spring export',
      'House prices, spring export\n',
      'Prices, rents, and sizes, by city, 2024, draft, unchecked',
      'Sales, 2024',
      '"Prices, by city"',
      `Prices${padding}\nExported 2024-01-05${padding}\n${padding}`,
      `${delimiter}Prices${padding.slice(1)}`,
      `Source:${delimiter}survey\nYear:${delimiter}2024\n`,
      'One\nTwo\nThree\nFour\nFive\nSix',
      '# made by a script',
      '# a, b\n# c;d;e\n#\n# f,g,h',
      '# note\n'.repeat(300),
    ])('skips %j', async (title) => {
      await check(`${title}\n${grid.map((row) => row.join(delimiter)).join('\n')}\n`, grid, ['skipped-lines']);
    });
  });
});

describe('the header', () => {
  it.each([
    ['R row names', '"y","g"\n"r1",1,"a"\n"r2",2,"b"', 'V1 y g/r1 1 a/r2 2 b'],
    ['R row names above text', '"g","h"\n"r1","a","u"\n"r2","b","v"\n"r3","a","v"', 'V1 g h/r1 a u/r2 b v/r3 a v'],
    ['R row names and one column', '"y"\n"1",5.5\n"2",7.5', 'V1 y/1 5.5/2 7.5'],
    ['an unnamed index', ',y\n1,5\n2,7', 'V1 y/1 5/2 7'],
    ['a separator after each row', 'y,x\n1,5,\n2,7,', 'y x/1 5/2 7'],
    ['a separator after the header', 'y,x,\n1,5\n2,7', 'y x/1 5/2 7'],
    ['many separators after every line', 'y,x,,,,\n1,5,,,,\n2,7,,,,', 'y x/1 5/2 7'],
    ['a separator after some rows', 'y,x\n1,5,\n2,7\n3,8', 'y x/1 5/2 7/3 8'],
    ['a name that starts with #', '#,y,g\n1,5,a\n2,7,b', '# y g/1 5 a/2 7 b'],
    ['cells that start with #', 'c,y\n#f00,5\n#0f0,7', 'c y/#f00 5/#0f0 7'],
    ['an empty line under it', 'g,h\n\na,u\nb,v\nc,w', 'g h/a u/b v/c w'],
    ['spaces that the rows lack', 'g, h\na,u\nb,v', 'g h/a u/b v'],
    ['a gap in the first row', 'y,g\n,a\n2,b\n3,c', 'y g/_ a/2 b/3 c'],
    ['pipes inside cells', 'y,g\n1,a|b\n2,c|d', 'y g/1 a|b/2 c|d'],
    ['decimal commas in every row', 'y;g\n1,5;a\n2,5;b', 'y g/1.5 a/2.5 b'],
    ['commas in every line', 'y,EUR;g\n1,5;a\n2,5;b', 'y,EUR g/1.5 a/2.5 b'],
    ['doubled line ends', 'y,x\r\r\n1,5\r\r\n2,7\r\r\n', 'y x/1 5/2 7'],
    ['a stray NUL', 'y,g\n1,a\0b\n2,c', 'y g/1 a\0b/2 c'],
  ])('is found with %s', (_, text, grid) => check(text, gridFrom(grid)));

  it('may hold years', () =>
    check('land,2019,2020\nA,5,6\nB,7,8', [['land', '2019', '2020'], ...gridFrom('A 5 6/B 7 8')]));

  it.each([
    ['numbers', '1,a\n2,b\n3,a', 'V1 V2/1 a/2 b/3 a'],
    ['years', '1990,1995\n1980,2001\n1970,1971', 'V1 V2/1990 1995/1980 2001/1970 1971'],
    ['levels', 'a,u\nb,u\na,v\nb,v', 'V1 V2/a u/b u/a v/b v'],
    ['decimal commas', '1,5;2,5\n3,5;4,5', 'V1 V2/1.5 2.5/3.5 4.5'],
    ['pipes inside cells', '1,2,a|b\n3,4,c|d', 'V1 V2 V3/1 2 a|b/3 4 c|d'],
    ['one value in the first row', '1,,\n2,3,4\n5,6,7', 'V1 V2 V3/1 _ _/2 3 4/5 6 7'],
  ])('is known to be absent above %s', (_, text, grid) => check(text, gridFrom(grid), ['no-header']));

  it('may hold a comma under a title that holds one', () =>
    check('Prices, 2024\ny, EUR;g\n1,5;a\n2,5;b', [['y, EUR', 'g'], ...gridFrom('1.5 a/2.5 b')], ['skipped-lines']));

  it('is not that of a summary under the table', async () => {
    expect((await read('y,g\n1,a\n2,b\n\nn,mean\n2,1.5')).layout.names).toEqual(['y', 'g']);
  });

  it('is not a first row with a word among numbers', () =>
    check('y,g\n\nlost,a\n2,b\n3,a\n4,b\n5,a', gridFrom('y g/_ a/2 b/3 a/4 b/5 a'), ['unreadable-cells']));

  it('does not shift rows when most of them have a cell too many', () =>
    check('y,x\n1,941.5,5\n980,6\n2,100.5,7\n3,100.5,8', gridFrom('y x/980 6'), ['ragged-rows']));
});

describe('quotes', () => {
  it.each([
    ['"Anytown, WW"', 'Anytown, WW'],
    ['"ha ""ha"" ha"', 'ha "ha" ha'],
    ['"Once upon \r\na time"', 'Once upon \na time'],
    ['"ha \n""ha"" \nha"', 'ha \n"ha" \nha'],
    ['"{""at"": [102.0, 0.5]}"', '{"at": [102.0, 0.5]}'],
    ['  "a, b"  ', 'a, b'],
    ['5" nail', '5" nail'],
    ['"Big" Joe', '"Big" Joe'],
  ])('%j is %j', (written, cell) =>
    check(`y,g\n1,${written}\n2,ʤ`, [
      ['y', 'g'],
      [1, cell],
      [2, 'ʤ'],
    ]),
  );
});

describe('refusals', () => {
  it.each([
    ['an open quote', 'y,g\n1,a\n2,"b\n3,c', { code: 'unclosed-quote', line: 3 }],
    ['an open quote before a closed one', 'y,g\n1,"a\n2,"b"\n3,c', { code: 'unclosed-quote', line: 2 }],
    ['an open quote in the header', '"y,g\n1,a', { code: 'unclosed-quote', line: 1 }],
    ['blank lines', '\n \n,,\n', { code: 'empty-file' }],
    ['a header alone', '\ny,g\n,\n', { code: 'no-rows', line: 2 }],
    ['a workbook', 'PK\x03\x04\x14\0', { code: 'binary-file' }],
    ['a web page', '<!DOCTYPE html>\n<p>Sign in, please</p>', { code: 'binary-file' }],
    ['UTF-16 read as UTF-8', 'y\0,\0x\0\n\x001\0,\x002\0', { code: 'binary-file' }],
    ['a long cell', `y,g\n1,a\n2,${'x'.repeat(limits.cellLength + 1)}\n`, { code: 'long-cell', line: 3 }],
    ['a long row', `y,g\n1,a\n${'2,'.repeat(limits.rowLength)}`, { code: 'long-row', line: 3 }],
    ['many columns', `${'a,'.repeat(limits.columns)}a\n`.repeat(2), { code: 'too-many-columns' }],
    ['many names', `${'a,'.repeat(limits.columns)}a\n1,2\n3,4`, { code: 'too-many-columns' }],
  ])('%s', async (_, text, error) => {
    expect(refused(await tryRead(text))).toMatchObject(error);
  });
});
