import type { Signature } from '../../formula/scope';
import type { Codes } from '../../linalg/codes';
import type { Extent } from '../../linalg/vector';

/** A function of formulas. */
export interface Transform<Learned = unknown> extends Signature {
  /** What it takes from the rows used, such as a centre. The spec keeps that, and applies it to any other rows. */
  learn?(call: Call): Learned;
  apply(call: Call, learned: Learned): Value;
  /** Its code in each export's language, from that of its inputs. Without one, that export refuses. */
  spelling: { r: Spell<Learned>['spell']; python?: Spell<Learned>['spell'] };
}

/** As a method, so that transforms that learn different things fit in one table. */
interface Spell<Learned> {
  spell(inputs: string[], learned: Learned): string;
}

/** One use of a transform. Each method refuses, with the place in the formula, an input that does not suit it. */
export interface Call {
  inputCount: number;
  value(input: number): Value;
  numbers(input: number): Float64Array;
  /** An input's finite values in the rows that are learned from. */
  sample(input: number): Float64Array;
}

/** What an expression comes to on every row of a table. */
export type Value = Numbers | Levels;

export interface Numbers {
  kind: 'number';
  /** Not finite where the row cannot be used. */
  values: Float64Array;
  /** The values are days since 1970-01-01. */
  isDate?: boolean;
  extent?: Extent;
  /** For a curve: its columns. */
  parts?: Part[];
}

export interface Part {
  name: string;
  values: Float64Array;
}

export interface Levels {
  kind: 'factor';
  /** `levels.length` where missing. */
  codes: Codes;
  levels: string[];
  counts: number[];
  /** Each level lists tags. */
  isTags?: boolean;
}

export function numbersOf(values: Float64Array): Numbers {
  return { kind: 'number', values };
}
