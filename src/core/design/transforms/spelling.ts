// What a transform needs in order to write itself into a script.
import type { Expression } from '../../formula/syntax';
import type { Sample } from './sample';
import type { Value } from './value';

export type Language = 'r' | 'python';

export type Literal = string | number | boolean;

/** A transform's code in each language. A text alone is a call that gives numbers. Without Python's or SQL's, those exports refuse. */
export interface Spelling<Learned = unknown> {
  r(call: CallWriter, learned: Learned): Code | string;
  python?(call: CallWriter, learned: Learned): Code | string;
  sql?(call: SqlWriter, learned: Learned): Sql | string;
  /** It gives several columns, which lie along its first input. */
  isCurve?: boolean;
  /** It may have a value where an input has a gap. */
  fillsGaps?: boolean;
  /** It takes a date by the clock in its cell, and not in UTC. */
  readsClock?: boolean;
  /** Once learned it is one number, whatever its input. */
  isConstant?: boolean;
  /** It jumps, so that a rounding error in its input can change its value. A script checks it against Fullrank's. */
  isStep?: boolean;
  /** The language may give integers for integers, and those overflow. */
  keepsIntegers?: boolean;
}

/** An expression in a script. In Python it is a series or an array, with NaN for a gap. */
export interface Code {
  text: string;
  kind: 'number' | 'date' | 'text' | 'logical';
  /** That of its outermost operator. A name or a call has none. */
  precedence?: number;
  /** For what the language may hold as integers: their largest size. */
  bound?: number;
  /** It is one value, and not one for each row. */
  isScalar?: boolean;
  /** It is true or false: in R logical, and in Python 1 or 0. */
  isCondition?: boolean;
  /** For a category that the script holds as numbers: the number of each level. */
  numbering?: Map<string, number>;
  /** For an R factor: its levels. */
  order?: string[];
  /** For a curve: its input. */
  along?: Code;
}

/** A function that a script defines, under whatever name it is given. */
export type Helper = Partial<Record<Language, (name: string) => string>> & { name: string };

/** One use of a transform, in any language. Each text that it gives is code, fit to be an argument. */
export interface Writer<Written> {
  /** The positions of its inputs. */
  inputs: number[];
  /** What Fullrank makes of an input. */
  value(input: number): Value;
  option: (name: string) => Expression | undefined;
  input(input: number): Written;
  /** With dates as days, and conditions as 1 and 0. */
  number: (input: number) => string;
  /** With a value for each row. */
  condition(input: number): string;
  /** A category's levels, as Fullrank names them. */
  texts(input: number): string;
  /** An input whose `levels` are called `labels`, and whose other levels are gaps. */
  relabel(input: number, levels: string[], labels?: string[]): Written;
}

/** One use of a transform in R or Python. */
export interface CallWriter extends Writer<Code> {
  numbers(input: number): Code;
  /** In brackets, unless it is a name or a call. */
  operand(input: number): string;
  /** The first input in the rows used, if the call is a term by itself, so that R would learn from them and remember. */
  termSample?: Sample;
  literal(item: Literal): string;
  list(items: Literal[]): string;
  /** Defines a function, and gives its name. */
  define(helper: Helper): string;
  /** Puts a line among the script's imports. */
  load(line: string): void;
  /** A call on the numbers of the first input. If it is long it becomes a function, whose name ends in `suffix`. */
  named(suffix: string, write: (values: string) => string): string;
}

/** One use of a transform in SQL. */
export interface SqlWriter extends Writer<Sql> {
  /** That of the first input. */
  calendar: Calendar;
  quote(text: string): string;
  /** Absent where the language has none. What would be infinite is then a gap. */
  infinity?: string;
}

/** For a transform that is written alike in R and Python. */
export function inBoth<Learned>(spell: Spelling<Learned>['r'], sql?: Spelling<Learned>['sql']): Spelling<Learned> {
  return { r: spell, python: spell, sql };
}

// SQL serves Spark too. NULL is a gap, and its logic is R's.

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
