import type { Design } from '../design/design';
import { allOf } from '../design/model-frame';
import { transformOf } from '../design/transforms/transforms';
import type { Variable } from '../design/variable';
import { keyOf } from '../formula/atom';
import { walk, type Expression } from '../formula/syntax';
import { pythonString, rString } from './literal';

const languages = {
  python: { column: pythonColumn, power: '**' },
  r: { column: rColumn, power: '^' },
};

export type Language = keyof typeof languages;

export function pythonColumn(name: string): string {
  return `data[${pythonString(name)}]`;
}

export function rColumn(name: string): string {
  return `data[[${rString(name)}]]`;
}

/** The code that computes a variable. Both languages give the operators the precedence that formulas do. */
export function spellVariable({ atom, lessons }: Pick<Variable, 'atom' | 'lessons'>, language: Language): string {
  const { column, power } = languages[language];
  const spell = (expression: Expression): string => {
    switch (expression.kind) {
      case 'number':
        return String(Number(expression.text));
      case 'column':
        return column(expression.name);
      case 'group':
        return `(${spell(expression.inner)})`;
      case 'sign':
        return expression.operator + spell(expression.inner);
      case 'chain':
        return expression.rest.reduce(
          (left, { operator, operand }) => `${left} ${operator === '**' ? power : operator} ${spell(operand)}`,
          spell(expression.first),
        );
      case 'call':
        return (
          transformOf(expression).spelling[language]?.(expression.inputs.map(spell), lessons.get(keyOf(expression))) ??
          ''
        );
      default:
        throw new Error('A dot is expanded before export.');
    }
  };
  return spell(atom.expression);
}

/** The first function of a model that has no spelling in a language. */
export function unspelledFunction({ roles }: Design, language: Language): string | undefined {
  const calls = allOf(roles).flatMap(({ atom }) => [...walk(atom.expression)].filter((node) => node.kind === 'call'));
  return calls.find((call) => !transformOf(call).spelling[language])?.written;
}
