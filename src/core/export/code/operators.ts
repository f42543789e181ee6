import { dateOf } from '../../design/transforms/options';
import type { Code, Helper, Language, Literal } from '../../design/transforms/spelling';
import { isFactor } from '../../design/variable';
import { literalsOf } from '../../formula/literal';
import type { Comparator, Expression, Operator } from '../../formula/syntax';
import { literalIn, pythonList, rVector } from '../literal';
import {
  asCategory,
  asNumber,
  asText,
  bracketed,
  type CodeOperand,
  type Context,
  type Operand,
  precedences,
} from './operand';

/** With room for new rows that are far larger. */
const largestInteger = { r: 2 ** 31 / 100, python: 2 ** 63 / 1e6 };

const precedenceOf: Partial<Record<Operator, number>> = {
  '+': precedences.sum,
  '-': precedences.sum,
  '*': precedences.product,
  '/': precedences.product,
  '%%': precedences.special,
  '%/%': precedences.special,
  '**': precedences.power,
};

const ownOperators: Record<Language, Partial<Record<Operator, string>>> = {
  r: { '**': '^' },
  python: { '%%': '%', '%/%': '//' },
};

export function spellArithmetic(left: Code, operator: Operator, right: Code, language: Language): Code {
  const own = precedenceOf[operator] ?? precedences.sum;
  const precedence = language === 'python' && own === precedences.special ? precedences.product : own;
  const bound = boundOf(left, operator, right, language);
  const overflows = bound !== undefined && bound > largestInteger[language];
  const widened = language === 'r' ? `as.numeric(${left.text})` : `(1.0 * ${bracketed(left)})`;
  const first = overflows ? widened : bracketed(left, operator === '**' ? Infinity : precedence);
  return {
    text: `${first} ${ownOperators[language][operator] ?? operator} ${bracketed(right, precedence + 1)}`,
    kind: 'number',
    precedence,
    bound: overflows ? undefined : bound,
    isScalar: left.isScalar && right.isScalar,
  };
}

/** How large a result can be, if the language may hold it as an integer. */
function boundOf(left: Code, operator: Operator, right: Code, language: Language): number | undefined {
  if (left.bound === undefined || right.bound === undefined || operator === '/') return undefined;
  if (operator !== '**') return left.bound * right.bound + left.bound + right.bound;
  // NumPy refuses a negative power of an integer.
  return language === 'r' ? undefined : /^\d+$/.test(right.text) ? left.bound ** right.bound : Infinity;
}

export function spellConstant(value: number, language: Language): Code {
  const text = value === Math.PI ? { r: 'base::pi', python: 'np.pi' }[language] : literalIn(language, value);
  const bound = language === 'python' && Number.isInteger(value) ? value : undefined;
  return { text, kind: 'number', isScalar: true, bound };
}

// Conditions have R's three values. In Python they are 1, 0 and NaN, since its own comparisons take a gap for false.

export function asCondition(operand: CodeOperand, context: Context): Code {
  const isR = context.language === 'r';
  if (operand.kind === 'logical') return isR ? operand : asNumber(operand, context);
  if (operand.isCondition) return operand;
  return spellComparison([asNumber(operand, context), spellConstant(0, context.language)], '!=', context);
}

/** The two sides in one type: numbers if either is a number, and otherwise levels. */
export function comparable(left: CodeOperand, right: CodeOperand, context: Context): [Code, Code] {
  if (!isFactor(left.value()) || !isFactor(right.value())) return [asNumber(left, context), asNumber(right, context)];
  const withLevel = (category: CodeOperand, level: string): [Code, Code] => {
    const code = asCategory(category, [level], context);
    return [code, { text: literalIn(context.language, code.levels[0]), kind: code.kind, isScalar: true }];
  };
  if (right.expression.kind === 'text') return withLevel(left, right.expression.text);
  if (left.expression.kind === 'text') return withLevel(right, left.expression.text);
  return [asText(left, context), asText(right, context)];
}

export function spellComparison([a, b]: Code[], operator: Comparator, { definitions, language }: Context): Code {
  if (language === 'python')
    return condition(`${definitions.use(compared)}(${a.text}, "${operator}", ${b.text})`, [a, b]);
  const [left, right] = [a, b].map((side) => bracketed(side, precedences.sum));
  return condition(`${left} ${operator} ${right}`, [a, b], precedences.comparison);
}

export function spellMembership(member: CodeOperand, list: Expression, context: Context): Code {
  const { definitions, language } = context;
  const { items: written, areLevels } = listedItems(member, list);
  const category = areLevels ? asCategory(member, written.map(String), context) : undefined;
  const code = category ?? asNumber(member, context);
  const items = category?.levels ?? written;
  if (language === 'python') return condition(`${definitions.use(isIn)}(${code.text}, ${pythonList(items)})`, [code]);
  return condition(`${bracketed(code)} %in% ${rVector(items)}`, [code], precedences.special);
}

/** The items of a list in the type of its member: levels, or numbers with dates as days. */
export function listedItems(member: Operand<unknown>, list: Expression): { items: Literal[]; areLevels: boolean } {
  const items = literalsOf(list);
  if (isFactor(member.value()) && items.some((item) => typeof item === 'string')) return { items, areLevels: true };
  return { items: items.map((item) => (typeof item === 'string' ? dateOf(item, list) : item)), areLevels: false };
}

export function spellLogic(left: CodeOperand, operator: '&' | '|', right: CodeOperand, context: Context): Code {
  const { definitions, language } = context;
  const sides = [left, right].map((side) => asCondition(side, context));
  if (language === 'python')
    return condition(`${definitions.use(operator === '&' ? both : either)}(${sides[0].text}, ${sides[1].text})`, sides);
  const precedence = operator === '&' ? precedences.and : precedences.or;
  return condition(sides.map((side) => bracketed(side, precedence)).join(` ${operator} `), sides, precedence);
}

export function spellNegation(inner: CodeOperand, context: Context): Code {
  const code = asCondition(inner, context);
  return context.language === 'r'
    ? condition(`!${bracketed(code)}`, [code], precedences.not)
    : condition(`(1 - ${bracketed(code)})`, [code]);
}

/** In R each of these is an operator, with a precedence, and in Python none is. */
function condition(text: string, inputs: Code[], precedence?: number): Code {
  const isScalar = inputs.every((input) => input.isScalar);
  return { text, kind: precedence ? 'logical' : 'number', precedence, isScalar, isCondition: true };
}

const compared: Helper = {
  name: 'compare',
  python: (name) => `def ${name}(left, operator, right):
    """1 where it holds, 0 where it does not, and NaN where a side is missing."""
    tests = {"==": np.equal, "!=": np.not_equal, "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
    left, right = np.asarray(left), np.asarray(right)
    return np.where(pd.isna(left) | pd.isna(right), np.nan, tests[operator](left, right))`,
};

const isIn: Helper = {
  name: 'is_in',
  python: (name) => `def ${name}(values, listed):
    return pd.Series(np.atleast_1d(values)).isin(listed).to_numpy(float)`,
};

const both: Helper = {
  name: 'both',
  python: (name) => `def ${name}(left, right):
    """False and unknown is false."""
    return np.where((left == 0) | (right == 0), 0.0, left * right)`,
};

const either: Helper = {
  name: 'either',
  python: (name) => `def ${name}(left, right):
    """True or unknown is true."""
    return np.where((left == 1) | (right == 1), 1.0, left + right)`,
};
