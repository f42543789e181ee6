import type { Checkpoint } from '../base/checkpoint';
import { memoize } from '../base/memoize';
import type { Block, BlockColumn } from './block-matrix';
import { countPairs } from './codes';
import { leastSheetColumns, Sheet } from './dense/sheet';
import { tabulate, type BlockProduct, type Job } from './dense/tabulate';
import { range } from './vector';

/** A table of more numbers than this does not stay in the processor's cache. */
const mostCachedCells = 2 ** 16;

/**
 * The blocks of XᵀWX for one set of rows and weights. Each pair of blocks is computed once, so any coding, reference
 * level or subset of terms is assembled without touching the rows.
 */
export class CrossProducts {
  private readonly tables = new WeakMap<Block, WeakMap<Block, BlockProduct>>();
  /** The newest, and the largest before it. */
  private sheets: Sheet[] = [];

  constructor(
    private readonly rowCount: number,
    readonly weights?: Float64Array,
  ) {}

  /** The table of `a` by `b`, if it was computed in this orientation. */
  get(a: Block, b: Block): BlockProduct | undefined {
    return this.tables.get(a)?.get(b);
  }

  /** The sum of squares of a block without codes. */
  square(block: Block, checkpoint: Checkpoint): number {
    const sheet = this.sheets.find((each) => each.placeOf(block, 0) >= 0);
    if (sheet) return sheet.values[sheet.placeOf(block, 0) * (sheet.width + 1)];
    this.prepare([block], checkpoint);
    return this.get(block, block) as number;
  }

  /** A sheet that has all but a few of these narrow columns, if they are worth one. */
  sheetFor(columns: BlockColumn[], checkpoint: Checkpoint): Sheet | undefined {
    const lacking = (sheet: Sheet): number =>
      columns.filter(({ block, cells }) => sheet.placeOf(block, cells.indices[0]) < 0).length;
    const known = this.sheets.find((sheet) => lacking(sheet) < Math.min(leastSheetColumns, columns.length / 2));
    if (known || columns.length < leastSheetColumns) return known;
    const sheet = new Sheet(columns, this.rowCount, this.weights, checkpoint);
    this.sheets = [sheet, ...this.sheets.sort((a, b) => b.width - a.width).slice(0, 1)];
    return sheet;
  }

  /** Computes the pairs of these blocks, and of each with the `others`, that are not yet known, in one pass over the rows. */
  prepare(blocks: Block[], checkpoint: Checkpoint, others: Block[] = []): void {
    const asked = new Set(blocks);
    // Blocks with codes go first, and the largest leads, so that its tables lie in the order of the Gram matrix.
    const ordered = [...new Set([...blocks, ...others])].sort(
      (a, b) => Number(!a.codes) - Number(!b.codes) || b.size - a.size || Number(asked.has(a)) - Number(asked.has(b)),
    );
    const wanted = range(ordered.length).filter((index) => asked.has(ordered[index]));
    const jobs = ordered.flatMap((block, index): Job[] => {
      const later = asked.has(block)
        ? ordered.slice(index)
        : wanted.filter((at) => at > index).map((at) => ordered[at]);
      for (const other of later) this.countIfLarge(block, other, checkpoint);
      const partners = later.filter((other) => !this.has(block, other));
      return partners.length ? [{ block, partners }] : [];
    });
    if (jobs.length === 0) return;
    tabulate(jobs, this.rowCount, this.weights, checkpoint).forEach((tables, at) =>
      jobs[at].partners.forEach((partner, index) => this.set(jobs[at].block, partner, tables[index])),
    );
  }

  /** Two factors' table holds counts. In a large one they are mostly small, and take far less memory than sums would. */
  private countIfLarge(a: Block, b: Block, checkpoint: Checkpoint): void {
    const size = a.size * b.size;
    if (size <= mostCachedCells || a === b || !a.codes || !b.codes) return;
    if (this.weights || a.values || b.values || this.has(a, b)) return;
    checkpoint('Fitting');
    this.set(a, b, countPairs(a.codes, b.codes, b.size, size));
  }

  private has(a: Block, b: Block): boolean {
    return (this.get(a, b) ?? this.get(b, a)) !== undefined;
  }

  private set(a: Block, b: Block, table: BlockProduct): void {
    memoize(this.tables, a, () => new WeakMap<Block, BlockProduct>()).set(b, table);
  }
}
