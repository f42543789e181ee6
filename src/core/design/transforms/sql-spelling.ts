// What a transform needs in order to write itself in SQL, which serves Spark too. NULL is a gap, and its logic is R's.

/** An expression that needs no brackets around it. */
export interface Sql {
  text: string;
  kind: 'number' | 'text' | 'logical';
  /** For a category that is held as numbers: the number of each level. */
  numbering?: Map<string, number>;
  /** For a curve: its columns. `text` is then its input. */
  parts?: string[];
  /** For a date, whose `text` counts days: its parts and, if they are not in UTC, its days by its own clock. */
  calendar?: Calendar;
  clock?: string;
}

export type Calendar = (part: 'year' | 'month' | 'hour') => string;

/** With an exponent, since a database would otherwise compute in integers or decimals. */
export function sqlFloat(value: number): string {
  if (!Number.isFinite(value)) return 'CAST(NULL AS FLOAT)';
  return String(value).includes('e') ? String(value) : `${value}e0`;
}

/** Of branches that are each a test and a value, the first whose test holds. Without one it is a gap. */
export function sqlCases(...branches: (string[] | false)[]): string {
  return `CASE ${branches.flatMap((branch) => (branch ? `WHEN ${branch[0]} THEN ${branch[1]}` : [])).join(' ')} END`;
}

/** Databases stop at a logarithm of zero or less, so that is left out. */
export function sqlLogarithm(x: string, infinity?: string, base?: number): string {
  // PostgreSQL has no LOG2, and the dialect that has an infinity does.
  const isNamed = base === 10 || (base === 2 && !!infinity);
  const value = isNamed ? `LOG${base}(${x})` : `LN(${x})${base ? ` / ${sqlFloat(Math.log(base))}` : ''}`;
  return sqlCases([`${x} > 0`, value], !!infinity && [`${x} = 0`, `${base && base < 1 ? '' : '-'}${infinity}`]);
}

export function sqlPower(x: string, y: string, infinity?: string): string {
  if (/^\d+e0$/.test(y)) return `POWER(${x}, ${y})`;
  const zero = `${x} = 0${infinity ? '' : ` AND ${y} >= 0`}`;
  return sqlCases([`${x} > 0 OR ${zero} OR ${x} < 0 AND ${y} = FLOOR(${y})`, `POWER(${x}, ${y})`]);
}

/** c₀ + (x − n₀)(c₁ + (x − n₁)(c₂ + …)), which is Newton's form of a polynomial. */
export function sqlPolynomial(x: string, coefficients: number[], nodeAt: (at: number) => number): string {
  const terms = coefficients.slice(0, Math.max(1, coefficients.findLastIndex(Boolean) + 1)).map(sqlFloat);
  return terms.reduceRight((rest, term, at) => `(${term} + (${x} - ${sqlFloat(nodeAt(at))}) * ${rest})`);
}
