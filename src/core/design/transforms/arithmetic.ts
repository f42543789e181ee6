import { sqlExp } from '../../family/links';
import { fail } from '../../formula/fault';
import { numberOf, operations } from '../../formula/literal';
import type { Expression, Operator } from '../../formula/syntax';
import { range } from '../../linalg/vector';
import { wholeOption } from './options';
import type { CallWriter, Helper } from './spelling';
import { sqlCases, sqlFloat, sqlLogarithm, sqlPower, type SqlWriter } from './sql-spelling';
import type { Transform } from './transform';
import { numbersOf } from './value';

export function pairwise(a: Float64Array, b: Float64Array, operation: (a: number, b: number) => number): Float64Array {
  const result = new Float64Array(a.length);
  for (let row = 0; row < a.length; row++) result[row] = operation(a[row], b[row]);
  return result;
}

/** The derivatives of the operators of arithmetic, by the left side and by the right. The others only jump. */
export const operatorSlopes: Partial<Record<Operator, ((a: number, b: number) => number)[]>> = {
  '+': [() => 1, () => 1],
  '-': [() => 1, () => -1],
  '*': [(_, b) => b, (a) => a],
  '/': [(_, b) => 1 / b, (a, b) => -a / (b * b)],
  '**': [(a, b) => b && b * a ** (b - 1), (a, b) => a && a ** b * Math.log(a)],
  '%%': [() => 1, (a, b) => -Math.floor(a / b)],
};

/** A function of one number. R knows it by its name, and so does NumPy unless another is given. */
function elementary(name: string, summary: string, compute: (value: number) => number, numpy = name): Transform {
  return {
    name,
    aliases: [numpy],
    summary,
    parameters: ['x'],
    apply: (call) => numbersOf(each(call.numbers(0), compute)),
    spelling: {
      r: (call) => `${name}(${call.number(0)})`,
      python: (call) => `np.${numpy}(${call.number(0)})`,
      sql: (call) => guardedInSql[name]?.(call, call.number(0)) ?? `${name.toUpperCase()}(${call.number(0)})`,
    },
  };
}

/** The functions that SQL lacks, or that stop a query outside their domain. */
const guardedInSql: Partial<Record<string, (call: SqlWriter, x: string) => string>> = {
  log10: (call, x) => sqlLogarithm(call, x, 10),
  log2: (call, x) => sqlLogarithm(call, x, 2),
  log1p: (call, x) => sqlLogarithm(call, `(1 + ${x})`),
  exp: ({ infinity }, x) => (infinity ? `EXP(${x})` : sqlExp(x)),
  sqrt: (_, x) => sqlCases([`${x} >= 0`, `SQRT(${x})`]),
  asin: (_, x) => sqlCases([`ABS(${x}) <= 1`, `ASIN(${x})`]),
};

/** For a function that takes whole numbers to whole numbers. */
function integral(transform: Transform, isStep = true): Transform {
  return { ...transform, spelling: { ...transform.spelling, keepsIntegers: true, isStep } };
}

function withSlope(transform: Transform, slope: (value: number) => number): Transform {
  return { ...transform, slope: (call) => each(call.numbers(0), slope) };
}

function logarithmic(transform: Transform, base: number, shift = 0): Transform {
  return { ...withSlope(transform, (x) => 1 / ((x + shift) * Math.log(base))), logarithm: () => ({ base, shift }) };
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
    const base = baseOf(call.option('base')) ?? Math.E;
    // As in R, these two are exact at the powers of their base.
    const exact = base === 10 ? Math.log10 : base === 2 ? Math.log2 : undefined;
    const unit = Math.log(base);
    return numbersOf(each(call.numbers(0), exact ?? ((value) => Math.log(value) / unit)));
  },
  slope(call) {
    const unit = Math.log(baseOf(call.option('base')) ?? Math.E);
    return each(call.numbers(0), (x) => 1 / (x * unit));
  },
  logarithm: (option) => ({ base: baseOf(option('base')) ?? Math.E, shift: 0 }),
  spelling: {
    r(call) {
      const base = baseOf(call.option('base'));
      return `log(${call.number(0)}${base ? `, ${base}` : ''})`;
    },
    python(call) {
      const x = call.number(0);
      const base = baseOf(call.option('base'));
      if (base === undefined || base === 10 || base === 2) return `np.log${base ?? ''}(${x})`;
      return `(np.log(${x}) / np.log(${base}))`;
    },
    sql: (call) => sqlLogarithm(call, call.number(0), baseOf(call.option('base'))),
  },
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
      const low = whole / scale;
      const high = Math.ceil(Math.abs(value) * scale) / scale;
      const lead = high - Math.abs(value) - (Math.abs(value) - low);
      return Math.sign(value) * (lead > 0 || (lead === 0 && whole % 2 === 0) ? low : high) + 0;
    };
    return numbersOf(each(call.numbers(0), nearest));
  },
  spelling: {
    r: (call, { digits }) => `round(${call.number(0)}${digits ? `, ${digits}` : ''})`,
    python: (call, { digits }) =>
      digits ? `${call.define(roundTo)}(${call.number(0)}, ${digits})` : `np.round(${call.number(0)})`,
    // SQL's ROUND takes a tie away from zero.
    sql(call, { digits }) {
      const size = `ABS(${call.number(0)})`;
      const unit = sqlFloat(10 ** digits);
      const whole = `FLOOR(${size} * ${unit})`;
      const low = `${whole} / ${unit}`;
      const high = `CEILING(${size} * ${unit}) / ${unit}`;
      const tie = `CASE WHEN ${whole} = 2 * FLOOR(${whole} / 2e0) THEN ${low} ELSE ${high} END`;
      const nearer = `CASE SIGN(${high} - ${size} - (${size} - ${low})) WHEN 1 THEN ${low} WHEN 0 THEN ${tie} ELSE ${high} END`;
      return `(SIGN(${call.number(0)}) * ${nearer} + 0e0)`;
    },
    isStep: true,
    keepsIntegers: true,
  },
};

