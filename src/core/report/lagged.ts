import { findName } from '../base/names';
import { isRefusal } from '../base/refusal';
import { listOf } from '../base/wording';
import { parseFormula } from '../formula/parse';
import { childrenOf, type Expression } from '../formula/syntax';
import type { Report } from './report';

const shifts = new Map(Object.entries({ lag: 'lagged', lead: 'future' }));

/**
 * A column's name, with the times at which the predictors read it if those are not only the row's own, as in
 * "sales (lagged)". Its effect and its share are of all those times together.
 */
export function nameAsRead({ model, table, design }: Report, column: string): string {
  const formula = model.time === undefined ? undefined : parseFormula(model.formula ?? '');
  if (!formula || isRefusal(formula)) return column;
  const names = table.columns.map(({ name }) => name);
  // Outside any call a minus removes terms.
  const timesIn = (node: Expression, time?: string): string[] => {
    if (node.kind === 'column') return names[findName(names, node.name)] === column ? [time ?? 'current'] : [];
    const inner = node.kind === 'call' ? (shifts.get(node.name) ?? time ?? 'current') : time;
    const removed = node.kind === 'chain' && !time ? node.rest.filter(({ operator }) => operator === '-') : [];
    const kept = childrenOf(node).filter((child) => !removed.some(({ operand }) => operand === child));
    return kept.flatMap((child) => timesIn(child, inner));
  };
  // A column may be there by way of `.` alone.
  const found = [...timesIn(formula.terms), design?.groups.some(({ term }) => term === column) && 'current'];
  const times = ['current', ...shifts.values()].filter((time) => found.includes(time));
  return times.every((time) => time === 'current') ? column : `${column} (${listOf(times)})`;
}
