import type { Code, Language } from '../../design/transforms/spelling';
import type { Operator } from '../../formula/syntax';
import { literalIn } from '../literal';
import { bracketed, precedences } from './operand';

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
