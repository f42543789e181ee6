import type { Context } from '../code/expression';
import { spellNumber, spellPresence } from '../code/variable';
import { callOf, fillLines, type Paragraph } from '../literal';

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
  return [
    tests.length > 0 && `data <- subset(data, ${fillLines(tests, '&').join('\n  ')})`,
    `stopifnot(nrow(data) == ${data.rowCount})`,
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
