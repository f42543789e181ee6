import { indicesBy } from '../../base/memoize';
import { type Fix, type Refusal, refuse } from '../../base/refusal';
import { listOf, plural } from '../../base/wording';
import { childrenOf, type Expression } from '../../formula/syntax';
import { gather } from '../../linalg/codes';
import { spreadRows } from '../../linalg/shuffle';
import { type Column, isMissing } from '../../table/column';
import { columnNamed, type Table } from '../../table/table';
import { labelOf } from '../columns/columns';
import { removalFix } from '../common-fixes';
import { Evaluator } from '../evaluate';
import type { FrameChoices } from '../frame-choices';
import { allOf, type Roles } from '../roles';
import { isFactor, isPresent, sourcesOf, type Variable } from '../variable';
import { lostRows, type RowFilter } from './row-filter';
import type { RowSet } from './row-set';

const mostPatternRows = 2000;

/** Rows that one reason takes out of the model. Reasons may overlap. */
export interface Gap {
  reason: string;
  sources: string[];
  rows: Uint32Array;
}

/** Why the rows outside a row set cannot be used, costliest first. */
export function findGaps(table: Table, rowSet: RowSet, roles: Roles, filter: RowFilter): Gap[] {
  const leftOut = lostRows(table, rowSet, filter);
  const gaps = new Map<string, Gap>();
  const add = (reason: string, sources: string[], test: (row: number) => boolean, among = leftOut): void => {
    if (!gaps.has(reason)) gaps.set(reason, { reason, sources, rows: among.filter(test) });
  };
  for (const variable of allOf(roles).filter(({ hasGaps }) => hasGaps)) {
    const { sources, label, expression } = variable.atom;
    const reads = readsOf(expression, table);
    const own = reads.flatMap(({ at, column }) => (at === table && column) || []);
    const lost = leftOut.filter((row) => !isPresent(variable, row));
    for (const column of own) add(`${column.name} is missing`, [column.name], (row) => isMissing(column, row), lost);
    const rest = lost.filter((row) => !own.some((column) => isMissing(column, row)));
    const fault = faultOf(variable);
    const causeAt = (row: number): string => {
      if (reads.some(({ at }) => at.isAbsent?.(row))) return lacksTime;
      return reads.some(({ column }) => column && isMissing(column, row)) ? lacksCell : fault;
    };
    for (const cause of [lacksTime, lacksCell, fault])
      add(`${label} ${cause}`, sources, (row) => causeAt(row) === cause, rest);
  }
  const { informative } = roles;
  if (informative) add(informative.atom.label, [], (row) => !isPresent(informative, row));
  for (const weight of [roles.weights, roles.frequency]) {
    if (weight) add(`the weight ${weight.atom.label} is zero`, weight.atom.sources, (row) => weight.values[row] === 0);
  }
  return [...gaps.values()].filter(({ rows }) => rows.length > 0).sort((a, b) => b.rows.length - a.rows.length);
}

export const lacksTime = 'needs a time that the file lacks';
const lacksCell = 'needs a missing cell of another time';

/** Each time at which a part of an expression is evaluated, as the table then, and the column if that part is one. */
function readsOf(node: Expression, at: Table): { at: Table; column?: Column }[] {
  if (node.kind === 'column') return [{ at, column: columnNamed(at, node.name) }];
  const times = node.kind === 'call' ? new Evaluator({ table: at, stored: { version: 1 } }).tablesRead(node) : [at];
  return [{ at }, ...times.flatMap((then) => childrenOf(node).flatMap((child) => readsOf(child, then)))];
}

function faultOf(variable: Variable): string {
  if (variable.atom.expression.kind === 'column') return 'is infinite';
  if (isFactor(variable)) return 'is outside its levels';
  return variable.isTrials ? 'has no trials' : 'is infinite or undefined';
}

/** Ways to get rows back: gaps as a level, or doing without the predictors that the commonest kind of incomplete row lacks. */
export function gapFixes(model: FrameChoices, roles: Roles, rows: Uint32Array): Fix[] {
  const others = allOf({ ...roles, predictors: [] }).filter(({ hasGaps }) => hasGaps);
  const gappy = roles.predictors.filter(({ hasGaps }) => hasGaps);
  const patterns = Array.from(gather(rows, spreadRows(rows.length, mostPatternRows)))
    .filter((row) => others.every((variable) => isPresent(variable, row)))
    .map((row) => gappy.filter((variable) => !isPresent(variable, row)))
    .filter(({ length }) => length > 0);
  const [commonest] = [...indicesBy(patterns, labelOf).values()].sort((a, b) => b.length - a.length);
  if (!commonest) return [];
  const names = sourcesOf(patterns[commonest[0]]);
  const fixes: Fix[] = [];
  const isFillable = patterns.flat().some((each) => !isFactor(each) && each.atom.expression.kind === 'column');
  if (isFillable && model.stored.missing !== 'fill')
    fixes.push({ title: 'Fill and mark the gaps', patch: { missing: 'fill' } });
  if (patterns.some((each) => each.every(isFactor)))
    fixes.push({ title: 'Treat missing categories as a level', patch: { missing: 'level' } });
  const leavesSome = roles.predictors.some(({ atom }) => atom.sources.every((name) => !names.includes(name)));
  return leavesSome ? [...fixes, removalFix(model, ...names)] : fixes;
}

export function refuseNoRows(table: Table, model: FrameChoices, rowSet: RowSet, roles: Roles): Refusal {
  const gaps = findGaps(table, rowSet, roles, model.filter);
  const kept = table.rowCount - model.filter.count;
  const reasons = gaps.map(({ reason, rows }) => `${reason} in ${plural(rows.length, 'row')}`);

  const message = `None of the ${plural(kept, 'row')}${model.filter.count ? ' kept' : ''} is complete: ${listOf(reasons, 5)}. Remove those columns, or treat missing categories as a level.`;
  return refuse('no-complete-rows', message, { fixes: gapFixes(model, roles, lostRows(table, rowSet, model.filter)) });
}
