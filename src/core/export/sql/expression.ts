import { dateOf } from '../../design/transforms/options';
import {
  type Calendar,
  type Sql,
  sqlCases,
  sqlFloat,
  sqlPower,
  type SqlWriter,
} from '../../design/transforms/spelling';
import { readsClock, transformOf } from '../../design/transforms/transforms';
import { isFactor, type Lessons } from '../../design/variable';
import { keyOf } from '../../formula/atom';
import { numberOf } from '../../formula/literal';
import {
  type CallExpression,
  childrenOf,
  type Expression,
  isComparator,
  type Operator,
  ungrouped,
} from '../../formula/syntax';
import { lastOperation, partsOfCall } from '../code/expression';
import { toOperand } from '../code/operand';
import { listedItems } from '../code/operators';
import type { Dialect } from './dialect';
import { sqlCondition, sqlNumber, type SqlOperand, sqlRelabel, type SqlScope, sqlText } from './operand';

export function sqlExpression(written: Expression, lessons: Lessons, scope: SqlScope): SqlOperand {
  const expression = ungrouped(written);
  const spell = (inner: Expression): SqlOperand => {
    const operand = sqlExpression(inner, lessons, scope);
    return operand.clock && readsClock(expression) ? { ...operand, text: operand.clock } : operand;
  };
  const sql =
    expression.kind === 'call'
      ? sqlCall(expression, expression.inputs.map(spell), lessons.get(keyOf(expression)), scope)
      : sqlSyntax(expression, spell, scope);
  const code: Sql = typeof sql === 'string' ? { text: sql, kind: 'number' } : sql;
  return toOperand(code, expression, lessons, scope.design);
}

/** The columns in which a gap always leaves a gap in the expression. */
export function neededColumns(expression: Expression): string[] {
  if (expression.kind === 'column') return [expression.name];
  if (expression.kind === 'call') {
    // A figure such as mean(x) is a constant once it is learned, and reads no column at all.
    const { fillsGaps, isConstant } = transformOf(expression).spelling;
    return fillsGaps || isConstant ? [] : expression.inputs.flatMap(neededColumns);
  }
  const operators = expression.kind === 'chain' ? expression.rest.map(({ operator }) => operator) : [];
  return operators.some((each) => ['&', '|', '%in%'].includes(each))
    ? []
    : childrenOf(expression).flatMap(neededColumns);
}

function sqlCall(expression: CallExpression, inputs: SqlOperand[], learned: unknown, scope: SqlScope): Sql | string {
  const writer: SqlWriter = {
    ...partsOfCall(expression, inputs),
    number: (input) => sqlNumber(inputs[input], scope),
    condition: (input) => sqlCondition(inputs[input], scope),
    texts: (input) => sqlText(inputs[input], scope),
    relabel: (input, levels, labels = levels) => sqlRelabel(inputs[input], levels, labels, scope),
    calendar: (part) => calendarOf(inputs[0])(part),
    quote: scope.dialect.quote,
    infinity: scope.dialect.infinity,
  };
  const written = transformOf(expression).spelling.sql?.(writer, learned);
  if (written === undefined) throw new Error(`${expression.name} has no spelling in SQL.`);
  return written;
}

function calendarOf({ calendar, expression }: SqlOperand): Calendar {
  if (calendar) return calendar;
  if (expression.kind !== 'text') throw new Error('Only a date has a calendar.');
  const date = new Date(Math.round(dateOf(expression.text, expression) * 86_400_000));
  const parts = { year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, hour: date.getUTCHours() };
  return (part) => sqlFloat(parts[part]);
}

function sqlSyntax(expression: Expression, spell: (inner: Expression) => SqlOperand, scope: SqlScope): Sql | string {
  switch (expression.kind) {
    case 'number':
    case 'constant': {
      const value = numberOf(expression);
      return value === Infinity ? (scope.dialect.infinity ?? sqlFloat(Number.MAX_VALUE)) : sqlFloat(value);
    }
    case 'text':
      return { text: scope.dialect.quote(expression.text), kind: 'text' };
    case 'column':
      return scope.column(expression.name);
    case 'sign':
      if (expression.operator === '!') return logical(`NOT ${sqlCondition(spell(expression.inner), scope)}`);
      return `(0 ${expression.operator} ${sqlNumber(spell(expression.inner), scope)})`;
    case 'chain': {
      const [before, operator, after] = lastOperation(expression);
      if (operator === '%in%') return membership(spell(before), after, scope);
      const left = spell(before);
      const right = spell(after);
      if (isComparator(operator))
        return logical(inOneType(left, right, scope).join(` ${operator.replace('==', '=').replace('!=', '<>')} `));
      if (operator === '&' || operator === '|')
        return logical(`${sqlCondition(left, scope)} ${operator === '&' ? 'AND' : 'OR'} ${sqlCondition(right, scope)}`);
      return sqlArithmetic(sqlNumber(left, scope), operator, sqlNumber(right, scope), scope.dialect);
    }
    default:
      throw new Error(`A ${expression.kind} has no value of its own.`);
  }
}

function logical(text: string): Sql {
  return { text: `(${text})`, kind: 'logical' };
}

/** Numbers if either side is a number, and otherwise levels. */
function inOneType(left: SqlOperand, right: SqlOperand, scope: SqlScope): string[] {
  const areLevels = isFactor(left.value()) && isFactor(right.value());
  return [left, right].map((side) => (areLevels ? sqlText : sqlNumber)(side, scope));
}

/** As in R, a gap is in no list. */
function membership(member: SqlOperand, list: Expression, scope: SqlScope): Sql {
  const { items, areLevels } = listedItems(member, list);
  const value = (areLevels ? sqlText : sqlNumber)(member, scope);
  const literals = items.map((item) => (areLevels ? scope.dialect.quote(String(item)) : sqlFloat(Number(item))));
  return { text: `COALESCE(${value} IN (${literals.join(', ') || 'NULL'}), 1 = 0)`, kind: 'logical' };
}

function sqlArithmetic(a: string, operator: Operator, b: string, { infinity }: Dialect): string {
  if (operator === '**') return sqlPower(a, b, infinity);
  const isConstant = Number(b) > 0;
  const divisor = isConstant ? b : `NULLIF(${b}, 0)`;
  const quotient = `(1e0 * ${a} / ${divisor})`;
  if (operator === '/')
    return infinity && !isConstant
      ? `COALESCE(${quotient}, ${sqlCases([`${b} = 0`, `NULLIF(SIGN(${a}), 0) * ${infinity}`])})`
      : quotient;
  if (operator !== '%%' && operator !== '%/%') return `(${a} ${operator} ${b})`;
  if (isConstant && Number.isInteger(Number(b)))
    return operator === '%%' ? `(${a} - ${b} * FLOOR${quotient})` : `FLOOR${quotient}`;
  // A rounded quotient or product would be off by one, and PostgreSQL has no MOD of doubles. So the divisor is split
  // in two halves whose products are exact (Dekker 1971). As in R, the rest has the sign of the divisor.
  const high = isConstant ? sqlFloat(Math.fround(Number(b))) : `(134217729 * ${b} - (134217729 * ${b} - ${b}))`;
  const low = isConstant ? sqlFloat(Number(b) - Number(high)) : `(${b} - ${high})`;
  const remainder = `(${a} - FLOOR${quotient} * ${high} - FLOOR${quotient} * ${low})`;
  const isOver = `CASE WHEN ${remainder} * SIGN(${b}) < 0 THEN 1 ELSE 0 END`;
  return operator === '%%' ? `(${remainder} + ${b} * ${isOver})` : `(FLOOR${quotient} - ${isOver})`;
}
