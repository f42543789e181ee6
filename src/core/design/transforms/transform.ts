import type { Signature } from '../../formula/scope';
import type { Expression } from '../../formula/syntax';
import { allocateCodes, type Codes, countCodes, recodeInto } from '../../linalg/codes';
import type { Extent } from '../../linalg/vector';
import type { Sample } from './sample';
import type { Spelling } from './spelling';

/** A function of formulas. */
export interface Transform<Learned = unknown> extends Signature {
  /** What it takes from its options and from the rows used, such as a centre. The spec keeps that, and applies it to any other rows. */
  learn?(call: Call): Learned;
  apply(call: Call, learned: Learned): Value;
  /** Its derivative by one input. Without this it is taken from a small step, which suits polynomials and straight lines. */
  slope?(call: Call, input: number): Float64Array;
  /** For a logarithm: its base, and what it adds to its input first. */
  logarithm?(option: Call['option']): { base: number; shift: number };
  spelling: Spelling<Learned>;
}

/** One use of a transform. Each method refuses, with the place in the formula, an input or option that does not suit it. */
export interface Call {
  inputCount: number;
  hasOptions: boolean;
  /** An input as it is written. */
  label(input: number): string;
  value(input: number): Value;
  numbers(input: number): Float64Array;
  /** 1, 0 or NaN. */
  condition(input: number): Float64Array;
  dates(input: number): Float64Array;
  /** An input's finite values in the rows that are learned from. */
  sample(input: number): Sample;
  option(name: string): Expression | undefined;
  /** Points at an option if it is given, and else at the call. */
  fail(message: string, option?: string): never;
}

/** What an expression comes to on every row of a table. */
export type Value = Numbers | Levels;

export interface Numbers {
  kind: 'number';
  /** Not finite where the row cannot be used. */
  values: Float64Array;
  /** The values are days since 1970-01-01. */
  isDate?: boolean;
  /** The values are 1 for true and 0 for false. */
  isCondition?: boolean;
  /** The values are shares of successes, and the parts count successes and failures. */
  isTrials?: boolean;
  /** For a spline: whether a row lies beyond its outer knots. */
  isBeyond?: (row: number) => boolean;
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
  /** What each level counts as in arithmetic, as a month does. */
  numbers?: number[];
  /** What the formula says of its coding. */
  contrast?: { coding: 'treatment' | 'sum'; reference?: string };
}

export function numbersOf(values: Float64Array): Numbers {
  return { kind: 'number', values };
}

export function conditionOf(values: Float64Array): Numbers {
  return { kind: 'number', values, isCondition: true };
}

/** A curve of `input` with these columns. */
export function curveOf(input: Float64Array, columns: Float64Array[]): Numbers {
  return { kind: 'number', values: input, parts: columns.map((values, at) => ({ name: String(at + 1), values })) };
}

/** The levels among `names` that occur, in that order. A row is missing where `indexAt` gives no index of `names`. */
export function levelsOf(names: string[], rowCount: number, indexAt: (row: number) => number): Levels {
  const codes = allocateCodes(rowCount, names.length + 1);
  for (let row = 0; row < rowCount; row++) {
    const index = indexAt(row);
    codes[row] = index >= 0 && index < names.length ? index : names.length;
  }
  const counts = [...countCodes(codes, names.length + 1)].slice(0, -1);
  let next = 0;
  const mapping = Uint32Array.from([...counts, 1], (count) => (count > 0 ? next++ : 0));
  const levels = names.filter((_, level) => counts[level] > 0);
  return { kind: 'factor', codes: recodeInto(codes, codes, mapping), levels, counts: counts.filter(Boolean) };
}
