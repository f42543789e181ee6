import fc from 'fast-check';
import { expect, it } from 'vitest';
import { gridOf, read, type Cell } from './read';

const lineEnds = fc.constantFrom(['\n'], ['\r\n'], ['\r'], ['\r\n', '\r']);
const dialects = fc.record({
  delimiter: fc.constantFrom(',', ';', '\t', '|'),
  marks: fc.constantFrom(['.', ''], ['.', ','], [',', ''], [',', '.'], [',', ' ']),
  dates: fc.constantFrom('y-m-d', 'd/m/y', 'm/d/y', 'd.m.y'),
  lineEnds,
  quotesAll: fc.boolean(),
  padding: fc.constantFrom('', '', ' '),
  trailing: fc.boolean(),
  bom: fc.boolean(),
  preamble: fc.constantFrom('', '', 'sep', 'Spring export', '# one, two', 'padded'),
  emptyEvery: fc.constantFrom(0, 0, 2, 3),
  endsWithBreak: fc.boolean(),
});
type Dialect = typeof dialects extends fc.Arbitrary<infer Value> ? Value : never;

const kinds = {
  number: fc.integer({ min: -1e8, max: 1e8 }).map((cents) => cents / 100),
  // Days from the 13th on cannot be taken for months.
  date: fc
    .tuple(fc.nat(11), fc.integer({ min: 13, max: 28 }))
    .map(([month, day]) => Date.UTC(2024, month, day) / 864e5),
  text: fc
    .array(fc.constantFrom('a', 'é', '漢', '😀', ' ', ',', ';', '|', '\t', '"', '\n'), { maxLength: 4 })
    .map((middle) => `k${middle.join('')}z`),
};
type Kind = keyof typeof kinds;

const tables = fc
  .array(fc.constantFrom<Kind>('number', 'date', 'text'), { minLength: 2, maxLength: 5 })
  .chain((types) => {
    // The first column has no gaps, as a row of nothing but gaps is an empty row.
    const cells = types.map((type, column) => (column ? fc.option<Cell>(kinds[type], { freq: 8 }) : kinds[type]));
    return fc.array(fc.tuple(...cells), { minLength: 2, maxLength: 12 }).map((rows) => ({ types, rows }));
  });

function spell(cell: Cell, type: Kind, { marks: [mark, thousands], dates }: Dialect): string {
  if (typeof cell !== 'number') return cell ?? '';
  if (type === 'number')
    return cell
      .toFixed(2)
      .replace('.', mark)
      .replace(/\B(?=(\d{3})+\D)/g, thousands);
  const [y, m, d] = new Date(cell * 864e5).toISOString().split(/[-T]/);
  return dates.replace('y', y).replace('m', m).replace('d', d);
}

/** The text, and the line on which each row starts. */
function write(names: string[], rows: string[][], dialect: Dialect): { text: string; lines: number[] } {
  const { delimiter, padding, preamble, emptyEvery } = dialect;
  const quote = (cell: string): string =>
    dialect.quotesAll || cell.includes(delimiter) || /["\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
  const join = (cells: string[]): string =>
    cells.map((cell) => padding + quote(cell) + padding).join(delimiter) + (dialect.trailing ? delimiter : '');
  const special: Record<string, string> = {
    sep: `sep=${delimiter}`,
    padded: `Export${delimiter.repeat(names.length - 1)}`,
  };
  const above = special[preamble] ?? preamble;
  const written = [...(above ? [above] : []), join(names)];
  const lines = rows.map((cells, row) => {
    if (emptyEvery && row % emptyEvery === 1) written.push(row % 4 === 1 ? '' : delimiter.repeat(names.length - 1));
    const line = written.length;
    written.push(...join(cells).split('\n'));
    return line;
  });
  const ended = written.map((line, at) => line + dialect.lineEnds[at % dialect.lineEnds.length]).join('');
  return {
    text: (dialect.bom ? '\ufeff' : '') + (dialect.endsWithBreak ? ended : ended.replace(/[\r\n]+$/, '')),
    lines,
  };
}

it('reads back a random table written in a random dialect', async () => {
  await fc.assert(
    fc.asyncProperty(tables, dialects, async ({ types, rows }, dialect) => {
      const names = types.map((type, column) => `${type} ${column}`);
      const spelled = rows.map((cells) => cells.map((cell, column) => spell(cell, types[column], dialect)));
      const { text, lines } = write(names, spelled, dialect);
      const table = await read(text, { columns: names.map((name) => ({ name, blank: 'missing' as const })) });
      expect(gridOf(table), JSON.stringify(text)).toEqual([names, ...rows]);
      expect([...table.lines]).toEqual(lines);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
