import { refuse, type Refusal } from '../base/notice';
import type { Expression, FunctionName, Operator } from '../formula/syntax';
import type { Atom } from '../formula/terms';
import { allocateCodes, type Codes } from '../linalg/codes';
import { extentOf } from '../linalg/vector';
import { columnPatch, type Model } from '../model/model';
import { isNumeric, type Column } from '../table/column';
import { formatDate } from '../table/grammar/dates';
import type { Table } from '../table/table';

/** An atom after it has met the data. */
export type Variable = NumberVariable | Factor;

export interface NumberVariable {
  kind: 'number';
  atom: Atom;
  /** Not finite where the row cannot be used. */
  values: Float64Array;
  hasGaps: boolean;
  /** The values are days since 1970-01-01. */
  isDate?: boolean;
}

export interface Factor {
  kind: 'factor';
  atom: Atom;
  /** `levels.length` where missing. */
  codes: Codes;
  levels: string[];
  counts: number[];
  hasGaps: boolean;
}

export const missingLevel = '(missing)';

export function isFactor(variable: Variable): variable is Factor {
  return variable.kind === 'factor';
}

export function isPresent(variable: Variable, row: number): boolean {
  return isFactor(variable) ? variable.codes[row] < variable.levels.length : Number.isFinite(variable.values[row]);
}

/** 1 for each row in which some of the variables is absent. */
export function markGaps(variables: Variable[], rowCount: number): Uint8Array {
  const marks = new Uint8Array(rowCount);
  for (const variable of variables) {
    if (isFactor(variable)) markCode(marks, variable.codes, variable.levels.length);
    else markNotFinite(marks, variable.values);
  }
  return marks;
}

function markCode(marks: Uint8Array, codes: Codes, code: number): void {
  for (let row = 0; row < marks.length; row++) if (codes[row] === code) marks[row] = 1;
}

function markNotFinite(marks: Uint8Array, values: Float64Array): void {
  for (let row = 0; row < marks.length; row++) if (!Number.isFinite(values[row])) marks[row] = 1;
}

/** The file's columns that these variables are made from, each once. */
export function sourcesOf(variables: Variable[]): string[] {
  return [...new Set(variables.flatMap(({ atom }) => atom.sources))];
}

export function columnNamed(table: Table, name: string): Column {
  return table.columns[table.layout.names.indexOf(name)];
}

/** Evaluates an atom on every row of the table. */
export function evaluate(atom: Atom, table: Table, model: Model): Variable | Refusal {
  const { expression } = atom;
  const isCategorical = expression.kind === 'call' && expression.name === 'C';
  const inner = isCategorical ? expression.inputs[0] : expression;
  const column = inner.kind === 'column' ? columnNamed(table, inner.name) : undefined;
  if (column && !isNumeric(column)) {
    return {
      kind: 'factor',
      atom,
      codes: column.codes,
      levels: column.levels,
      counts: column.counts,
      hasGaps: column.missing > 0,
    };
  }
  const category = atom.sources.find((name) => !isNumeric(columnNamed(table, name)));
  if (category !== undefined) {
    const fixes = [{ title: `Read ${category} as numbers`, patch: columnPatch(model, category, { type: 'number' }) }];
    const message = `${atom.label} needs numbers, but ${category} is a category. Use it as it is, or set its type to number.`;
    return refuse('not-numeric', message, {
      span: expression.end ? { start: expression.start, end: expression.end } : undefined,
      fixes,
    });
  }
  const values = compute(inner, table);
  if (isCategorical) return toFactor(atom, values, column?.type === 'date' ? formatDate : String);
  return {
    kind: 'number',
    atom,
    values,
    hasGaps: extentOf(values).finiteCount < values.length,
    isDate: column?.type === 'date',
  };
}

/** Makes a factor's gaps a level of their own, sorted last. */
export function withMissingLevel(factor: Factor): Factor {
  const missing = factor.codes.length - factor.counts.reduce((sum, count) => sum + count, 0);
  const name = factor.levels.includes(missingLevel) ? `(${missingLevel})` : missingLevel;
  return { ...factor, levels: [...factor.levels, name], counts: [...factor.counts, missing], hasGaps: false };
}

const operations: Partial<Record<Operator | FunctionName, (a: number, b: number) => number>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  // NaN ** 0 is 1, which would fill a gap.
  '**': (a, b) => (Number.isNaN(a) ? NaN : a ** b),
  pmin: Math.min,
  pmax: Math.max,
  log: Math.log,
  log10: Math.log10,
  log2: Math.log2,
  log1p: Math.log1p,
  exp: Math.exp,
  sqrt: Math.sqrt,
  abs: Math.abs,
};

function compute(expression: Expression, table: Table): Float64Array {
  const apply = (name: Operator | FunctionName, a: Float64Array, b = a): Float64Array => {
    const operation = operations[name];
    if (!operation) return a;
    const result = new Float64Array(a.length);
    for (let row = 0; row < a.length; row++) result[row] = operation(a[row], b[row]);
    return result;
  };
  switch (expression.kind) {
    case 'column':
      return (columnNamed(table, expression.name) as Extract<Column, { values: unknown }>).values;
    case 'number':
      return new Float64Array(table.rowCount).fill(Number(expression.text));
    case 'group':
      return compute(expression.inner, table);
    case 'sign':
      return apply(expression.operator, new Float64Array(table.rowCount), compute(expression.inner, table));
    case 'chain':
      return expression.rest.reduce(
        (left, { operator, operand }) => apply(operator, left, compute(operand, table)),
        compute(expression.first, table),
      );
    case 'call': {
      const [first, ...others] = expression.inputs;
      if (others.length === 0) return apply(expression.name, compute(first, table));
      return others.reduce((left, input) => apply(expression.name, left, compute(input, table)), compute(first, table));
    }
    case 'dot':
      throw new Error('A dot is expanded before evaluation.');
  }
}

function toFactor(atom: Atom, values: Float64Array, spell: (value: number) => string): Factor {
  const distinct = Float64Array.from(new Set(values)).filter(Number.isFinite).sort();
  const indexOf = new Map(Array.from(distinct, (value, index) => [value, index]));
  const codes = allocateCodes(values.length, distinct.length + 1);
  const counts = new Array<number>(distinct.length + 1).fill(0);
  for (let row = 0; row < values.length; row++) counts[(codes[row] = indexOf.get(values[row]) ?? distinct.length)]++;
  const hasGaps = counts.pop() !== 0;
  return { kind: 'factor', atom, codes, levels: Array.from(distinct, (value) => spell(value)), counts, hasGaps };
}
