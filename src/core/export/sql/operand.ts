import type { Design } from '../../design/design';
import { dateOf } from '../../design/transforms/options';
import { type Sql, sqlFloat } from '../../design/transforms/spelling';
import type { Factor } from '../../design/variable';
import { levelIn, type Operand } from '../code/operand';
import { type Dialect, lookUp } from './dialect';

// Turns an expression's SQL into the type that its place needs.

/** Where SQL is written: its dialect, the design that it is of, and how it reads a column. */
export interface SqlScope {
  dialect: Dialect;
  design: Design;
  column(name: string): Sql;
}

export type SqlOperand = Operand<Sql>;

export function sqlNumber({ text, kind, expression }: SqlOperand, { dialect }: SqlScope): string {
  // Only beside a date does a text stand for a number.
  if (expression.kind === 'text') return sqlFloat(dateOf(expression.text, expression));
  if (kind !== 'text') return kind === 'number' ? text : `(1e0 * CAST(${text} AS INTEGER))`;
  return `CASE LOWER(${text}) WHEN 'true' THEN 1e0 WHEN 'false' THEN 0e0 ELSE ${dialect.toNumber(text)} END`;
}

export function sqlCondition(operand: SqlOperand, scope: SqlScope): string {
  return operand.kind === 'logical' ? operand.text : `(${sqlNumber(operand, scope)} <> 0)`;
}

/** A category's values, and what each of some levels is among them. */
export function sqlCategory(
  operand: SqlOperand,
  levels: string[],
  scope: SqlScope,
): [text: string, literals: string[]] {
  if (operand.kind === 'text') return [operand.text, levels.map(scope.dialect.quote)];
  const text = sqlNumber(operand, scope);
  const numbers = levels.map((level) => Number(levelIn({ ...operand, kind: 'number' }, level)));
  // A fraction that was computed may differ in its last digits from one program to another.
  const rounded = numbers.map((level) => Math.floor(level * 1e8 + 0.5));
  const isRounded =
    !numbers.every(Number.isInteger) && new Set(rounded).size === levels.length && rounded.every(Number.isSafeInteger);
  return isRounded ? [`FLOOR(${text} * 1e8 + 5e-1)`, rounded.map(sqlFloat)] : [text, numbers.map(sqlFloat)];
}

export function sqlRelabel(
  operand: SqlOperand,
  levels: string[],
  labels: string[],
  scope: SqlScope,
  otherwise?: string,
): Sql {
  const [text, literals] = sqlCategory(operand, levels, scope);
  const pairs = new Map(literals.map((literal, at) => [literal, scope.dialect.quote(labels[at])]));
  return { text: lookUp(text, [...pairs], otherwise), kind: 'text' };
}

/** A category with Fullrank's names for its levels. A number that is none of them must not become a gap. */
export function sqlText(operand: SqlOperand, scope: SqlScope): string {
  if (operand.kind === 'text') return operand.text;
  const levels = operand.numbering ? [...operand.numbering.keys()] : (operand.value() as Factor).levels;
  return sqlRelabel(operand, levels, levels, scope, `CAST(${operand.text} AS ${scope.dialect.textType})`).text;
}
