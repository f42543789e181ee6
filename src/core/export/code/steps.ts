import { allOf } from '../../design/roles';
import { transformOf } from '../../design/transforms/transforms';
import { isFactor } from '../../design/variable';
import { childrenOf, type Expression, isComparator } from '../../formula/syntax';
import { range, sum } from '../../linalg/vector';
import { isNumeric } from '../../table/column';
import { columnNamed } from '../../table/table';
import { type Paragraph, pythonList, rVector } from '../literal';
import { lastOperation, spellExpression } from './expression';
import type { CodeOperand, Context } from './operand';

// A value on the edge of a step can fall on either side by a rounding error, and languages differ in those.
// So a script counts what each step gave, and stops unless that is what Fullrank found.

/** Checks the rows used, before those are repeated. `assert` writes the line that stops unless a condition holds. */
export function spellStepChecks(context: Context, assert: (condition: string) => string): Paragraph {
  const checks = allOf(context.design.roles).flatMap(({ atom, lessons }) =>
    stepsIn(atom.expression, context).flatMap((step) => check(spellExpression(step, lessons, context), context) ?? []),
  );
  const remark = '# A rounding error can move a value across a step. Check that none did.';
  return checks.length > 0 && [remark, [...new Set(checks)].map(assert)];
}

function stepsIn(expression: Expression, context: Context): Expression[] {
  if (expression.kind !== 'chain') {
    const isStep = expression.kind === 'call' && transformOf(expression).spelling.isStep;
    return [...(isStep ? [expression] : []), ...childrenOf(expression).flatMap((child) => stepsIn(child, context))];
  }
  const [left, operator, right] = lastOperation(expression);
  const sides = operator === '%in%' ? [left] : [left, right];
  const isTest = isComparator(operator) || operator === '%in%';
  const isStep = isTest ? !sides.every((side) => isExact(side, context)) : operator === '%%' || operator === '%/%';
  return [...(isStep ? [expression] : []), ...sides.flatMap((side) => stepsIn(side, context))];
}

/** Whether it is read and not computed. A time of day becomes a fraction, and so is computed. */
function isExact(expression: Expression, { design }: Context): boolean {
  if (expression.kind !== 'column') return childrenOf(expression).length === 0;
  const column = columnNamed(design.store.table, expression.name);
  return !isNumeric(column) || !column.hasTimes;
}

function check(step: CodeOperand, context: Context): string | undefined {
  if (step.isScalar) return undefined;
  const { rowSet } = context.design;
  const isR = context.language === 'r';
  const rows = range(rowSet.rowCount).map((row) => rowSet.tableRow(row));
  const value = step.value();
  if (isFactor(value)) {
    const counts = [...value.levels.map(() => 0), 0];
    for (const row of rows) counts[value.codes[row]]++;
    const found = counts.filter((count, level) => count > 0 && level < value.levels.length);
    const levels = value.levels.filter((_, level) => counts[level] > 0);
    return isR
      ? `table(${step.text})[${rVector(levels)}] == ${rVector(found)}`
      : `pd.Series(${step.text}).value_counts()[${pythonList(levels)}].tolist() == ${pythonList(found)}`;
  }
  const values = rows.map((row) => value.values[row]).filter(Number.isFinite);
  const total = sum(values);
  const size = sum(values.map(Math.abs));
  const hasGaps = values.length < rows.length;
  const finite = isR ? `Filter(is.finite, ${step.text})` : `np.nan_to_num(${step.text}, posinf=0, neginf=0)`;
  const text = `${isR ? '' : 'np.'}sum(${hasGaps ? finite : step.text})`;
  if (values.every(Number.isInteger) && size < 2 ** 53) return `${text} == ${total}`;
  return `abs(${text} - ${total < 0 ? `(${total})` : total}) <= ${(1e-11 * size).toPrecision(1)}`;
}
