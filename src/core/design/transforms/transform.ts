import type { Signature } from '../../formula/scope';
import type { Expression } from '../../formula/syntax';
import type { Sample } from './sample';
import type { Spelling } from './spelling';
import type { Value } from './value';

/** A function of formulas. */
export interface Transform<Learned = unknown> extends Signature {
  /** What it takes from its options and from the rows used, such as a centre. The spec keeps that, and applies it to any other rows. */
  learn?(call: Call): Learned;
  apply(call: Call, learned: Learned): Value;
  /** Its derivative by one input. Without this it is taken from a small step, which suits polynomials and straight lines. */
  slope?(call: Call, input: number): Float64Array;
  /** For a function of other times: each of its columns as weights on its input so many steps earlier. */
  overTime?(call: Pick<Call, 'option' | 'fail'>): { name: string; weights: [steps: number, weight: number][] }[];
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
  /** By the clock in each cell. */
  dates(input: number): Float64Array;
  /** An input so many steps earlier in the same unit. */
  earlier(input: number, steps: number): Value;
  /** An input as a category, with the levels that it has in the rows that are learned from. */
  usedLevels(input: number): string[];
  /** An input's finite values in the rows that are learned from. */
  sample(input: number): Sample;
  option(name: string): Expression | undefined;
  /** Points at an option if it is given, and else at the call. */
  fail(message: string, option?: string): never;
}
