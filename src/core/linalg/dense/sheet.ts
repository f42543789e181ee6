import type { Checkpoint } from '../../base/checkpoint';
import { memoize } from '../../base/memoize';
import type { Block, BlockColumn } from '../block-matrix';
import { product } from '../vector';
import { addProducts, mirror, type Rows } from './products';

/** Fewer columns than this are multiplied faster pair by pair, since the kernel's tiles would be mostly empty. */
export const leastSheetColumns = 20;

/** A number, or one level of a factor that has two. More levels are quicker to count than to multiply. */
export function isNarrow({ block, cells }: BlockColumn): boolean {
  return block.size <= 2 && cells.indices.length === 1 && cells.values[0] === 1;
}

/** The cross products of many narrow columns, as one dense matrix. */
export class Sheet {
  readonly values: Float64Array;
  readonly width: number;
  /** Each block's place for each of its cells. */
  private readonly places = new WeakMap<Block, number[]>();

  constructor(columns: BlockColumn[], rowCount: number, weights: Float64Array | undefined, checkpoint: Checkpoint) {
    const width = (this.width = columns.length);
    this.values = new Float64Array(width * width);
    columns.forEach(({ block, cells }, place) => (memoize(this.places, block, () => [])[cells.indices[0]] = place));
    const plain: Rows = { count: width, load: (column, from, into) => loadColumn(columns[column], from, into) };
    const weighted: Rows = {
      count: width,
      load(column, from, into) {
        plain.load(column, from, into);
        product(into, weights?.subarray(from, from + into.length), into);
      },
    };
    const progress = (fraction: number): void => checkpoint('Fitting', fraction);
    addProducts(this, weighted, plain, rowCount, { isLower: true, progress });
    mirror(this.values, width);
  }

  /** −1 if it does not have that cell. */
  placeOf(block: Block, cell: number): number {
    return this.places.get(block)?.[cell] ?? -1;
  }
}

function loadColumn({ block: { codes, values, shift }, cells }: BlockColumn, from: number, into: Float64Array): void {
  const { length } = into;
  const [cell] = cells.indices;
  if (values) for (let i = 0; i < length; i++) into[i] = values[from + i] - shift;
  else into.fill(1);
  if (codes) for (let i = 0; i < length; i++) into[i] *= 1 - (codes[from + i] ^ cell);
}
