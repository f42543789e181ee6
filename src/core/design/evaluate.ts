import { memoize } from '../base/memoize';
import { type Fix, isRefusal, type Refusal, refuse } from '../base/refusal';
import { type Atom, keyOf, toAtom } from '../formula/atom';
import { catchFault, fail, failSyntax, failWith } from '../formula/fault';
import { numberOf, operations } from '../formula/literal';
import { type CallExpression, type Expression, isComparator, type Operator, ungrouped } from '../formula/syntax';
import { countCodes, gather, indicesWhere } from '../linalg/codes';
import { extentOf, sum } from '../linalg/vector';
import type { Model } from '../model/model';
import { type Column, isNumeric } from '../table/column';
import { columnNamed, type Table } from '../table/table';
import { typeFix } from './column-fixes';
import { compare, countedLevels, isMember, logic, type Operand } from './conditions';
import { pairwise } from './transforms/arithmetic';
import { asLevels } from './transforms/categories';
import { dateOf } from './transforms/options';
import type { Sample } from './transforms/sample';
import type { Call } from './transforms/transform';
import { transformOf } from './transforms/transforms';
import { conditionOf, levelsOf, numbersOf, type Value } from './transforms/value';
import { type Lessons, type Variable, withParts } from './variable';

export interface Evaluation {
  table: Table;
  /** For the fixes of a refusal. */
  stored: Model;
  /** What training learned. Anything else is learned from `rows` or, without them, from all. */
  lessons?: Lessons;
  rows?: Uint32Array;
  /** How many rows each row of the table stands for, in what is learned. */
  frequencies?: Float64Array;
}

/** Evaluates an atom on every row of the table. */
export function evaluate(atom: Atom, evaluation: Evaluation): Variable | Refusal {
  const evaluator = new Evaluator(evaluation);
  const value = catchFault(() => evaluator.value(atom.expression));
  if (isRefusal(value)) return value;
  const { lessons } = evaluator;
  if (value.kind === 'factor') return { ...value, atom, lessons, hasGaps: sum(value.counts) < value.codes.length };
  const extent = value.extent ?? extentOf(value.values);
  const hasGaps = extent.finiteCount < value.values.length;
  const variable = { ...value, atom, lessons, extent, hasGaps, parts: undefined };
  return value.parts ? withParts(variable, value.parts) : variable;
}

export class Evaluator {
  readonly lessons: Map<string, unknown>;

  constructor(private readonly evaluation: Evaluation) {
    this.lessons = new Map(evaluation.lessons);
  }

  value(expression: Expression): Value {
    const { table } = this.evaluation;
    switch (expression.kind) {
      case 'column':
        return valueOfColumn(columnNamed(table, expression.name));
      case 'number':
      case 'constant':
        return numbersOf(new Float64Array(table.rowCount).fill(numberOf(expression)));
      case 'text':
        return levelsOf([expression.text], table.rowCount, () => 0);
      case 'group':
        return this.value(expression.inner);
      case 'sign': {
        const inner = this.operand(expression.inner);
        if (expression.operator === '!') return conditionOf(this.condition(inner).map((holds) => 1 - holds));
        const values = this.numbers(inner, expression);
        return numbersOf(expression.operator === '-' ? values.map((value) => 0 - value) : values);
      }
      case 'chain':
        return expression.rest.reduce(
          (left, { operator, operand }) => ({ expression, value: this.operate(left, operator, operand, expression) }),
          this.operand(expression.first),
        ).value;
      case 'call':
        return this.call(expression);
      case 'list':
      case 'dot':
        return failSyntax('A list belongs after %in%, or in an option such as knots.', expression);
    }
  }

  private operand(expression: Expression): Operand {
    return { expression: ungrouped(expression), value: this.value(expression) };
  }

  private operate(left: Operand, operator: Operator, operand: Expression, whole: Expression): Value {
    const isTraining = !this.evaluation.lessons;
    if (operator === '%in%') return conditionOf(isMember(left, operand, isTraining));
    const right = this.operand(operand);
    if (isComparator(operator)) return conditionOf(compare(left, operator, right, isTraining));
    if (operator === '&' || operator === '|')
      return conditionOf(pairwise(this.condition(left), this.condition(right), logic[operator]));
    const operation = operations[operator] ?? failSyntax('A range belongs after %in%, or in an option.', whole);
    return numbersOf(pairwise(this.numbers(left, whole), this.numbers(right, whole), operation));
  }

  private call(expression: CallExpression): Value {
    const call = this.callOf(expression);
    const transform = transformOf(expression);
    const learned = transform.learn && memoize(this.lessons, keyOf(expression), () => transform.learn?.(call));
    return transform.apply(call, learned);
  }

  /** An expression as the numbers that arithmetic takes it for. */
  counted(expression: Expression): Float64Array {
    return this.numbers(this.operand(expression), expression);
  }