const roundTo: Helper = {
  name: 'round_to',
  python: (name) => `def ${name}(values, digits):
    """The nearer candidate, as in R. np.round() scales first, and so takes 0.15 for a tie."""
    size, unit = np.abs(values), 10.0**digits
    whole = np.floor(size * unit)
    low, high = whole / unit, np.ceil(size * unit) / unit
    lead = high - size - (size - low)
    return np.sign(values) * np.where((lead > 0) | ((lead == 0) & (whole % 2 == 0)), low, high)`,
};

const power: Transform = {
  name: 'power',
  summary: 'x to the power y',
  parameters: ['x', 'y'],
  apply: (call) => numbersOf(pairwise(call.numbers(0), call.numbers(1), operations['**'] ?? Math.pow)),
  slope: (call, input) => pairwise(call.numbers(0), call.numbers(1), operatorSlopes['**']?.[input] ?? Math.pow),
  spelling: {
    r: (call) => `(${call.operand(0)}^${call.operand(1)})`,
    python: (call) => `np.float_power(${call.number(0)}, ${call.number(1)})`,
    sql: (call) => sqlPower(call.number(0), call.number(1), call.infinity),
  },
};

function extreme(name: string, numpy: string, summary: string, pick: (a: number, b: number) => number): Transform {
  const inputsOf = (call: CallWriter): string[] => range(call.inputCount).map((input) => call.number(input));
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
      r: (call) => `${name}(${inputsOf(call).join(', ')})`,
      python: (call) => inputsOf(call).reduce((left, right) => `np.${numpy}(${left}, ${right})`),
      // LEAST and GREATEST skip a gap in some databases, and others lack them.
      sql(call) {
        const inputs = range(call.inputCount).map((input) => call.number(input));
        const beats = (own: string): string =>
          inputs
            .filter((other) => other !== own)
            .map((other) => `${own} ${pick(0, 1) ? '>=' : '<='} ${other}`)
            .join(' AND ');
        return sqlCases(...inputs.map((own): [string, string] => [beats(own) || '1 = 1', own]));
      },
      keepsIntegers: true,
    },
  };
}

export const arithmetic: Transform[] = [
  log,
  logarithmic(elementary('log10', 'logarithm to base 10', Math.log10), 10),
  logarithmic(elementary('log2', 'logarithm to base 2', Math.log2), 2),
  logarithmic(elementary('log1p', 'log(1 + x), for values that can be 0', Math.log1p), Math.E, 1),
  withSlope(elementary('exp', 'e to the power x', Math.exp), Math.exp),
  withSlope(elementary('sqrt', 'square root', Math.sqrt), (x) => 0.5 / Math.sqrt(x)),
  integral(elementary('abs', 'absolute value', Math.abs), false),
  integral(elementary('sign', '-1, 0 or 1', Math.sign)),
  integral(elementary('floor', 'rounded down', Math.floor)),
  integral(elementary('ceiling', 'rounded up', Math.ceil, 'ceil')),
  round,
  withSlope(elementary('sin', 'sine, as in sin(2 * pi * day / 365)', Math.sin), Math.cos),
  withSlope(elementary('cos', 'cosine', Math.cos), (x) => -Math.sin(x)),
  withSlope(
    elementary('asin', 'arcsine, as in asin(sqrt(share))', Math.asin, 'arcsin'),
    (x) => 1 / Math.sqrt(1 - x * x),
  ),
  power,
  extreme('pmin', 'minimum', 'the smaller, row by row', Math.min),
  extreme('pmax', 'maximum', 'the larger, row by row', Math.max),
];
