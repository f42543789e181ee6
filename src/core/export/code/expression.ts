import type { Sample } from '../../design/transforms/sample';
import type { CallWriter, Code, Writer } from '../../design/transforms/spelling';
import { readsClock, transformOf } from '../../design/transforms/transforms';
import type { Value } from '../../design/transforms/value';
import type { Lessons, Variable } from '../../design/variable';
import { keyOf, toAtom } from '../../formula/atom';
import { numberOf } from '../../formula/literal';
import {
  type CallExpression,
  type ChainExpression,
  type Expression,
  isComparator,
  type Operator,
  ungrouped,
} from '../../formula/syntax';
import { range, sum } from '../../linalg/vector';
import { listIn, literalIn } from '../literal';
import type { SourceColumn } from '../plan/source-plan';
import { blankAsMissing } from './helpers';
import {
  asNumber,
  asText,
  bracketed,
  type CodeOperand,
  type Context,
  inEveryRow,
  type Operand,
  precedences,
  relabel,
  toOperand,
} from './operand';
import {
  asCondition,
  comparable,
  spellArithmetic,
  spellComparison,
  spellConstant,
  spellLogic,
  spellMembership,
  spellNegation,
} from './operators';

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
  return toOperand(code, expression, lessons, context.design);
}

export function spellAtom({ atom, lessons }: Variable, context: Context, termSample?: Sample): CodeOperand {
  return spellExpression(atom.expression, lessons, context, termSample);
}

function spellSyntax(expression: Expression, spell: (inner: Expression) => CodeOperand, context: Context): Code {
  const { language } = context;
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
      if (isComparator(operator)) return spellComparison(comparable(left, right, context), operator, context);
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
  const { data, reading, definitions, language } = context;
  const source = data.sources.findLast(
    ({ column, isClock }) => column.name === name && (!isClock || context.isOnClock),
  ) as SourceColumn;
  const { column, holds } = source;
  const text = context.column(source.name);
  const blanks = column.missing - sum(column.missingTokens.map(({ count }) => count));
  if (holds === 'text' && blanks > 0 && language === 'r')
    return { text: `${definitions.use(blankAsMissing)}(${text})`, kind: holds };
  // read.csv() leaves True and False as text.
  if (holds === 'logical' && language === 'r' && reading.isPlain) return { text: `as.logical(${text})`, kind: holds };
  const isWhole =
    column.type === 'number' && column.values.every((value) => Number.isInteger(value) || Number.isNaN(value));
  const bound = isWhole ? Math.max(column.extent.high, -column.extent.low) : undefined;
  return { text, kind: holds, bound };
}

/** Lets a transform write itself. */
function spellCall(
  expression: CallExpression,
  inputs: CodeOperand[],
  learned: unknown,
  context: Context,
  termSample?: Sample,
): Code {
  const { definitions, language } = context;
  const { spelling } = transformOf(expression);
  const numbers = (input: number): Code => asNumber(inputs[input], context);
  const writer: CallWriter = {
    ...partsOfCall(expression, inputs),
    numbers,
    number: (input) => numbers(input).text,
    operand: (input) => bracketed(numbers(input)),
    condition: (input) => inEveryRow(asCondition(inputs[input], context), context).text,
    texts: (input) => asText(inputs[input], context).text,
    relabel: (input, levels, labels = levels) => relabel(inputs[input], levels, labels, context),
    termSample,
    literal: (item) => literalIn(language, item),
    list: (items) => listIn(language, items),
    define: (helper) => definitions.use(helper),
    load: (line) => void definitions.imports.add(line),
    named: (suffix, write) => definitions.shorten(toAtom(expression).sources.at(0), suffix, write, numbers(0).text),
  };
  const written = spelling[language]?.(writer, learned);
  if (written === undefined) throw new Error(`${expression.name} has no spelling in ${language}.`);
  const bounds = spelling.keepsIntegers ? inputs.flatMap(({ bound }) => bound ?? []) : [];
  return {
    isScalar: inputs.every(({ isScalar }) => isScalar),
    bound: bounds.length > 0 ? Math.max(...bounds) : undefined,
    along: spelling.isCurve ? numbers(0) : undefined,
    ...(typeof written === 'string' ? { text: written, kind: 'number' } : written),
  };
}

/** What a writer gives in every language. */
export function partsOfCall<Written>(
  { options }: CallExpression,
  inputs: Operand<Written>[],
): Pick<Writer<Written>, 'inputs' | 'value' | 'option' | 'input'> {
  return {
    inputs: range(inputs.length),
    value: (input) => inputs[input].value() as Value,
    option: (name) => options.find((each) => each.name === name)?.value,
    input: (input) => inputs[input],
  };
}
