import { memoize, once } from '../../base/memoize';
import type { Refusal } from '../../base/refusal';
import { identityOf } from '../../formula/atom';
import type { Block } from '../../linalg/block-matrix';
import { allocateCodes, type Codes, countCodes, gather, recodeInto } from '../../linalg/codes';
import { CrossProducts } from '../../linalg/cross-products';
import { centreOf, extentOf, product } from '../../linalg/vector';
import { learnTags, refuseManyTags, splitTags } from '../tags';
import { type Factor, isFactor, type NumberVariable, type Variable } from '../variable';

/** A block's values, moved to where they lie about zero. */
export interface Shift {
  /** Less their mean. */
  centred: Block;
  /** The same, unless a few values lie so far out that the mean would take the digits of the rest. */
  shifted: Block;
  hasOutliers: boolean;
  /** They are whole numbers, free of rounding error. */
  isWhole: () => boolean;
}

/** One set of a table's rows, with everything computed on them that another model on the same rows can reuse. */
export class RowSet {
  readonly products: CrossProducts;
  private readonly variables = new Map<string, Variable>();
  private readonly blocks = new Map<string, Block>();
  private readonly shifts = new Map<Block, Shift>();
  private readonly weighted = new Map<string, CrossProducts>();
  /** Variables on all rows of the table, with what they learn taken from these rows. */
  readonly relearned = new Map<string, Variable | Refusal>();
  private others?: Uint32Array;

  /** `rows` are rows of the table; without them the row set has all `rowCount` of them. */
  constructor(
    readonly rowCount: number,
    readonly rows?: Uint32Array,
    /** Equal for row sets of one table that were chosen alike. */
    readonly key = '',
  ) {
    this.products = new CrossProducts(rowCount);
  }

  tableRow(row: number): number {
    return this.rows ? this.rows[row] : row;
  }

  /** The cells of a column of the table, on this row set's rows. */
  pick<Cells extends Codes | Float64Array>(cells: Cells): Cells {
    return this.rows ? gather(cells, this.rows) : cells;
  }

  /** The rows of the table that are not this row set's. */
  leftOut(tableRowCount: number): Uint32Array {
    return (this.others ??= complement(this.rows, tableRowCount));
  }

  /** The variable on this row set's rows, with only the levels that occur in them. */
  restrict<Kind extends Variable>(variable: Kind): Kind {
    const { rows } = this;
    if (!rows) return variable;
    const restricted = memoize(this.variables, identify(variable), () =>
      isFactor(variable) ? restrictFactor(variable, rows) : restrictNumbers(variable, rows),
    );
    return { ...restricted, atom: variable.atom } as Kind;
  }

  /** The indicators of a restricted column of tags. */
  splitTags(factor: Factor): NumberVariable | Refusal {
    const tags = learnTags(factor);
    const split = (): Variable => splitTags(factor, tags);
    return (
      refuseManyTags(factor, tags) ?? (memoize(this.variables, `tags ${identify(factor)}`, split) as NumberVariable)
    );
  }

  /** The one-hot block of a product of restricted variables. */
  block(factors: Factor[], numbers: NumberVariable[]): Block {
    const key = JSON.stringify([factors.map(identify), numbers.map(identify).sort()]);
    return memoize(this.blocks, key, () => buildBlock(factors, numbers));
  }

  shift(block: Block): Shift {
    const { values } = block;
    if (!values) return { centred: block, shifted: block, hasOutliers: false, isWhole: () => true };
    return memoize(this.shifts, block, () => {
      const extent = block.extent ?? extentOf(values);
      const { low, high } = extent;
      const centred = { ...block, shift: centreOf(values, extent) };
      const { median, spread } = bulkOf(values);
      const hasOutliers = Math.max(high - median, median - low) > 1e4 * spread;
      const isWhole = once(() => Math.max(high, -low) < 2 ** 52 && values.every(Number.isInteger));
      return { centred, shifted: hasOutliers ? { ...block, shift: median } : centred, hasOutliers, isWhole };
    });
  }

  /** Cross products weighted by the product of some restricted variables. */
  weightedBy(weights: NumberVariable[]): CrossProducts {
    if (weights.length === 0) return this.products;
    const key = JSON.stringify(weights.map(identify));
    return memoize(this.weighted, key, () => new CrossProducts(this.rowCount, buildBlock([], weights).values));
  }
}

/** The first factor's level changes fastest from cell to cell. */
export function buildBlock(factors: Factor[], numbers: NumberVariable[]): Block {
  const size = factors.reduce((cells, { levels }) => cells * levels.length, 1);
  const values = numbers.length ? numbers.map((number) => number.values).reduce((a, b) => product(a, b)) : undefined;
  const extent = numbers.length === 1 ? numbers[0].extent : undefined;
  if (factors.length < 2) return { size, codes: factors[0]?.codes, values, extent, shift: 0 };
  const codes = allocateCodes(factors[0].codes.length, size);
  let stride = 1;
  for (const factor of factors) {
    for (let row = 0; row < codes.length; row++) codes[row] += stride * factor.codes[row];
    stride *= factor.levels.length;
  }
  return { size, codes, values, shift: 0 };
}

/** `rows` are in order; without them, every row is meant. */
function complement(rows: Uint32Array | undefined, rowCount: number): Uint32Array {
  const others = new Uint32Array(rows ? rowCount - rows.length : 0);
  for (let row = 0, passed = 0, found = 0; found < others.length; row++) {
    if (rows?.[passed] === row) passed++;
    else others[found++] = row;
  }
  return others;
}

/** The count of levels tells a factor from the same one with its gaps as a level. */
export function identify(variable: Variable): string {
  return isFactor(variable) ? `${variable.levels.length} ${variable.atom.key}` : identityOf(variable.atom);
}

function restrictNumbers(variable: NumberVariable, rows: Uint32Array): NumberVariable {
  const values = gather(variable.values, rows);
  const parts = variable.parts?.map((part) => restrictNumbers(part, rows));
  return { ...variable, values, parts, extent: extentOf(values), hasGaps: false };
}

function restrictFactor(factor: Factor, rows: Uint32Array): Factor {
  const codes = gather(factor.codes, rows);
  const counts = countCodes(codes, factor.levels.length);
  let next = 0;
  const mapping = Uint32Array.from(counts, (count) => (count > 0 ? next++ : 0));
  return {
    ...factor,
    codes: next < counts.length ? recodeInto(codes, codes, mapping) : codes,
    levels: factor.levels.filter((_, level) => counts[level] > 0),
    numbers: factor.numbers?.filter((_, level) => counts[level] > 0),
    counts: [...counts].filter((count) => count > 0),
    hasGaps: false,
    hasGapLevel: factor.hasGapLevel && counts[counts.length - 1] > 0,
  };
}

/** Where most values lie, from a sample of them. */
function bulkOf(values: Float64Array): { median: number; spread: number } {
  const count = Math.min(values.length, 64);
  const sample = new Float64Array(count).map((_, at) => values[Math.floor((at * values.length) / count)]).sort();
  const median = sample[count >> 1];
  const distances = sample.map((value) => Math.abs(value - median)).filter((distance) => distance > 0);
  return { median, spread: distances.sort().at((distances.length - 1) >> 1) ?? Infinity };
}