  callOf(expression: CallExpression): Call {
    const operands = new Map<number, Operand>();
    const operand = (input: number): Operand => memoize(operands, input, () => this.operand(expression.inputs[input]));
    const numbers = (input: number): Float64Array => this.numbers(operand(input), expression);
    const option = (name?: string): Expression | undefined =>
      expression.options.find((each) => each.name === name)?.value;
    return {
      inputCount: expression.inputs.length,
      hasOptions: expression.options.length > 0,
      label: (input) => toAtom(expression.inputs[input]).label,
      value: (input) => operand(input).value,
      numbers,
      condition: (input) => this.condition(operand(input)),
      dates: (input) => this.dates(operand(input)),
      earlier: (input, steps) => this.earlier(expression, operand(input), steps),
      usedLevels: (input) => {
        const { levels, codes } = asLevels(operand(input).value);
        const { rows } = this.evaluation;
        const counts = countCodes(rows ? gather(codes, rows) : codes, levels.length + 1);
        return levels.filter((_, level) => counts[level] > 0);
      },
      sample: (input) => this.sample(numbers(input), expression.inputs[input]),
      option,
      fail: (message, name) => fail('bad-function-input', message, option(name) ?? expression),
    };
  }

  /** The table so many steps earlier, in the columns that a call reads. */
  tableAt(call: CallExpression, steps: number): Table {
    const message = `${call.written}() needs to know what orders the rows. Name the column of times.`;
    const then =
      this.evaluation.table.earlier?.(steps, toAtom(call).sources) ??
      refuse('no-time', message, { settings: ['time'], span: { start: call.start, end: call.end } });
    return isRefusal(then) ? failWith(then) : then;
  }

  /** The table at each of the times that a call reads. */
  tablesRead(call: CallExpression): Table[] {
    const weights = transformOf(call)
      .overTime?.(this.callOf(call))
      .flatMap(({ weights }) => weights) ?? [[0, 1]];
    return weights.map(([steps]) => (steps === 0 ? this.evaluation.table : this.tableAt(call, steps)));
  }

  /** What the input learns, it has learned at its own time. */
  private earlier(call: CallExpression, { expression }: Operand, steps: number): Value {
    const table = this.tableAt(call, steps);
    const value = new Evaluator({ ...this.evaluation, table, lessons: this.lessons }).value(expression);
    if (value.kind === 'number' && value.parts)
      fail('not-numeric', `Put ${call.written}() inside ${toAtom(expression).label}.`, call);
    if (expression.kind === 'column') return value;
    return value.kind === 'number'
      ? { ...value, extent: undefined, values: value.values.map((each, row) => (table.isAbsent?.(row) ? NaN : each)) }
      : levelsOf(value.levels, table.rowCount, (row) => (table.isAbsent?.(row) ? -1 : value.codes[row]));
  }

  private sample(values: Float64Array, input: Expression): Sample {
    const { rows, frequencies } = this.evaluation;
    const isUsable = (row: number): boolean => Number.isFinite(values[row]);
    const used = rows?.filter(isUsable) ?? indicesWhere(values.length, isUsable);
    if (used.length === 0)
      fail('bad-function-input', `${toAtom(input).label} has no finite value in the rows used.`, input);
    return { values: gather(values, used), frequencies: frequencies && gather(frequencies, used) };
  }

  private numbers({ expression, value }: Operand, user: Expression): Float64Array {
    if (value.kind === 'number' && value.parts) {
      const message = `${toAtom(expression).label} is several columns, so nothing can be computed from it.`;
      fail('not-numeric', message, expression);
    }
    const values = value.kind === 'number' ? value.values : countedLevels(value);
    if (values) return values;
    const message = `${toAtom(user).label} needs numbers, but ${toAtom(expression).label} is a category. Use it as it is, or set its type to number.`;
    fail('not-numeric', message, user, this.typeFixes(expression, 'number'));
  }

  private condition({ expression, value }: Operand): Float64Array {
    const values = value.kind === 'number' ? value.values : countedLevels(value);
    if (values) return values.map((each) => Math.abs(Math.sign(each)));
    const { key } = toAtom(expression);
    const hint =
      expression.kind === 'text'
        ? "For several levels, write x %in% c('a', 'b')."
        : `Compare it with a level, as in ${key} == 'a'.`;
    fail('not-a-condition', `${key} is neither true nor false. ${hint}`, expression);
  }

  private dates({ expression, value }: Operand): Float64Array {
    if (value.kind === 'number' && value.isDate) return value.clock ?? value.values;
    if (expression.kind === 'text')
      return new Float64Array(this.evaluation.table.rowCount).fill(dateOf(expression.text, expression));
    const fixes = value.kind === 'factor' ? this.typeFixes(expression, 'date') : [];
    fail('not-a-date', `${toAtom(expression).label} is not read as dates.`, expression, fixes);
  }

  private typeFixes(expression: Expression, type: 'number' | 'date'): Fix[] {
    return expression.kind === 'column' ? [typeFix(this.evaluation.stored, expression.name, type)] : [];
  }
}

function valueOfColumn(column: Column): Value {
  if (isNumeric(column)) {
    const { values, extent, clock } = column;
    return { kind: 'number', values, extent, clock, isDate: column.type === 'date' };
  }
  const { codes, levels, counts, hasBlankLevel } = column;
  return { kind: 'factor', codes, levels, counts, hasBlankLevel, isTags: column.type === 'tags' };
}
