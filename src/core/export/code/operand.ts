import { once } from '../../base/memoize';
import type { Design } from '../../design/design';
import { evaluate } from '../../design/evaluate';
import { dateOf } from '../../design/transforms/options';
import type { Code, Language, Literal } from '../../design/transforms/spelling';
import type { Factor, Lessons, Variable } from '../../design/variable';
import { toAtom } from '../../formula/atom';
import type { Expression } from '../../formula/syntax';
import { formatDate } from '../../table/grammar/dates';
import { listIn, literalIn } from '../literal';
import type { ScriptPlan } from '../plan/script-plan';
import type { Definitions } from './definitions';
import { daysOf, relabelled } from './helpers';

/** Where code is written: its script, its language, its functions, and how it names a column. */
export interface Context extends ScriptPlan {
  language: Language;
  definitions: Definitions;
  column: (name: string) => string;
  /** Dates are to be taken by the clock in their cells. */
  isOnClock?: boolean;
}

/** Code in any language, with the expression that it stands for and what Fullrank makes of that on the table's rows. */
export type Operand<Written> = Written & { expression: Expression; value: () => Variable };
export type CodeOperand = Operand<Code>;

export function toOperand<Written>(
  code: Written,
  expression: Expression,
  lessons: Lessons,
  design: Design,
): Operand<Written> {
  const evaluation = { table: design.store.table, stored: design.model.stored, lessons };
  // Training has evaluated the whole, so no part of it is refused.
  return { ...code, expression, value: once(() => evaluate(toAtom(expression), evaluation) as Variable) };
}

/** R's order. Python has the same for arithmetic, and gets its conditions from functions. */
export const precedences = { or: 1, and: 2, not: 3, comparison: 4, sum: 5, product: 6, special: 7, sign: 8, power: 9 };

/** In brackets if its operator binds less tightly than `least`; without that, if it has one at all. */
export function bracketed({ text, precedence = Infinity }: Code, least = Infinity): string {
  return precedence < least ? `(${text})` : text;
}

/** Outside a call, a formula has its own meaning for operators, brackets and numbers. */
export function asTerm(code: Code): string {
  return code.precedence === undefined && !/^[(\d]/.test(code.text) ? code.text : `I(${code.text})`;
}

/** One value for each row that can be compared and matched: a curve's input, a date's days, and anything else itself. */
export function asPlain(code: Code, { definitions }: Context): Code {
  if (code.kind !== 'date') return code.along ?? code;
  return { text: `${definitions.use(daysOf)}(${code.text})`, kind: 'number', isScalar: code.isScalar };
}

export function asNumber(operand: CodeOperand, context: Context): Code {
  const { expression, isScalar, isCondition } = operand;
  const { language } = context;
  if (expression.kind === 'text') {
    // Only beside a date does a text stand for a number.
    const days = dateOf(expression.text, expression);
    return Number.isInteger(days)
      ? asPlain({ text: literalIn(language, formatDate(days)), kind: 'date', isScalar }, context)
      : { text: `(${days})`, kind: 'number', isScalar };
  }
  const code = asPlain(operand, context);
  if (code.kind === 'logical') {
    const text = language === 'r' ? `as.numeric(${code.text})` : `${bracketed(code)}.astype(float)`;
    return { text, kind: 'number', isScalar, isCondition: language === 'python' && isCondition };
  }
  if (code.kind === 'number') return { ...code, numbering: undefined };
  const { levels, numbers } = operand.value() as Factor;
  return relabel(operand, levels, numbers ?? levels.map((level) => truthOf(level) ?? Number(level)), context);
}

/** A category with Fullrank's names for its levels. */
export function asText(operand: CodeOperand, context: Context): Code {
  const { kind, text, isScalar } = operand;
  const { levels } = operand.value() as Factor;
  if (kind !== 'text') return relabel(operand, levels, levels, context);
  // R would take the codes of a factor in place of its levels.
  return context.language === 'r' && !isScalar ? { text: `as.character(${text})`, kind } : operand;
}

export function relabel(operand: CodeOperand, levels: string[], labels: string[] | number[], context: Context): Code {
  const { definitions, language } = context;
  const code = asCategory(operand, levels, context);
  const call = `${listIn(language, code.levels)}, ${listIn(language, labels)}`;
  const name = definitions.use(relabelled);
  const [subject] = toAtom(operand.expression).sources;
  const text = definitions.shorten(subject, 'labels', (values) => `${name}(${values}, ${call})`, code.text);
  return { text, kind: typeof labels[0] === 'number' ? 'number' : 'text', isScalar: code.isScalar };
}

/** A category's values in a script, and what each of its levels is among them. */
export interface FactorCode extends Code {
  levels: Literal[];
}

/** Digits that languages agree on, when they compute a number that is then a level. */
const levelDigits = 10;

export function asCategory(operand: CodeOperand, names: string[], context: Context): FactorCode {
  const isR = context.language === 'r';
  const code = asPlain(operand, context);
  const levels = names.map((level) => levelIn(code, level));
  const numbers = levels.filter((level) => typeof level === 'number');
  const isRead = context.data.sources.some(({ name }) => context.column(name) === code.text);
  const rounded = numbers.map((level) => Math.round(level * 10 ** levelDigits) / 10 ** levelDigits);
  const call = (text: string): Code => ({ text, kind: 'number', isScalar: code.isScalar });
  if (!isRead && !numbers.every(Number.isInteger) && new Set(rounded).size === numbers.length)
    return { ...call(`${isR ? '' : 'np.'}round(${code.text}, ${levelDigits})`), levels: rounded };
  // R matches levels by their text, which for a large number depends on its type.
  if (isR && numbers.some((level) => Math.abs(level) >= 1e5)) return { ...call(`as.numeric(${code.text})`), levels };
  return { ...code, levels };
}

/** The value that plain code has in the rows of a level. */
export function levelIn({ kind, numbering }: Code, level: string): Literal {
  if (kind === 'text') return level;
  const number = numbering?.get(level) ?? truthOf(level) ?? Number(level);
  if (kind === 'logical') return number === 1;
  return Number.isNaN(number)
    ? Date.parse(level.includes('T') ? level.replace(/Z?$/, 'Z') : level) / 86_400_000
    : number;
}

function truthOf(level: string): number | undefined {
  const truth = ['false', 'true'].indexOf(level.toLowerCase());
  return truth < 0 ? undefined : truth;
}

/** Repeats a single value for each row. */
export function inEveryRow(code: Code, context: Context): Code {
  if (!code.isScalar) return code;
  const { design, data } = context;
  // A column that prediction needs anyway tells how many rows there are.
  const source = data.sources.find(({ column }) => design.spec.sources.includes(column.name)) ?? data.sources[0];
  const column = context.column(source.name);
  const text =
    context.language === 'r'
      ? `rep(${code.text}, length(${column}))`
      : `np.full(${column}.shape, ${code.text}${code.kind === 'text' ? ', dtype=object' : ''})`;
  return { ...code, text, precedence: undefined, isScalar: false };
}
