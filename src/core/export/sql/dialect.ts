import { sqlCases } from '../../design/transforms/spelling';
import { range } from '../../linalg/vector';

/** What differs between portable SQL and Spark's. */
export interface Dialect {
  name: (name: string) => string;
  quote: (text: string) => string;
  textType: string;
  /** The number that a text spells, or a gap. */
  toNumber(text: string): string;
  trimEnd(text: string, character: string): string;
  infinity?: string;
}

/** What DuckDB, SQLite and PostgreSQL share. */
export const portableSql: Dialect = {
  name: (name) => `"${name.replaceAll('"', '""')}"`,
  quote: (text) => `'${text.replaceAll("'", "''")}'`,
  textType: 'VARCHAR',
  trimEnd: (text, character) => `RTRIM(${text}, '${character}')`,
  toNumber: (text) => sqlCases([spellsNumber(text), asDouble(text)]),
};

export const sparkSql: Dialect = {
  name: (name) => `\`${name.replaceAll('`', '``')}\``,
  // Spark would put the value of a setting in the place of ${name}, even in a string.
  quote: (text) => `'${text.replace(/['\\{]/g, '\\$&')}'`,
  textType: 'STRING',
  trimEnd: (text, character) => `TRIM(TRAILING '${character}' FROM ${text})`,
  toNumber: (text) => `TRY_CAST(${text} AS DOUBLE)`,
  infinity: "DOUBLE('inf')",
};

/** A cast of any other text would stop the query, or in SQLite give the number that it starts with. */
export function spellsNumber(text: string): string {
  const digits = '0123456789';
  return [
    `SUBSTR(LTRIM(${text}, '+-.'), 1, 1) IN (${[...digits].map((digit) => `'${digit}'`).join(', ')})`,
    `SUBSTR(${text}, 2, 1) NOT IN ('+', '-') AND ${text} NOT LIKE '%.%.%' AND RTRIM(${text}, '+-eE') = ${text}`,
    `RTRIM(LOWER(LTRIM(LTRIM(${text}, '+-'), '${digits}.')), '${digits}') IN ('', 'e', 'e+', 'e-')`,
  ].join(' AND ');
}

/** A number's text without the zeros that a DECIMAL column pads it with. */
export function withoutPadding(text: string, dialect = portableSql): string {
  return `CASE WHEN ${text} LIKE '%.%0' THEN ${dialect.trimEnd(dialect.trimEnd(text, '0'), '.')} ELSE ${text} END`;
}

export function asDouble(value: string): string {
  return `CAST(${value} AS DOUBLE PRECISION)`;
}

/** The value that is paired with `subject`'s, and failing that `otherwise` or a gap. */
export function lookUp(subject: string, pairs: string[][], otherwise?: string): string {
  if (pairs.length === 0) return otherwise ?? 'NULL';
  const branches = pairs.map(([from, to]) => `WHEN ${from} THEN ${to}`);
  return `CASE ${subject} ${branches.join(' ')}${otherwise ? ` ELSE ${otherwise}` : ''} END`;
}

/** Databases limit the depth of an expression, so a long chain is bracketed in runs. */
export function chained(items: string[], operator: string): string {
  const run = 50;
  if (items.length <= run) return items.join(operator);
  const runs = range(Math.ceil(items.length / run)).map(
    (at) => `(${items.slice(at * run, (at + 1) * run).join(operator)})`,
  );
  return chained(runs, operator);
}

/** Indents by two spaces. A line break inside a quoted name or level is part of it, and is left alone. */
export function nested(sql: string): string {
  return `  ${sql.replace(/'[^']*'|"[^"]*"|\n/g, (token) => (token === '\n' ? '\n  ' : token))}`;
}

/** The table is called t. SQLite would take a bare name that it lacks for a text. */
export function cellOf(name: string): string {
  return `t.${portableSql.name(name)}`;
}

export function textOf(name: string): string {
  return `TRIM(CAST(${cellOf(name)} AS VARCHAR))`;
}
