import { isRefusal, type Refusal, refuse } from '../../base/refusal';
import { parseAtom } from '../../formula/atom';
import type { Scope } from '../../formula/scope';
import { indicesWhere } from '../../linalg/codes';
import { sum } from '../../linalg/vector';
import type { Model } from '../../model/model';
import { countedLevels } from '../conditions';
import { isFactor, type Variable } from '../variable';
import type { VariableStore } from '../variable-store';
import { findExcluded } from './exclusions';
import { noFilter, type RowFilter } from './row-filter';

export function buildFilter(store: VariableStore, stored: Model, scope: Scope): RowFilter | Refusal {
  const all = keptRows(store, stored, scope);
  const text = stored.testWhere?.trim();
  if (isRefusal(all) || !text) return all;
  const test = evaluateWhere(store, stored, stored.testWhere ?? '', scope);
  if (isRefusal(test)) return inCondition(test, 'testWhere');
  const heldOut = indicesWhere(store.table.rowCount, (row) => test.holds[row] === 1 && !all.isFiltered?.[row]);
  if (heldOut.length === 0 || heldOut.length + all.count === store.table.rowCount) {
    const message = heldOut.length
      ? `${text} holds in every row, which leaves no row to fit.`
      : `${text} holds in no row, so none would be scored.`;
    const fixes = [{ title: 'Hold out no rows', patch: { testWhere: null } }];
    return inCondition(refuse('no-rows-kept', message, { fixes }), 'testWhere');
  }
  const others = `is.na(${text}) | !(${text})`;
  const training = keptRows(store, { ...stored, where: all.where ? `(${stored.where}) & (${others})` : others }, scope);
  return isRefusal(training) ? training : { ...training, heldOut };
}

function keptRows(store: VariableStore, stored: Model, scope: Scope): RowFilter | Refusal {
  const { rowCount } = store.table;
  const excluded = findExcluded(store.table, stored);
  if (isRefusal(excluded)) return excluded;
  const where = stored.where?.trim() ? evaluateWhere(store, stored, stored.where, scope) : undefined;
  if (isRefusal(where)) return inCondition(where, 'where');
  if (!where && excluded.length === 0) return noFilter;
  const isFiltered = new Uint8Array(rowCount);
  for (let row = 0; where && row < rowCount; row++) isFiltered[row] = Number(where.holds[row] !== 1);
  const rows = excluded.flatMap(({ row }) => row ?? []);
  for (const row of rows) isFiltered[row] = 1;
  const count = sum(isFiltered);
  if (count === rowCount) {
    const message = `No row is left: ${where ? `${stored.where} holds in none of those` : 'all are left out'} that the model may use.`;
    const fixes = [{ title: 'Use all rows', patch: { where: null, excluded: null } }];
    return refuse('no-rows-kept', message, { fixes });
  }
  const key = count ? JSON.stringify([where?.variable.atom.key, rows]) : '';
  return { key, where: where?.variable, excluded, isFiltered: count ? isFiltered : undefined, count };
}

function evaluateWhere(
  store: VariableStore,
  stored: Model,
  text: string,
  scope: Scope,
): { variable: Variable; holds: Float64Array } | Refusal {
  const atom = parseAtom(text, scope);
  const variable = isRefusal(atom) ? atom : store.variable(atom, stored);
  if (isRefusal(variable)) return variable;
  const holds = isFactor(variable) ? countedLevels(variable) : variable.values;
  if (holds?.every((value) => value === 0 || value === 1 || Number.isNaN(value))) return { variable, holds };
  const message = `${variable.atom.label} is neither true nor false. Write a comparison, such as x > 5 or city == 'Lyon'.`;
  return refuse('not-a-condition', message, { span: { start: 0, end: text.length } });
}

/** What the stages of formulas say of a formula is here said of a condition. */
function inCondition({ error }: Refusal, field: 'where' | 'testWhere'): Refusal {
  const fixes = error.fixes?.map(({ title, patch: { formula, ...rest } }) => ({
    title,
    patch: formula ? { [field]: formula } : rest,
  }));
  const message = `In the condition on rows${field === 'where' ? '' : ' to hold out'}: ${error.message}`;
  return { error: { ...error, message, fixes, isInWhere: true, field } };
}
