import { indicesWhere } from '../../linalg/codes';
import type { Group } from '../../model/model';
import { isMissing } from '../column';
import { columnNamed, type Table } from '../table';
import { asIndicator } from './indicators';

/** A dropped level may be rare too, but seldom as rare as this. */
const mostGapShare = 0.1;

/**
 * The groups in which a few rows have no indicator set, which is how get_dummies writes a gap. In a file where no group
 * is complete and others plainly lack a level, as under drop_first, those rows are the dropped level.
 */
export function findGappyGroups(table: Table, found: Group[]): { group: Group; rows: Uint32Array }[] {
  const all = [...table.groups, ...found];
  const partial = all
    .filter(({ other }) => other)
    .map((group) => {
      const members = group.columns.map((name) => columnNamed(table, name));
      const isSet = new Uint8Array(table.rowCount);
      for (const column of members) for (const row of asIndicator(column.name, column)?.rows() ?? []) isSet[row] = 1;
      return { group, rows: indicesWhere(table.rowCount, (row) => !isSet[row] && !isMissing(members[0], row)) };
    });
  const few = partial.filter(({ rows }) => rows.length > 0 && rows.length <= mostGapShare * table.rowCount);
  return partial.length === all.length && 2 * few.length <= partial.length ? [] : few;
}
