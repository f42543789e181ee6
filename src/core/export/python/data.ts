import { linesOf } from '../../base/wording';
import type { Code } from '../../design/transforms/spelling';
import { readsClock } from '../../design/transforms/transforms';
import type { Lessons } from '../../design/variable';
import { type Expression, isComparator, ungrouped } from '../../formula/syntax';
import { lastOperation, spellExpression } from '../code/expression';
import { bracketed, type CodeOperand, type Context, inEveryRow, precedences } from '../code/operand';
import { asCondition, comparable } from '../code/operators';
import { spellStepChecks } from '../code/steps';
import { spellNumber, spellPresence } from '../code/variable';
import { type Paragraph, pythonList, pythonString } from '../literal';

export function pythonColumn(name: string): string {
  return `data[${pythonString(name)}]`;
}

/** Leaves `data`, the rows used. */
export function pythonRows(context: Context): Paragraph {
  const { data, design, fit } = context;
  const columns = new Map(data.sources.map(({ name }) => [pythonColumn(name), name]));
  const present = data.required.map((variable) => spellPresence(variable, context));
  const computed = present.filter(({ text, mustBeFinite }) => mustBeFinite || !columns.has(text));
  const complete = present.filter((code) => !computed.includes(code)).map(({ text }) => columns.get(text) as string);
  const { where } = design.model.filter;
  const { rowCount } = design.rowSet;
  const { rows, lines } = data.removed;
  const checks = spellStepChecks(context, (condition) => `assert ${condition}`);
  return [
    rows.length > 0 && [
      `assert len(data) == ${design.store.table.rowCount}`,
      `data = data.drop(index=${pythonList(rows)})  # Leave out ${linesOf(lines.slice(0, 5), lines.length)}.`,
    ],
    where && `data = data[${spellMask(where.atom.expression, where.lessons, context).text}]`,
    complete.length > 0 && `data = data.dropna(subset=${pythonList(complete)})`,
    computed.map(({ text, mustBeFinite }) => `data = data[${mustBeFinite ? 'np.isfinite' : 'pd.notna'}(${text})]`),
    data.positive.map((weight) => `data = data[${spellNumber(weight, context).text} > 0]`),
    `assert len(data) == ${rowCount}, f"Fullrank used ${rowCount} rows, not {len(data)}"`,
    checks,
    fit.repeats && [
      '# Each row stands for as many rows as its frequency says.',
      `data = data.loc[data.index.repeat(${spellNumber(fit.repeats, context).text}.astype(int))].reset_index(drop=True)`,
    ],
  ];
}

/** True where a condition holds. Unknown counts as false here, so pandas' own operators serve wherever they agree. */
function spellMask(written: Expression, lessons: Lessons, context: Context): Code {
  const expression = ungrouped(written);
  const spell = (inner: Expression): CodeOperand =>
    spellExpression(inner, lessons, { ...context, isOnClock: readsClock(expression) });
  const mask = (text: string): Code => ({ text, kind: 'logical', precedence: precedences.comparison });
  if (expression.kind === 'chain') {
    const [left, operator, right] = lastOperation(expression);
    if (operator === '&' || operator === '|')
      return mask([left, right].map((side) => bracketed(spellMask(side, lessons, context))).join(` ${operator} `));
    if (isComparator(operator)) {
      const sides = [spell(left), spell(right)];
      const keepsGaps = operator === '!=' && sides.some((side) => side.value().hasGaps);
      if (!keepsGaps && !sides.every(({ isScalar }) => isScalar)) {
        const [a, b] = comparable(sides[0], sides[1], context);
        return mask(`${a.text} ${operator} ${b.text}`);
      }
    }
  }
  return mask(`${inEveryRow(asCondition(spell(expression), context), context).text} == 1`);
}
