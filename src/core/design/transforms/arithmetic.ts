import { fail } from '../../formula/fault';
import { numberOf, operations } from '../../formula/literal';
import type { Expression } from '../../formula/syntax';
import { range } from '../../linalg/vector';
import { wholeOption } from './options';
import { numbersOf, type Transform } from './transform';

export function pairwise(a: Float64Array, b: Float64Array, operation: (a: number, b: number) => number): Float64Array {
  const result = new Float64Array(a.length);
  for (let row = 0; row < a.length; row++) result[row] = operation(a[row], b[row]);
  return result;
}

/** A function of one number. R knows it by its name, and so does NumPy unless another is given. */
function elementary(name: string, summary: string, compute: (value: number) => number, numpy = name): Transform {
  return {
    name,
    aliases: [numpy],
    summary,
    parameters: ['x'],
    apply: (call) => numbersOf(each(call.numbers(0), compute)),
    spelling: { r: ([x]) => `${name}(${x})`, python: ([x]) => `np.${numpy}(${x})` },
  };
}

function each(values: Float64Array, compute: (value: number) => number): Float64Array {
  return pairwise(values, values, compute);
}

/** A logarithm's base, or undefined for the natural one. */
function baseOf(option: Expression | undefined): number | undefined {
  const base = option && numberOf(option);
  if (!option || base === undefined || (base > 0 && base !== 1 && base < Infinity)) return base;
  return fail('formula-syntax', 'The base must be above 0, and not 1.', option);
}

const log: Transform = {
  name: 'log',
  summary: 'natural logarithm',
  parameters: ['x'],
  options: ['base'],
  menu: { title: 'log', type: 'number' },
  apply(call) {
    const unit = Math.log(baseOf(call.option('base')) ?? Math.E);
    return numbersOf(each(call.numbers(0), (value) => Math.log(value) / unit));
  },
  spelling: { r: ([x]) => `log(${x})`, python: ([x]) => `np.log(${x})` },
};

/** As in R: the nearer of the two candidates, and the even one at a tie. */
const round: Transform<{ digits: number }> = {
  name: 'round',
  summary: 'the nearest whole number, or round(x, digits)',
  parameters: ['x'],
  options: ['digits|decimals'],
  learn: (call) => ({ digits: wholeOption(call, 'digits', -15, 15) ?? 0 }),
  apply(call, { digits }) {
    const scale = 10 ** digits;
    const nearest = (value: number): number => {
      const whole = Math.floor(Math.abs(value) * scale);
      const [low, high] = [whole / scale, Math.ceil(Math.abs(value) * scale) / scale];
      const lead = high - Math.abs(value) - (Math.abs(value) - low);
      return Math.sign(value) * (lead > 0 || (lead === 0 && whole % 2 === 0) ? low : high) + 0;
    };
    return numbersOf(each(call.numbers(0), nearest));
  },
  spelling: { r: ([x], { digits }) => `round(${x}, ${digits})` },
};

const power: Transform = {
  name: 'power',
  summary: 'x to the power y',
  parameters: ['x', 'y'],
  apply: (call) => numbersOf(pairwise(call.numbers(0), call.numbers(1), operations['**'] ?? Math.pow)),
  spelling: { r: ([x, y]) => `(${x})^(${y})`, python: ([x, y]) => `np.power(${x}, ${y})` },
};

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

export const arithmetic: Transform[] = [
  log,
  elementary('log10', 'logarithm to base 10', Math.log10),
  elementary('log2', 'logarithm to base 2', Math.log2),
  elementary('log1p', 'log(1 + x), for values that can be 0', Math.log1p),
  elementary('exp', 'e to the power x', Math.exp),
  elementary('sqrt', 'square root', Math.sqrt),
  elementary('abs', 'absolute value', Math.abs),
  elementary('sign', '-1, 0 or 1', Math.sign),
  elementary('floor', 'rounded down', Math.floor),
  elementary('ceiling', 'rounded up', Math.ceil, 'ceil'),
  round,
  elementary('sin', 'sine, as in sin(2 * pi * day / 365)', Math.sin),
  elementary('cos', 'cosine', Math.cos),
  elementary('asin', 'arcsine, as in asin(sqrt(share))', Math.asin, 'arcsin'),
  power,
  extreme('pmin', 'minimum', 'the smaller, row by row', Math.min),
  extreme('pmax', 'maximum', 'the larger, row by row', Math.max),
];
