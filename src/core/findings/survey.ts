import { memoize, memoizeRecent, once } from '../base/memoize';
import type { RowFilter } from '../design/rows/row-filter';
import type { Variable } from '../design/variable';
import type { CategoryColumn, NumberColumn } from '../table/column';
import { looksLikeTags } from '../table/grammar/tags';
import { findMissingCodes } from '../table/missing-codes';
import { findWords, findWordsAmongDates, groupSimilar } from '../table/odd-levels';
import { findSwallowing } from '../table/odd-rows';
import type { Group } from '../model/model';
import { findGroups } from '../table/one-hot/groups';
import { findGappyGroups } from '../table/one-hot/none-set';
import type { Table } from '../table/table';
import { findUnlabelledTotal } from '../table/totals';
import { leakScreen } from './leaks';

/** What is odd about a table. Each look takes a pass over it, so it is done when first asked for, and once. */
export class Survey {
  private readonly words = new Map<CategoryColumn, number[]>();
  private readonly notDates = new Map<CategoryColumn, number[]>();
  private readonly similar = new Map<CategoryColumn, number[][]>();
  private readonly tagged = new Map<CategoryColumn, boolean>();
  private readonly screens = new Map<string, ReturnType<typeof leakScreen>>();
  private readonly codes = new Map<NumberColumn, number[]>();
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

  looksLikeTags(column: CategoryColumn): boolean {
    return memoize(this.tagged, column, () => looksLikeTags(column.levels, column.counts));
  }

  wordsAmongNumbers(column: CategoryColumn): number[] {
    return memoize(this.words, column, () => findWords(column));
  }

  wordsAmongDates(column: CategoryColumn): number[] {
    return memoize(this.notDates, column, () => findWordsAmongDates(column));
  }

  missingCodes(column: NumberColumn): number[] {
    return memoize(this.codes, column, () => findMissingCodes(column));
  }

  similarLevels(column: CategoryColumn): number[][] {
    return memoize(this.similar, column, () => groupSimilar(column));
  }
}
