import type { Design } from '../../design/design';
import { allOf } from '../../design/roles';
import type { Sample } from '../../design/transforms/sample';
import type { Code, Language } from '../../design/transforms/spelling';
import { readsClock, transformOf } from '../../design/transforms/transforms';
import type { Lessons } from '../../design/variable';
import { keyOf } from '../../formula/atom';
import { numberOf } from '../../formula/literal';
import {
  type ChainExpression,
  type Expression,
  isComparator,
  type Operator,
  ungrouped,
  walk,
} from '../../formula/syntax';
import { sum } from '../../linalg/vector';
import { literalIn } from '../literal';
import type { SourceColumn } from '../plan/source-plan';
import { spellArithmetic, spellConstant } from './arithmetic';
import { spellCall } from './call';
import { spellComparison, spellLogic, spellMembership, spellNegation } from './conditions';
import { blankAsMissing } from './helpers';
import { asNumber, bracketed, type CodeOperand, type Context, precedences, toOperand } from './operand';

/** `termSample` is given if the expression is a term by itself: see `CallWriter`. */
export function spellExpression(
  written: Expression,
  lessons: Lessons,
  context: Context,
  termSample?: Sample,
): CodeOperand {
  const expression = ungrouped(written);
  const spell = (inner: Expression): CodeOperand =>
    spellExpression(inner, lessons, readsClock(expression) ? { ...context, isOnClock: true } : context);
  const code =
    expression.kind === 'call'
      ? spellCall(expression, expression.inputs.map(spell), lessons.get(keyOf(expression)), context, termSample)
      : spellSyntax(expression, spell, context);
  return toOperand(code, expression, lessons, context.plan.design);
}

function spellSyntax(expression: Expression, spell: (inner: Expression) => CodeOperand, context: Context): Code {
  const { language } = context.definitions;
  switch (expression.kind) {
    case 'number':
    case 'constant':
      return spellConstant(numberOf(expression), language);
    case 'text':
      return { text: literalIn(language, expression.text), kind: 'text', isScalar: true };
    case 'column':
      return spellColumn(expression.name, context);
    case 'sign': {
      if (expression.operator === '!') return spellNegation(spell(expression.inner), context);
      const inner = asNumber(spell(expression.inner), context);
      const text = expression.operator + bracketed(inner, precedences.power);
      return { text, kind: 'number', precedence: precedences.sign, bound: inner.bound, isScalar: inner.isScalar };
    }
    case 'chain': {
      const [before, operator, after] = lastOperation(expression);
      const left = spell(before);
      if (operator === '%in%') return spellMembership(left, after, context);
      const right = spell(after);
      if (isComparator(operator)) return spellComparison(left, operator, right, context);
      if (operator === '&' || operator === '|') return spellLogic(left, operator, right, context);
      return spellArithmetic(asNumber(left, context), operator, asNumber(right, context), language);
    }
    default:
      throw new Error(`A ${expression.kind} has no value of its own.`);
  }
}

/** A chain is evaluated from the left, so its last operator is the outermost. */
export function lastOperation(chain: ChainExpression): [Expression, Operator, Expression] {
  const { operator, operand } = chain.rest[chain.rest.length - 1];
  return [chain.rest.length > 1 ? { ...chain, rest: chain.rest.slice(0, -1) } : chain.first, operator, operand];
}

export function spellColumn(name: string, context: Context): Code {
  const { plan, definitions } = context;
  const source = plan.data.sources.findLast(
    ({ column, isClock }) => column.name === name && (!isClock || context.isOnClock),
  ) as SourceColumn;
  const { column, holds } = source;
  const text = context.column(source.name);
  const blanks = column.missing - sum(column.missingTokens.map(({ count }) => count));
  if (holds === 'text' && blanks > 0 && definitions.language === 'r')
    return { text: `${definitions.use(blankAsMissing)}(${text})`, kind: holds };
  // read.csv() leaves True and False as text.
  if (holds === 'logical' && definitions.language === 'r' && plan.reading.isPlain)
    return { text: `as.logical(${text})`, kind: holds };
  const isWhole =
    column.type === 'number' && column.values.every((value) => Number.isInteger(value) || Number.isNaN(value));
  const bound = isWhole ? Math.max(column.extent.high, -column.extent.low) : undefined;
  return { text, kind: holds, bound };
}

/** The first function of a model that has no spelling in a language. */
export function unspelledFunction({ roles, model }: Design, language: Language | 'sql'): string | undefined {
  const calls = [...allOf(roles), model.filter.where ?? []]
    .flat()
    .flatMap(({ atom }) => [...walk(atom.expression)].filter((node) => node.kind === 'call'));
  return calls.find((call) => !transformOf(call).spelling[language])?.written;
}
