import { memoize } from '../base/memoize';
import { isRefusal, type Refusal } from '../base/refusal';
import { keyOf, toAtom, type Atom } from '../formula/atom';
import { catchFault, fail } from '../formula/fault';
import type { CallExpression, Expression, Operator } from '../formula/syntax';
import { gather } from '../linalg/codes';
import { extentOf, sum } from '../linalg/vector';
import type { Model } from '../model/model';
import { isNumeric, type Column } from '../table/column';
import { columnNamed, type Table } from '../table/table';
import { typeFix } from './common-fixes';
import { operators, pairwise } from './transforms/arithmetic';
import { numbersOf, type Call, type Value } from './transforms/transform';
import { transformOf } from './transforms/transforms';
import { withParts, type Variable } from './variable';

/** What each call in an atom learned, by the call's key. */
export type Lessons = ReadonlyMap<string, unknown>;

export interface Evaluation {
  table: Table;
  /** For the fixes of a refusal. */
  stored: Model;
  /** What training learned. Anything else is learned from `rows` or, without them, from all. */
  lessons?: Lessons;
  rows?: Uint32Array;
}

/** Evaluates an atom on every row of the table. */
export function evaluate(atom: Atom, evaluation: Evaluation): Variable | Refusal {
  const evaluator = new Evaluator(evaluation);
  const value = catchFault(() => evaluator.value(atom.expression));
  if (isRefusal(value)) return value;
  const { lessons } = evaluator;
  if (value.kind === 'factor') return { ...value, atom, lessons, hasGaps: sum(value.counts) < value.codes.length };
  const extent = value.extent ?? extentOf(value.values);
  const variable = {
    ...value,
    atom,
    lessons,
    extent,
    hasGaps: extent.finiteCount < value.values.length,
    parts: undefined,
  };
  return value.parts ? withParts(variable, value.parts) : variable;
}

class Evaluator {
  readonly lessons: Map<string, unknown>;

  constructor(private readonly evaluation: Evaluation) {
    this.lessons = new Map(evaluation.lessons);
  }

  value(expression: Expression): Value {
    const { table } = this.evaluation;
    const constant = (value: number): Float64Array => new Float64Array(table.rowCount).fill(value);
    const operate = (left: Float64Array, operator: Operator, operand: Expression): Float64Array =>
      pairwise(left, this.numbers(operand, expression), operators[operator] ?? (() => NaN));
    switch (expression.kind) {
      case 'column':
        return valueOfColumn(columnNamed(table, expression.name));
      case 'number':
        return numbersOf(constant(Number(expression.text)));
      case 'group':
        return this.value(expression.inner);
      case 'sign':
        return numbersOf(operate(constant(0), expression.operator, expression.inner));
      case 'chain':
        return numbersOf(
          expression.rest.reduce(
            (left, { operator, operand }) => operate(left, operator, operand),
            this.numbers(expression.first, expression),
          ),
        );
      case 'call':
        return this.call(expression);
      case 'dot':
        throw new Error('A dot is expanded before evaluation.');
    }
  }

  private call(expression: CallExpression): Value {
    const { rows } = this.evaluation;
    const values = new Map<number, Value>();
    const value = (input: number): Value => memoize(values, input, () => this.value(expression.inputs[input]));
    const numbers = (input: number): Float64Array => this.numbers(expression.inputs[input], expression, value(input));
    const call: Call = {
      inputCount: expression.inputs.length,
      value,
      numbers,
      sample: (input) => (rows ? gather(numbers(input), rows) : numbers(input)).filter(Number.isFinite),
    };
    const transform = transformOf(expression);
    const learned = transform.learn && memoize(this.lessons, keyOf(expression), () => transform.learn?.(call));
    return transform.apply(call, learned);
  }

  private numbers(input: Expression, user: Expression, value = this.value(input)): Float64Array {
    if (value.kind === 'number') return value.values;
    const { label, sources } = toAtom(input);
    const fixes = sources.slice(0, 1).map((name) => typeFix(this.evaluation.stored, name, 'number'));
    const message = `${toAtom(user).label} needs numbers, but ${label} is a category. Use it as it is, or set its type to number.`;
    fail('not-numeric', message, user, fixes);
  }
}

function valueOfColumn(column: Column): Value {
  if (isNumeric(column))
    return { kind: 'number', values: column.values, extent: column.extent, isDate: column.type === 'date' };
  return {
    kind: 'factor',
    codes: column.codes,
    levels: column.levels,
    counts: column.counts,
    isTags: column.type === 'tags',
  };
}
