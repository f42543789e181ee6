import { memoizeRecent, once, oncePer } from '../base/memoize';
import type { RowFilter } from '../design/rows/row-filter';
import type { Variable } from '../design/variable';
import { indicesWhere } from '../linalg/codes';
import type { CategoryColumn } from '../table/column';
import { looksLikeTags } from '../table/grammar/tags';
import { findMissingCodes } from '../table/missing-codes';
import { findWords, findWordsAmongDates, groupSimilar } from '../table/odd-levels';
import { findSwallowing } from '../table/odd-rows';
import type { Group } from '../model/model';
import { findGroups } from '../table/one-hot/groups';
import { findGappyGroups } from '../table/one-hot/none-set';
import { linesShown } from '../table/split/part-reader';
import { linesOfRows, type Table } from '../table/table';
import { findUnlabelledTotal } from '../table/totals';
import { leakScreen } from './leaks';

/** What is odd about a table. Each look takes a pass over it, so it is done when first asked for, and once. */
export class Survey {
  private readonly screens = new Map<string, ReturnType<typeof leakScreen>>();
  readonly looksLikeTags = oncePer(({ levels, counts }: CategoryColumn) => looksLikeTags(levels, counts));
  readonly wordsAmongNumbers = oncePer(findWords);
  readonly wordsAmongDates = oncePer(findWordsAmongDates);
  readonly similarLevels = oncePer(groupSimilar);
  readonly missingCodes = oncePer(findMissingCodes);
  readonly groups = once(() => findGroups(this.table));
  readonly gappyGroups = once(() => findGappyGroups(this.table, this.groups()));
  readonly swallowingRows = once(() => findSwallowing(this.table));
  readonly unlabelledTotal = once(() => findUnlabelledTotal(this.table));

  constructor(readonly table: Table) {}

  /** The groups as they are best read: a few rows with no indicator set are gaps, and no level. */
  categories(): Group[] {
    const gappy = this.gappyGroups().map(({ group }) => group);
    return this.groups().map((group) => (gappy.includes(group) ? { name: group.name, columns: group.columns } : group));
  }

  leaksOf(target: Variable, filter: RowFilter): ReturnType<typeof leakScreen> {
    return memoizeRecent(this.screens, 2, target.atom.key + filter.key, () => leakScreen(this.table, target, filter));
  }
}

/** The lines of the first few rows in some sorted lists, for a message. */
export function firstLinesOf(table: Table, lists: (number[] | Uint32Array)[]): number[] {
  const rows = Uint32Array.from(new Set(lists.flatMap((list) => [...list.slice(0, linesShown)])));
  return linesOfRows(table, rows.sort().subarray(0, linesShown));
}

export function firstLinesWhere(table: Table, test: (row: number) => boolean): number[] {
  return linesOfRows(table, indicesWhere(table.rowCount, test, linesShown));
}
