import type { Operator } from '../../formula/syntax';
import { range } from '../../linalg/vector';
import { numbersOf, type Transform } from './transform';

export const operators: Partial<Record<Operator, (a: number, b: number) => number>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  // NaN ** 0 is 1, which would fill a gap.
  '**': (a, b) => (Number.isNaN(a) ? NaN : a ** b),
};

export function pairwise(a: Float64Array, b: Float64Array, operation: (a: number, b: number) => number): Float64Array {
  const result = new Float64Array(a.length);
  for (let row = 0; row < a.length; row++) result[row] = operation(a[row], b[row]);
  return result;
}

/** A function of one number that R and NumPy know by the same name. */
function elementary(name: string, summary: string, compute: (value: number) => number): Transform {
  return {
    name,
    summary,
    parameters: ['x'],
    apply(call) {
      const values = call.numbers(0);
      return numbersOf(pairwise(values, values, compute));
    },
    spelling: { r: ([x]) => `${name}(${x})`, python: ([x]) => `np.${name}(${x})` },
  };
}

function extreme(name: string, numpy: string, summary: string, pick: (a: number, b: number) => number): Transform {
  return {
    name,
    aliases: [numpy],
    summary,
    parameters: ['x', 'y', '...'],
    apply: (call) =>
      numbersOf(
        range(call.inputCount)
          .map((input) => call.numbers(input))
          .reduce((a, b) => pairwise(a, b, pick)),
      ),
    spelling: {
      r: (inputs) => `${name}(${inputs.join(', ')})`,
      python: (inputs) => inputs.reduce((left, right) => `np.${numpy}(${left}, ${right})`),
    },
  };
}

export const arithmetic = [
  elementary('log', 'natural logarithm', Math.log),
  elementary('log10', 'logarithm to base 10', Math.log10),
  elementary('log2', 'logarithm to base 2', Math.log2),
  elementary('log1p', 'log(1 + x), for values that can be 0', Math.log1p),
  elementary('exp', 'e to the power x', Math.exp),
  elementary('sqrt', 'square root', Math.sqrt),
  elementary('abs', 'absolute value', Math.abs),
  extreme('pmin', 'minimum', 'the smaller, row by row', Math.min),
  extreme('pmax', 'maximum', 'the larger, row by row', Math.max),
];
