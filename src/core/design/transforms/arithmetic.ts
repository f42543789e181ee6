import { sqlExp } from '../../family/links';
import { fail } from '../../formula/fault';
import { numberOf, operations } from '../../formula/literal';
import type { Expression, Operator } from '../../formula/syntax';
import { range } from '../../linalg/vector';
import { wholeOption } from './options';
import { type Helper, type Spelling, sqlCases, sqlFloat, sqlLogarithm, sqlPower } from './spelling';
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

interface Particulars extends Pick<Spelling, 'isStep' | 'keepsIntegers'> {
  numpy?: string;
  slope?: (x: number) => number;
  /** For a function that SQL lacks, or that stops a query outside its domain. */
  sql?: (x: string, infinity?: string) => string;
}

/** A function of one number. R, NumPy and SQL know it by its name, unless its particulars say otherwise. */
function elementary(name: string, summary: string, compute: (x: number) => number, own: Particulars): Transform {
  const { numpy = name, slope, sql = (x) => `${name.toUpperCase()}(${x})`, ...traits } = own;
  return {
    name,
    aliases: [numpy],
    summary,
    parameters: ['x'],
    apply: (call) => numbersOf(each(call.numbers(0), compute)),
    slope: slope && ((call) => each(call.numbers(0), slope)),
    spelling: {
      ...traits,
      r: (call) => `${name}(${call.number(0)})`,
      python: (call) => `np.${numpy}(${call.number(0)})`,
      sql: (call) => sql(call.number(0), call.infinity),
    },
  };
}

const wholeStep: Particulars = { isStep: true, keepsIntegers: true };

function logarithm(name: string, summary: string, compute: (x: number) => number, base?: number, shift = 0): Transform {
  const unit = Math.log(base ?? Math.E);
  const transform = elementary(name, summary, compute, {
    slope: (x) => 1 / ((x + shift) * unit),
    sql: (x, infinity) => sqlLogarithm(shift ? `(${shift} + ${x})` : x, infinity, base),
  });
  return { ...transform, logarithm: () => ({ base: base ?? Math.E, shift }) };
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
    sql: (call) => sqlLogarithm(call.number(0), call.infinity, baseOf(call.option('base'))),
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
  return {
    name,
    aliases: [numpy],
    summary,
    parameters: ['x', 'y', '...'],
    apply(call) {
      const inputs = range(call.inputCount).map((input) => call.numbers(input));
      return numbersOf(inputs.reduce((a, b) => pairwise(a, b, pick)));
    },
    spelling: {
      r: (call) => `${name}(${call.inputs.map(call.number).join(', ')})`,
      python: (call) => call.inputs.map(call.number).reduce((left, right) => `np.${numpy}(${left}, ${right})`),
      // LEAST and GREATEST skip a gap in some databases, and others lack them.
      sql(call) {
        const inputs = call.inputs.map(call.number);
        const beats = (own: string): string[] =>
          inputs.filter((other) => other !== own).map((other) => `${own} ${pick(0, 1) ? '>=' : '<='} ${other}`);
        return sqlCases(...inputs.map((own) => [beats(own).join(' AND ') || '1 = 1', own]));
      },
      keepsIntegers: true,
    },
  };
}

export const arithmetic: Transform[] = [
  log,
  logarithm('log10', 'logarithm to base 10', Math.log10, 10),
  logarithm('log2', 'logarithm to base 2', Math.log2, 2),
  logarithm('log1p', 'log(1 + x), for values that can be 0', Math.log1p, undefined, 1),
  elementary('exp', 'e to the power x', Math.exp, {
    slope: Math.exp,
    sql: (x, infinity) => (infinity ? `EXP(${x})` : sqlExp(x)),
  }),
  elementary('sqrt', 'square root', Math.sqrt, {
    slope: (x) => 0.5 / Math.sqrt(x),
    sql: (x) => sqlCases([`${x} >= 0`, `SQRT(${x})`]),
  }),
  elementary('abs', 'absolute value', Math.abs, { keepsIntegers: true }),
  elementary('sign', '-1, 0 or 1', Math.sign, wholeStep),
  elementary('floor', 'rounded down', Math.floor, wholeStep),
  elementary('ceiling', 'rounded up', Math.ceil, { ...wholeStep, numpy: 'ceil' }),
  round,
  elementary('sin', 'sine, as in sin(2 * pi * day / 365)', Math.sin, { slope: Math.cos }),
  elementary('cos', 'cosine', Math.cos, { slope: (x) => -Math.sin(x) }),
  elementary('asin', 'arcsine, as in asin(sqrt(share))', Math.asin, {
    numpy: 'arcsin',
    slope: (x) => 1 / Math.sqrt(1 - x * x),
    sql: (x) => sqlCases([`ABS(${x}) <= 1`, `ASIN(${x})`]),
  }),
  power,
  extreme('pmin', 'minimum', 'the smaller, row by row', Math.min),
  extreme('pmax', 'maximum', 'the larger, row by row', Math.max),
];
