import { linesOf } from '../../base/wording';
import { allOf } from '../../design/roles';
import { readsOtherTimes } from '../../design/transforms/transforms';
import type { NumberColumn } from '../../table/column';
import { columnNamed } from '../../table/table';
import { gridOf, type TimeScale } from '../../table/timeline';
import { asCondition } from '../code/conditions';
import { spellColumn, spellExpression } from '../code/expression';
import type { Context } from '../code/operand';
import { spellStepChecks, stepsComment } from '../code/steps';
import { spellNumber, spellPresence } from '../code/variable';
import { callOf, fillLines, type Paragraph, rVector } from '../literal';

/** Leaves `data`, the rows used. */
export function rRows(context: Context): Paragraph {
  const { data, design, fit } = context.plan;
  const present = data.required.map((required) => spellPresence(required, context));
  const complete = present.filter(({ mustBeFinite }) => !mustBeFinite).map(({ text }) => text);
  const tests = [
    ...(complete.length > 0 ? [callOf('complete.cases', complete, 2)] : []),
    ...present.filter(({ mustBeFinite }) => mustBeFinite).map(({ text }) => `is.finite(${text})`),
    ...data.positive.map((weight) => `${spellNumber(weight, context).text} > 0`),
  ];
  const { frequency } = design.roles;
  const { removed, where } = data;
  const checks = spellStepChecks(context);
  return [
    ...rTimeline(context),
    ...(removed.rows.length > 0
      ? [
          `stopifnot(nrow(data) == ${design.store.table.rowCount})`,
          `data <- data[-${rVector(removed.rows.map((row) => row + 1))}, , drop = FALSE]  # Leave out ${linesOf(removed.lines.slice(0, 5), removed.lines.length)}.`,
        ]
      : []),
    where &&
      `data <- subset(data, ${asCondition(spellExpression(where.atom.expression, where.lessons, context), context).text})`,
    tests.length > 0 && `data <- subset(data, ${fillLines(tests, '&').join('\n  ')})`,
    `stopifnot(nrow(data) == ${data.rowCount})`,
    checks.length > 0 && stepsComment,
    ...checks.map((check) => `stopifnot(with(data, ${check}))`),
    fit.repeatsRows && '# Each row stands for as many rows as its frequency says.',
    fit.repeatsRows &&
      frequency &&
      `data <- data[rep(seq_len(nrow(data)), ${inData(spellNumber(frequency, context).text)}), , drop = FALSE]`,
  ];
}

/** Code that names columns, for use outside a formula. */
export function inData(code: string): string {
  return /^[\w.]+$/.test(code) ? `data$${code}` : `with(data, ${code})`;
}

const rCounters: Record<TimeScale, (days: string) => string> = {
  plain: (days) => days,
  months: (days) => `with(as.POSIXlt(.Date(${days})), 12 * (year + 1900) + mon)`,
  'working-days': (days) => `5 * ((${days} + 3) %/% 7) + (${days} + 3) %% 7`,
};

/** Leaves `timeline`, the rows that lags look at. */
function rTimeline(context: Context): string[] {
  const { store, roles, model } = context.plan.design;
  if (
    !roles.time ||
    ![...allOf(roles), model.filter.where ?? []].flat().some(({ atom }) => readsOtherTimes(atom.expression))
  )
    return [];
  const { scale, origin, step } = gridOf(columnNamed(store.table, roles.time.atom.sources[0]) as NumberColumn);
  return [
    'data$.row <- seq_len(nrow(data))',
    `data$.step <- with(data, round((${rCounters[scale](spellNumber(roles.time, context).text)} - ${origin}) / ${step}))`,
    `data$.unit <- ${model.unit === null ? '1' : inData(spellColumn(model.unit, context).text)}`,
    'timeline <- data',
  ];
}
