import type { Design } from '../../design/design';
import type { Lessons } from '../../design/evaluate';
import { allOf } from '../../design/model-frame';
import { transformOf } from '../../design/transforms/transforms';
import { keyOf } from '../../formula/atom';
import { walk, type Expression } from '../../formula/syntax';
import { sum } from '../../linalg/vector';
import type { ScriptPlan } from '../plan/script-plan';
import type { Source } from '../plan/source-plan';
import type { Definitions, Language } from './definitions';
import { blankAsMissing, daysOf } from './helpers';

/** Where code is written: its language, its functions, and how it names a column. */
export interface Context {
  definitions: Definitions;
  plan: ScriptPlan;
  column(name: string): string;
}

export interface Code {
  text: string;
  kind: Source['holds'];
  /** It is a name or a call, and needs no brackets anywhere. */
  isTight: boolean;
  /** For what the language may hold as integers, which overflow: their largest size. */
  bound?: number;
}

/** With room for new rows that are a hundred times larger. */
const largestInteger = { r: 2 ** 31 / 100, python: 2 ** 63 / 1e6 };

export function spellExpression(expression: Expression, lessons: Lessons, context: Context): Code {
  const { language } = context.definitions;
  const number = (inner: Expression): Code => asNumber(spellExpression(inner, lessons, context), context);
  switch (expression.kind) {
    case 'number': {
      const value = Number(expression.text);
      const bound = language === 'python' && Number.isInteger(value) ? value : undefined;
      return { text: String(value), kind: 'number', isTight: true, bound };
    }
    case 'column':
      return spellColumn(expression.name, context);
    case 'group': {
      const inner = spellExpression(expression.inner, lessons, context);
      return { ...inner, text: `(${inner.text})`, isTight: true };
    }
    case 'sign': {
      const inner = number(expression.inner);
      return { ...inner, text: expression.operator + inner.text, isTight: false };
    }
    case 'chain':
      return expression.rest.reduce((left, { operator, operand }): Code => {
        const right = number(operand);
        const bound =
          left.bound === undefined || right.bound === undefined || operator === '/'
            ? undefined
            : operator === '**'
              ? language === 'r'
                ? undefined
                : Infinity
              : left.bound * right.bound + left.bound + right.bound;
        const overflows = bound !== undefined && bound > largestInteger[language];
        const first = overflows ? (language === 'r' ? `as.numeric(${left.text})` : `(1.0 * ${left.text})`) : left.text;
        return {
          text: `${first} ${operator === '**' && language === 'r' ? '^' : operator} ${right.text}`,
          kind: 'number',
          isTight: false,
          bound: overflows ? undefined : bound,
        };
      }, number(expression.first));
    case 'call': {
      if (expression.name === 'C') return spellExpression(expression.inputs[0], lessons, context);
      if (['I', 'offset'].includes(expression.name)) {
        const inner = number(expression.inputs[0]);
        return { ...inner, text: inner.isTight ? inner.text : `(${inner.text})`, isTight: true };
      }
      const text =
        transformOf(expression).spelling[language]?.(
          expression.inputs.map((each) => number(each).text),
          lessons.get(keyOf(expression)),
        ) ?? '';
      return { text, kind: 'number', isTight: true };
    }
    case 'dot':
      throw new Error('A dot is expanded before export.');
  }
}

export function spellColumn(name: string, context: Context): Code {
  const { plan, definitions } = context;
  const source = plan.data.sources.find(({ column }) => column.name === name) as Source;
  const { column, holds } = source;
  const text = context.column(source.name);
  const blanks = column.missing - sum(column.missingTokens.map(({ count }) => count));
  if (holds === 'text' && blanks > 0 && definitions.language === 'r')
    return { text: `${definitions.use(blankAsMissing)}(${text})`, kind: holds, isTight: true };
  const isWhole =
    column.type === 'number' && column.values.every((value) => Number.isInteger(value) || Number.isNaN(value));
  const bound = isWhole ? Math.max(column.extent.high, -column.extent.low) : undefined;
  return { text, kind: holds, isTight: true, bound };
}

export function asNumber(code: Code, { definitions }: Context): Code {
  return code.kind === 'date'
    ? { text: `${definitions.use(daysOf)}(${code.text})`, kind: 'number', isTight: true }
    : code;
}

/** The first function of a model that has no spelling in a language. */
export function unspelledFunction({ roles }: Design, language: Language): string | undefined {
  const calls = allOf(roles).flatMap(({ atom }) => [...walk(atom.expression)].filter((node) => node.kind === 'call'));
  return calls.find((call) => !transformOf(call).spelling[language])?.written;
}
