import type { Expression, FunctionName } from '../formula/syntax';
import { pythonString, rString } from './literal';

interface Dialect {
  column(name: string): string;
  power: string;
  call(name: FunctionName, inputs: string[]): string;
}

export function pythonColumn(name: string): string {
  return `data[${pythonString(name)}]`;
}

export function rColumn(name: string): string {
  return `data[[${rString(name)}]]`;
}

export function pythonArithmetic(expression: Expression): string {
  return translate(expression, {
    column: pythonColumn,
    power: '**',
    call(name, inputs) {
      if (inputs.length === 1) return `np.${name}(${inputs[0]})`;
      return inputs.reduce((left, right) => `np.${name === 'pmin' ? 'minimum' : 'maximum'}(${left}, ${right})`);
    },
  });
}

export function rArithmetic(expression: Expression): string {
  return translate(expression, {
    column: rColumn,
    power: '^',
    call: (name, inputs) => `${name}(${inputs.join(', ')})`,
  });
}

/** Both languages give the operators the precedence that formulas do. */
function translate(expression: Expression, dialect: Dialect, isOutermost = true): string {
  const each = (inner: Expression): string => translate(inner, dialect, false);
  switch (expression.kind) {
    case 'number':
      return String(Number(expression.text));
    case 'column':
      return dialect.column(expression.name);
    case 'group':
      return `(${each(expression.inner)})`;
    case 'sign':
      return expression.operator + each(expression.inner);
    case 'chain':
      return expression.rest.reduce(
        (left, { operator, operand }) => `${left} ${operator === '**' ? dialect.power : operator} ${each(operand)}`,
        each(expression.first),
      );
    case 'call': {
      const inputs = expression.inputs.map((input) => translate(input, dialect));
      if (!['C', 'I', 'offset'].includes(expression.name)) return dialect.call(expression.name, inputs);
      return isOutermost ? inputs[0] : `(${inputs[0]})`;
    }
    case 'dot':
      throw new Error('A dot is expanded before export.');
  }
}
