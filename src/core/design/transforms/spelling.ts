// What a transform needs in order to write itself into a script.
import type { Expression } from '../../formula/syntax';
import type { Sample } from './sample';
import type { Calendar, Sql } from './sql-spelling';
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
