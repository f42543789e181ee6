import { type Columns, createColumns } from '../../design/columns/columns';
import { splitTerms } from '../../design/columns/pieces';
import { fitsLimits } from '../../design/columns/width';
import { RowSet } from '../../design/rows/row-set';
import { isFactor, markGaps, type Variable } from '../../design/variable';
import type { VariableStore } from '../../design/variable-store';
import { indicesWhere } from '../../linalg/codes';
import { spareRows } from '../near';
import type { Rank } from '../rank';

/** The rows where all the variables are present. */
export function rowsOfAll(store: VariableStore, variables: Variable[]): RowSet {
  const { rowCount } = store.table;
  const gappy = variables.filter(({ hasGaps }) => hasGaps);
  const hasGap = gappy.length ? markGaps(gappy, rowCount) : undefined;
  const rows = hasGap && indicesWhere(rowCount, (row) => !hasGap[row]);
  // The set of all rows is shared with models; the others would only crowd theirs out.
  return rows ? new RowSet(rows.length, rows) : store.rowSet([]);
}

/** Treatment coding with an intercept. */
export function designOn(
  store: VariableStore,
  variables: Variable[],
  rowSet = rowsOfAll(store, variables),
): Columns | undefined {
  const pieces = splitTerms(
    variables.map((variable) => [rowSet.restrict(variable)]),
    true,
    'treatment',
  );
  if (rowSet.rowCount <= spareRows || !fitsLimits(pieces, 'treatment')) return undefined;
  return { rowSet, columns: createColumns(rowSet, pieces, 'treatment', () => 0), eliminateAbove: store.eliminateAbove };
}

/**
 * A relation on more rows would hold on these too. So a variable that has all its levels here, and is in no null
 * vector, is in no relation with the rest of the group.
 */
export function unrelated({ rowSet, columns }: Columns, { estimable }: Rank, group: Variable[]): Variable[] {
  const involved = new Set(
    columns.flatMap(({ piece }, column) => (estimable[column] ? [] : piece.variables.map(({ atom }) => atom))),
  );
  return group.filter(
    (variable) =>
      !involved.has(variable.atom) &&
      (!isFactor(variable) || rowSet.restrict(variable).levels.length === variable.levels.length),
  );
}
