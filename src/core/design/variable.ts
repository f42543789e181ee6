import type { Atom } from '../formula/atom';
import type { Codes } from '../linalg/codes';
import { addScaled, type Extent, extentOf, sum } from '../linalg/vector';
import type { Levels, NamedColumn, Numbers } from './transforms/value';

/** What each call in an atom learned, by the call's key. */
export type Lessons = ReadonlyMap<string, unknown>;

/** How a column's cells become indicators. */
export interface TagSet {
  separator: string;
  names: string[];
}

/** An atom after it has met the data. */
export type Variable = NumberVariable | Factor;

interface Evaluated {
  atom: Atom;
  hasGaps: boolean;
  lessons: Lessons;
}

export interface NumberVariable extends Omit<Numbers, 'parts'>, Evaluated {
  extent: Extent;
  /** The columns of a curve or of tags, each a variable of its own. `values` then only tells which rows are present. */
  parts?: NumberVariable[];
  tags?: TagSet;
  /** For such a part: the key of its whole, and its own name. */
  partOf?: string;
  partName?: string;
}

export interface Factor extends Levels, Evaluated {
  /** The last level stands for the gaps, whatever it is called. */
  hasGapLevel?: boolean;
}

/** A variable that is several design columns, which are named `label[name]`. */
export function withParts(whole: Omit<NumberVariable, 'extent'>, parts: NamedColumn[]): NumberVariable {
  const { atom } = whole;
  const variables = parts.map(({ name, label = `${atom.label}[${name}]`, values }): NumberVariable => ({
    ...whole,
    atom: { ...atom, key: `${atom.key}[${JSON.stringify(name)}]`, label },
    values,
    extent: extentOf(values),
    partOf: atom.key,
    partName: name,
  }));
  return { ...whole, extent: extentOf(whole.values), parts: variables };
}

/** The variable itself, or its parts. */
export function partsOf(variable: Variable): Variable[] {
  return (!isFactor(variable) && variable.parts) || [variable];
}

/** The key of the atom that a variable is, or is a part of. */
export function wholeKey(variable: Variable): string {
  return (!isFactor(variable) && variable.partOf) || variable.atom.key;
}

export const missingLevel = '(missing)';

export function isFactor(variable: Variable): variable is Factor {
  return variable.kind === 'factor';
}

export function isNumber(variable: Variable): variable is NumberVariable {
  return variable.kind === 'number';
}

export function isPresent(variable: Variable, row: number): boolean {
  return isFactor(variable) ? variable.codes[row] < variable.levels.length : Number.isFinite(variable.values[row]);
}

/** 1 for each row in which some of the variables is absent. */
export function markGaps(variables: Variable[], rowCount: number): Uint8Array {
  const marks = new Uint8Array(rowCount);
  for (const variable of variables) {
    if (isFactor(variable)) markCode(marks, variable.codes, variable.levels.length);
    else markNotFinite(marks, variable.values);
  }
  return marks;
}

function markCode(marks: Uint8Array, codes: Codes, code: number): void {
  for (let row = 0; row < marks.length; row++) if (codes[row] === code) marks[row] = 1;
}

function markNotFinite(marks: Uint8Array, values: Float64Array): void {
  for (let row = 0; row < marks.length; row++) if (!Number.isFinite(values[row])) marks[row] = 1;
}

/** The file's columns that these variables are made from, each once. */
export function sourcesOf(variables: Variable[]): string[] {
  return [...new Set(variables.flatMap(({ atom }) => atom.sources))];
}

/** Makes a factor's gaps a level of their own, sorted last. */
export function withMissingLevel(factor: Factor): Factor {
  const name = factor.levels.includes(missingLevel) ? `(${missingLevel})` : missingLevel;
  const counts = [...factor.counts, factor.codes.length - sum(factor.counts)];
  return { ...factor, levels: [...factor.levels, name], counts, hasGaps: false, hasGapLevel: true };
}

/** A column of true and false. Like one of 1 and 0, it is one design column under every coding. */
export function isFlag({ atom, levels }: Factor): boolean {
  return atom.expression.kind === 'column' && levels.length === 2 && /^false,true$|^true,false$/i.test(levels.join());
}

/** For successes and failures: their sum. */
export function trialsOf(target: Variable): NumberVariable | undefined {
  const [successes, failures] = (!isFactor(target) && target.isTrials && target.parts) || [];
  if (!failures) return undefined;
  const values = addScaled(successes.values.slice(), failures.values);
  const atom = { ...target.atom, key: `trials of ${target.atom.key}` };
  return { ...failures, atom, values, extent: extentOf(values) };
}
