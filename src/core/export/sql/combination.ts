import { memoize } from '../../base/memoize';
import type { Piece } from '../../design/columns/pieces';
import type { Design } from '../../design/design';
import { sqlFloat } from '../../design/transforms/sql-spelling';
import { partsOf, type Variable, wholeKey } from '../../design/variable';
import { relationTolerance } from '../../inference/estimable';
import type { Sparse } from '../../linalg/vector';
import type { Rank } from '../../rank/rank';
import { chained, lookUp } from './dialect';
import type { SqlVariable, SqlVariables } from './variable';

// Weighted sums of design columns. A factor looks its weight up, so a row costs one term for each piece of the design.

/** The terms of Σ weight · column or, with `inSize`, of Σ |weight · column|. An unseen level has every indicator 0. */
export function sqlCombination(
  { columns, terms }: Design,
  { indices, values }: Sparse,
  variables: SqlVariables,
  inSize = false,
): string[] {
  const pieces = new Map<Piece, Map<number, number>>();
  indices.forEach((index, at) => {
    const { piece, cells } = columns[index];
    const weights = memoize(pieces, piece, () => new Map<number, number>());
    cells.indices.forEach((cell, place) => {
      const weight = values[at] * cells.values[place];
      weights.set(cell, (weights.get(cell) ?? 0) + (inSize ? Math.abs(weight) : weight));
    });
  });
  return [...pieces].map(([piece, weights]) => {
    const numbers = piece.numbers.map((part) => {
      const whole = terms[piece.term].find(({ atom }) => atom.key === wholeKey(part)) as Variable;
      const { value, parts } = variables.get(whole.atom.key) as SqlVariable;
      const text = parts?.[partsOf(whole).indexOf(part)] ?? value;
      return inSize ? `ABS(${text})` : text;
    });
    const factors = piece.factors.map(({ atom }) => variables.get(atom.key) as SqlVariable);
    const weight = weightOfCell(factors, [...weights]);
    return [...(weight === '1e0' && numbers.length > 0 ? [] : [weight]), ...numbers].join(' * ');
  });
}

/** In a cell's number the first factor changes fastest. */
function weightOfCell(factors: SqlVariable[], weights: [cell: number, weight: number][]): string {
  if (factors.length === 0) return sqlFloat(weights[0][1]);
  const [{ value, literals = [] }, ...others] = factors;
  const byLevel = new Map<number, typeof weights>();
  for (const [cell, weight] of weights)
    if (weight !== 0)
      memoize(byLevel, cell % literals.length, () => []).push([Math.floor(cell / literals.length), weight]);
  const pairs = [...byLevel].map(([level, rest]) => [literals[level], weightOfCell(others, rest)]);
  return lookUp(value, pairs, '0e0');
}

/** For each relation that held in the rows used: whether a row breaks it. */
export function sqlBrokenRelations(design: Design, { nullVectors }: Rank, variables: SqlVariables): string[] {
  return nullVectors.map((relation) => {
    const [total, size] = [false, true].map((inSize) =>
      chained(sqlCombination(design, relation, variables, inSize), ' + '),
    );
    return `ABS(${total}) > ${relationTolerance} * (${size})`;
  });
}
