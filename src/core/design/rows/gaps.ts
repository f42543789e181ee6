import { refuse, type Fix, type Refusal } from '../../base/refusal';
import { listOf, plural } from '../../base/wording';
import { isMissing } from '../../table/column';
import { columnNamed, type Table } from '../../table/table';
import { removalFix } from '../common-fixes';
import type { FrameChoices } from '../frame-choices';
import { allOf, type Roles } from '../roles';
import { isFactor, isPresent, type Variable } from '../variable';
import { lostRows, type RowFilter } from './row-filter';
import type { RowSet } from './row-set';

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
  const add = (reason: string, sources: string[], test: (row: number) => boolean): void => {
    if (!gaps.has(reason)) gaps.set(reason, { reason, sources, rows: leftOut.filter(test) });
  };
  for (const variable of allOf(roles).filter(({ hasGaps }) => hasGaps)) {
    const { sources, label } = variable.atom;
    const tests = sources.map((name) => {
      const column = columnNamed(table, name);
      const lacks = (row: number): boolean => isMissing(column, row);
      add(`${name} is missing`, [name], (row) => lacks(row) && !isPresent(variable, row));
      return lacks;
    });
    add(
      `${label} ${faultOf(variable)}`,
      sources,
      (row) => !isPresent(variable, row) && !tests.some((lacks) => lacks(row)),
    );
  }
  const { informative } = roles;
  if (informative) add(informative.atom.label, [], (row) => !isPresent(informative, row));
  for (const weight of [roles.weights, roles.frequency]) {
    if (weight) add(`the weight ${weight.atom.label} is zero`, weight.atom.sources, (row) => weight.values[row] === 0);
  }
  return [...gaps.values()].filter(({ rows }) => rows.length > 0).sort((a, b) => b.rows.length - a.rows.length);
}

function faultOf(variable: Variable): string {
  if (variable.atom.expression.kind === 'column') return 'is infinite';
  if (isFactor(variable)) return 'is outside its levels';
  return variable.isTrials ? 'has no trials' : 'is infinite or undefined';
}

/** Ways to get rows back: gaps as a level, or doing without the predictors that cost most. */
export function gapFixes(model: FrameChoices, roles: Roles, costly: Gap[]): Fix[] {
  const fixes: Fix[] = [];
  if (roles.predictors.some((variable) => isFactor(variable) && variable.hasGaps)) {
    fixes.push({ title: 'Treat missing categories as a level', patch: { missing: 'level' } });
  }
  const blamed = costly.flatMap(({ sources }) => sources);
  const removable = [...new Set(roles.predictors.flatMap(({ atom, hasGaps }) => (hasGaps ? atom.sources : [])))].filter(
    (name) => blamed.includes(name),
  );
  if (removable.length > 0) fixes.push(removalFix(model, ...removable));
  return fixes;
}

export function refuseNoRows(table: Table, model: FrameChoices, rowSet: RowSet, roles: Roles): Refusal {
  const gaps = findGaps(table, rowSet, roles, model.filter);
  const kept = table.rowCount - model.filter.count;
  const reasons = gaps.map(({ reason, rows }) => `${reason} in ${plural(rows.length, 'row')}`);
  const costly = gaps.filter(({ rows }, index) => index === 0 || rows.length > kept / 4);
  const message = `None of the ${plural(kept, 'row')}${model.filter.count ? ' kept' : ''} is complete: ${listOf(reasons, 5)}. Remove those columns, or treat missing categories as a level.`;
  return refuse('no-complete-rows', message, { fixes: gapFixes(model, roles, costly) });
}
