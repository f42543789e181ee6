import type { Atom } from '../formula/atom';
import type { Codes } from '../linalg/codes';
import type { Extent } from '../linalg/vector';
import type { Lessons } from './evaluate';
import type { Levels, Numbers } from './transforms/transform';

/** An atom after it has met the data. */
export type Variable = NumberVariable | Factor;

interface Evaluated {
  atom: Atom;
  hasGaps: boolean;
  lessons: Lessons;
}

export interface NumberVariable extends Numbers, Evaluated {
  extent: Extent;
}

export interface Factor extends Levels, Evaluated {
  /** The last level stands for the gaps, whatever it is called. */
  hasGapLevel?: boolean;
}

export const missingLevel = '(missing)';

export function isFactor(variable: Variable): variable is Factor {
  return variable.kind === 'factor';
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
  const missing = factor.codes.length - factor.counts.reduce((sum, count) => sum + count, 0);
  const name = factor.levels.includes(missingLevel) ? `(${missingLevel})` : missingLevel;
  return {
    ...factor,
    levels: [...factor.levels, name],
    counts: [...factor.counts, missing],
    hasGaps: false,
    hasGapLevel: true,
  };
}
