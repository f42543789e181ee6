import { linesOf } from '../../base/wording';
import { readsOtherTimes } from '../../design/transforms/transforms';
import type { NumberColumn } from '../../table/column';
import { columnNamed } from '../../table/table';
import { gridOf, type TimeScale } from '../../table/timeline';
import { spellAtom, spellColumn } from '../code/expression';
import type { Context } from '../code/operand';
import { asCondition } from '../code/operators';
import { spellStepChecks } from '../code/steps';
import { spellNumber, spellPresence } from '../code/variable';
import { callOf, fillLines, type Paragraph, rPositions } from '../literal';
import { nodesOf } from '../plan/source-plan';

/** Leaves `data`, the rows used. */
export function rRows(context: Context): Paragraph {
  const { data, design, fit } = context;
  const present = data.required.map((variable) => spellPresence(variable, context));
  const complete = present.filter(({ mustBeFinite }) => !mustBeFinite).map(({ text }) => text);
  const tests = [
    ...(complete.length > 0 ? [callOf('complete.cases', complete, 2)] : []),
    ...present.filter(({ mustBeFinite }) => mustBeFinite).map(({ text }) => `is.finite(${text})`),
    ...data.positive.map((weight) => `${spellNumber(weight, context).text} > 0`),
  ];
  const { where } = design.model.filter;
  const { rows, lines } = data.removed;
  const checks = spellStepChecks(context, (condition) => `stopifnot(with(data, ${condition}))`);
  return [
    rTimeline(context),
    rows.length > 0 && [
      `stopifnot(nrow(data) == ${design.store.table.rowCount})`,
      `data <- data[-${rPositions(rows)}, , drop = FALSE]  # Leave out ${linesOf(lines.slice(0, 5), lines.length)}.`,
    ],
    where && `data <- subset(data, ${asCondition(spellAtom(where, context), context).text})`,
    tests.length > 0 && `data <- subset(data, ${fillLines(tests, '&').join('\n  ')})`,
    `stopifnot(nrow(data) == ${design.rowSet.rowCount})`,
    checks,
    fit.repeats && [
      '# Each row stands for as many rows as its frequency says.',
      `data <- data[rep(seq_len(nrow(data)), ${inData(spellNumber(fit.repeats, context).text)}), , drop = FALSE]`,
    ],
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
function rTimeline(context: Context): Paragraph {
  const { store, roles, model } = context.design;
  if (!roles.time || !nodesOf(context.design).some(readsOtherTimes)) return [];
  const { scale, origin, step } = gridOf(columnNamed(store.table, roles.time.atom.sources[0]) as NumberColumn);
  return [
    'data$.row <- seq_len(nrow(data))',
    `data$.step <- with(data, round((${rCounters[scale](spellNumber(roles.time, context).text)} - ${origin}) / ${step}))`,
    `data$.unit <- ${model.unit === null ? '1' : inData(spellColumn(model.unit, context).text)}`,
    'timeline <- data',
  ];
}
