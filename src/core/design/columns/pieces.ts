import type { Coding } from '../../model/model';
import { type Factor, isFactor, isFlag, isNumber, type NumberVariable, partsOf, type Variable } from '../variable';

/** A part of a term that becomes one block of design columns. */
export interface Piece {
  /** The index of its term, or −1 for the intercept. */
  term: number;
  /** In the order written. */
  variables: Variable[];
  factors: Factor[];
  numbers: NumberVariable[];
  /** The factors that keep every level. */
  full: Factor[];
}

/** Splits terms into pieces by patsy's rule, which leaves no redundancy that the formula alone implies. */
export function splitTerms(terms: Variable[][], intercept: boolean, coding: Coding): Piece[] {
  const pieces = intercept ? createPieces(-1, [], [], []) : [];
  const covered = new Set(intercept ? [keyOf([])] : []);
  terms.forEach((variables, term) => {
    const factors = variables.filter(isFactor);
    if (coding === 'one-hot') {
      const full = factors.filter((factor) => !isFlag(factor));
      pieces.push(...createPieces(term, variables, factors, full));
      return;
    }
    const numbers = variables.filter(isNumber);
    const fresh = subsets(factors).filter((subset) => !covered.has(keyOf([...numbers, ...subset])));
    for (const subset of fresh) covered.add(keyOf([...numbers, ...subset]));
    for (const { used, full } of absorb(fresh)) pieces.push(...createPieces(term, variables, used, full));
  });
  return pieces;
}

export function pieceWidth({ factors, full }: Piece): number {
  return factors.reduce((width, factor) => width * (factor.levels.length - (full.includes(factor) ? 0 : 1)), 1);
}

/** One piece, or one for each combination of its variables' parts, the first changing fastest. */
function createPieces(term: number, all: Variable[], factors: Factor[], full: Factor[]): Piece[] {
  return all
    .filter((variable) => !isFactor(variable) || factors.includes(variable))
    .reduce<Variable[][]>(
      (made, next) => partsOf(next).flatMap((part) => made.map((earlier) => [...earlier, part])),
      [[]],
    )
    .map((variables) => ({ term, variables, factors, numbers: variables.filter(isNumber), full }));
}

function keyOf(variables: Variable[]): string {
  return JSON.stringify(variables.map(({ atom }) => atom.key).sort());
}

/** Shortest first, and in written order among equals. */
function subsets(factors: Factor[]): Factor[][] {
  const all = factors.reduceRight<Factor[][]>(
    (rest, factor) => [...rest.map((subset) => [factor, ...subset]), ...rest],
    [[]],
  );
  return all.sort((a, b) => a.length - b.length);
}

/** A piece merges into a later one that has exactly one more reduced factor, and that factor becomes full. */
function absorb(fresh: Factor[][]): { used: Factor[]; full: Factor[] }[] {
  const parts = fresh.map((used) => ({ used, full: [] as Factor[] }));
  for (let index = 0; index < parts.length; index++) {
    const short = parts[index];
    const long = parts
      .slice(index + 1)
      .find(
        ({ used, full }) =>
          used.length === short.used.length + 1 &&
          full.length === short.full.length &&
          short.used.every((factor) => used.includes(factor) && full.includes(factor) === short.full.includes(factor)),
      );
    if (!long) continue;
    long.full = long.used.filter((factor) => long.full.includes(factor) || !short.used.includes(factor));
    parts.splice(index, 1);
    index = -1;
  }
  return parts;
}

/** The factors of which some piece leaves a level out, where another coding would keep it. */
export function reducedFactors(pieces: Piece[], factors: Factor[]): Factor[] {
  return factors.filter(
    (factor) =>
      !isFlag(factor) && pieces.some((piece) => piece.factors.includes(factor) && !piece.full.includes(factor)),
  );
}
