/** Rows with a little of everything, the same on every run. */
export const rows = createRows(120);
export type Row = (typeof rows)[number];

export const clean = write(Object.keys(rows[0]), (row) => Object.values(row));

/** A file with a line for each row. The cells go in as they are, so quote them where needed. */
export function write(
  header: string[],
  cellsOf: (row: Row, index: number) => (string | number)[],
  delimiter = ',',
  lineEnd = '\n',
): string {
  const lines = [...(header.length ? [header] : []), ...rows.map(cellsOf)];
  return lines.map((cells) => cells.join(delimiter) + lineEnd).join('');
}

export function quote(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}

export function pick<Item>(items: Item[], index: number): Item {
  return items[index % items.length];
}

type Numbers = 'y' | 'x' | 'z' | 'size' | 'total' | 'rooms' | 'count' | 'hours' | 'w' | 'n' | 'share' | 'firm';

function createRows(count: number): (Record<Numbers, number> & Record<'a' | 'b' | 'region' | 'won', string>)[] {
  let state = 20_240_229;
  const uniform = (): number => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  const below = (limit: number): number => Math.floor(limit * uniform());
  const round = (value: number): number => Number(value.toFixed(3));
  const noise = (): number => round(2 * (uniform() + uniform() + uniform() - 1.5));
  return Array.from({ length: count }, () => {
    const x = noise();
    const z = round(3 + 2 * noise());
    const a = below(3);
    const b = below(2);
    const hours = round(1 + 2 * uniform());
    const signal = 0.8 * x - 0.2 * (z - 3) + 0.7 * (a - 1) - 0.9 * (b - 0.5);
    return {
      y: round(10 + 2 * signal + noise()),
      x,
      z,
      size: 50_000 + below(200_000),
      total: round(x + z),
      rooms: 1 + below(11),
      count: Math.floor(hours * Math.exp(signal / 2) * 3 * uniform()),
      hours,
      w: below(12) / 4,
      n: below(5),
      share: round(0.5 + 2 * uniform()),
      firm: below(14),
      a: 'pqr'[a],
      b: 'uv'[b],
      region: a === 0 ? 'north' : 'south',
      won: uniform() < 1 / (1 + Math.exp(-signal)) ? 'yes' : 'no',
    };
  });
}
