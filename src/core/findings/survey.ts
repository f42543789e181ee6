import { memoize, once } from '../base/memoize';
import { isNumeric, type CategoryColumn } from '../table/column';
import { findWords, groupSimilar } from '../table/odd-levels';
import { endsWithSum, findSwallowing } from '../table/odd-rows';
import type { Table } from '../table/table';

/** What is odd about a table. Each look takes a pass over it, so it is done when first asked for, and once. */
export class Survey {
  private readonly words = new Map<CategoryColumn, number[]>();
  private readonly similar = new Map<CategoryColumn, number[][]>();
  readonly swallowingRows = once(() => findSwallowing(this.table));
  /** The number columns of the last row, if it holds the sum of each. */
  readonly summedInLastRow = once(() => {
    const filled = this.table.columns.filter(isNumeric).filter(({ values }) => !Number.isNaN(values.at(-1)));
    return filled.every(endsWithSum) ? filled : [];
  });

  constructor(readonly table: Table) {}

  wordsAmongNumbers(column: CategoryColumn): number[] {
    return memoize(this.words, column, () => findWords(column));
  }

  similarLevels(column: CategoryColumn): number[][] {
    return memoize(this.similar, column, () => groupSimilar(column));
  }
}
