// Exact linear algebra on whole numbers. Matrices are given by their columns.

/** A basis of the null space, by fraction-free Gauss-Jordan elimination. */
export function exactNullSpace(columns: bigint[][]): bigint[][] {
  const rows = (columns[0] ?? []).map((_, row) => columns.map((column) => column[row]));
  const pivots: number[] = [];
  let previous = 1n;
  columns.forEach((_, column) => {
    const top = pivots.length;
    const found = rows.findIndex((row, at) => at >= top && row[column] !== 0n);
    if (found < 0) return;
    [rows[top], rows[found]] = [rows[found], rows[top]];
    const lead = rows[top];
    rows.forEach((row, at) => {
      if (at !== top) rows[at] = row.map((value, j) => (value * lead[column] - row[column] * lead[j]) / previous);
    });
    previous = lead[column];
    pivots.push(column);
  });
  return [...columns.keys()]
    .filter((column) => !pivots.includes(column))
    .map((free) => columns.map((_, j) => (j === free ? -previous : (rows[pivots.indexOf(j)]?.[free] ?? 0n))));
}

export function exactRank(columns: bigint[][]): number {
  return columns.length - exactNullSpace(columns).length;
}

export function toWhole(columns: number[][]): bigint[][] {
  return columns.map((column) => column.map(BigInt));
}

/** A decimal text times 10^places, which must be whole. */
export function parseDecimal(text: string, places: number): bigint {
  const [whole, fraction = ''] = text.split('.');
  return BigInt(whole + fraction.padEnd(places, '0'));
}

/** `digits` × 10^exponent as plain decimal text. */
export function writeDecimal(digits: bigint, exponent: number): string {
  if (exponent >= 0) return String(digits * 10n ** BigInt(exponent));
  const text = String(digits < 0n ? -digits : digits).padStart(1 - exponent, '0');
  return `${digits < 0n ? '-' : ''}${text.slice(0, exponent)}.${text.slice(exponent)}`;
}

/** Solves (XᵀX + diag(penalties) / denominator) θ = Xᵀy, and rounds only the result. */
export function exactRidge(columns: bigint[][], y: bigint[], penalties: bigint[], denominator = 1n): number[] {
  const cross = (a: bigint[], b: bigint[]): bigint =>
    denominator * a.reduce((sum, value, row) => sum + value * b[row], 0n);
  const system = [...columns, y].map((a, i) => columns.map((b, j) => cross(a, b) + (i === j ? penalties[i] : 0n)));
  const [solution] = exactNullSpace(system);
  return columns.map((_, at) => Number((-solution[at] * 10n ** 60n) / solution[columns.length]) / 1e60);
}
