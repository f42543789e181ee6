import { memoize } from '../../base/memoize';
import type { Piece } from '../../design/columns/pieces';
import type { Design } from '../../design/design';
import { sqlFloat } from '../../design/transforms/spelling';
import { isFactor, missingLevel, partsOf, type TagSet, type Variable, wholeKey } from '../../design/variable';
import { relationTolerance } from '../../inference/estimable';
import type { Sparse } from '../../linalg/vector';
import type { Rank } from '../../rank/rank';
import { chained, type Dialect, lookUp } from './dialect';
import { sqlExpression } from './expression';
import { sqlCategory, sqlNumber, type SqlScope } from './operand';

/** A variable of the design in SQL. */
export interface SqlVariable {
  label: string;
  /** Its number or its level; for a curve its input, and for tags their list. It is NULL in a row that lacks it. */
  value: string;
  /** For a factor: what each level is among its values. */
  literals?: string[];
  parts?: string[];
  /** For a factor or tags: a test of whether a value, as `value` gives it, has a level that training lacked. */
  isUnseen?: (value: string) => string;
}

/** Variables by their keys. */
export type SqlVariables = Map<string, SqlVariable>;

/** `hasGapLevel` says that a gap is a level: the last one, or one that training lacked. */
export function sqlVariable(variable: Variable, hasGapLevel: boolean, scope: SqlScope): SqlVariable {
  const { expression, label } = variable.atom;
  const { dialect } = scope;
  const operand = sqlExpression(expression, variable.lessons, scope);
  const filled = (value: string, gap: string): string => (hasGapLevel ? `COALESCE(${value}, ${gap})` : value);
  if (isFactor(variable)) {
    const { levels } = variable;
    const [text, literals] = sqlCategory(operand, variable.hasGapLevel ? levels.slice(0, -1) : levels, scope);
    // The empty text is no level of any column, and this number of hardly any.
    const gap = operand.kind === 'text' ? "''" : '-9e18';
    return sqlFactor(label, filled(text, gap), variable.hasGapLevel ? [...literals, gap] : literals);
  }
  if (variable.tags)
    return { label, ...sqlTags(filled(operand.text, dialect.quote(missingLevel)), variable.tags, dialect) };
  return { label, value: sqlNumber(operand, scope), parts: operand.parts };
}

export function sqlFactor(label: string, value: string, literals: string[]): SqlVariable {
  return { label, value, literals, isUnseen: (own) => `${own} NOT IN (${literals.join(', ')})` };
}

/** Each tag gets a separator of its own on either side, so that it can be looked for whole. */
function sqlTags(cell: string, { separator, names }: TagSet, dialect: Dialect): Omit<SqlVariable, 'label'> {
  const [mark, marks] = [separator, separator + separator].map(dialect.quote);
  const tight = [`  ${separator}`, ` ${separator}`, `${separator}  `, `${separator} `].reduce(
    (text, spaced) => `REPLACE(${text}, ${dialect.quote(spaced)}, ${mark})`,
    cell,
  );
  const value = `(${mark} || REPLACE(${tight}, ${mark}, ${marks}) || ${mark})`;
  const lengthOf = (list: string, name: string): string =>
    `(LENGTH(${list}) - LENGTH(REPLACE(${list}, ${dialect.quote(separator + name + separator)}, ${marks})))`;
  const isUnseen = (list: string): string => {
    const lengths = names.map((name) => lengthOf(list, name));
    return `LENGTH(REPLACE(${list}, ${mark}, '')) > ${chained(lengths, ' + ')}`;
  };
  return { value, parts: names.map((name) => `SIGN${lengthOf(value, name)}`), isUnseen };
}

/** The predictors and offsets of a design. */
export function sqlInputs(scope: SqlScope): SqlVariables {
  const { roles, spec } = scope.design;
  return new Map(
    [...roles.predictors, ...roles.offsets].map((variable, at) => [
      variable.atom.key,
      sqlVariable(variable, spec.variables[at].gap !== 'missing', scope),
    ]),
  );
}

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
