import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { defaultThreads } from '../../src/engine/loader';
import type { Threads } from '../../src/engine/helper';
import { refused } from '../core/oracle/run';
import { gridOf, read, tryRead, type Cell } from '../core/table/read';
import { useBundle } from './bundle';

const scratch = useBundle({ 'part-worker': 'src/engine/part-worker.ts' });
const threads = (count: number): Threads => ({
  ...defaultThreads(count),
  script: join(scratch.folder, 'part-worker.js'),
  leastBytes: 16,
});

describe.each(['utf8', 'utf16le'] as const)('the pieces of a file in %s', (encoding) => {
  // A row is repeated past the first piece, and shifted so that each of its bytes falls at the cut.
  const row = '1,"é😀""\r\n漢"\r\n';
  const shifts = encoding === 'utf8' ? Buffer.byteLength(row) : row.length;
  it('may end inside a character, a quote or a line end', async () => {
    for (let shift = 0; shift < shifts; shift++) {
      const text = `\ufeffy,g${' '.repeat(shift)}\r\n${row.repeat(4000)}`;
      const table = await read({ path: scratch.write('pieces.csv', Buffer.from(text, encoding)) });
      expect(table.columns[1]).toMatchObject({ levels: ['é😀"\n漢'], counts: [4000] });
      expect(table.lines.at(-1)).toBe(7999);
    }
  });
});

describe.each([1, 2, 3, 7])('%d threads', (count) => {
  it.each([
    ['line breaks inside quotes at the cuts', (row: number) => `a${'\n7,7,b'.repeat(20)}\n"${row % 3}`],
    ['one cell that spans several cuts', (row: number) => (row === 30 ? `a${'\n7,7,b'.repeat(2000)}` : 'c')],
    ['plain rows', (row: number) => `level ${row % 7}`],
  ])('read %s', async (_, note) => {
    const grid: Cell[][] = [['y', 'code', 'note']];
    const lines: number[] = [];
    let text = 'Title\r\ny,code,note\r\n';
    let raggedLine = 0;
    for (let row = 0, line = 2; row < 240; row++) {
      if (row === 200) [text, raggedLine] = [`${text}1,2,3,4\r\n`, line++];
      // The last code changes the type of its column.
      const code = row === 239 ? '007' : String(100 + (row % 5));
      grid.push([row + 0.5, code, note(row)]);
      lines.push(line);
      text += `${row + 0.5},${code},"${note(row).replaceAll('"', '""')}"\r\n`;
      line += note(row).split('\n').length;
    }
    const table = await read({ path: scratch.write('threads.csv', text) }, {}, threads(count));
    expect(gridOf(table)).toEqual(grid);
    expect([...table.lines]).toEqual(lines);
    expect(table.ragged).toMatchObject({ lines: [raggedLine], innerLines: [] });
  });

  it('read columns that outgrow their room, their codes and their kind', async () => {
    // Long rows at the top promise fewer rows than there are. Levels pass 256 and 65,536, and gaps come late.
    const rows = Array.from({ length: 70_000 }, (_, row) => [
      row % 20_000 === 19_999 ? null : row + 0.5,
      row < 1000 ? 'long'.repeat(50) : `g${row % 300}`,
      `id${row < 2000 ? row % 3 : row}`,
    ]);
    const text = `y,g,id\n${rows.map((cells) => cells.map((cell) => cell ?? 'NA').join(',')).join('\n')}`;
    const table = await read({ path: scratch.write('growing.csv', text) }, {}, threads(count));
    expect(JSON.stringify(gridOf(table).slice(1)) === JSON.stringify(rows)).toBe(true);
    expect(table.lines.every((line, row) => line === row + 1)).toBe(true);
  });

  it('name the line of a quote that never closes', async () => {
    const path = scratch.write('open.csv', `y,g\n${'1,a\n'.repeat(300)}2,"b\n${'1,a\n'.repeat(200)}`);
    expect(refused(await tryRead({ path }, {}, threads(count)))).toMatchObject({ code: 'unclosed-quote', line: 302 });
  });
});
