import type { Sparse, SparseDraft } from './vector';

/** Adds up sparse vectors, at a cost that follows their entries and not their length. */
export class SparseSum {
  private readonly totals: Float64Array;
  private readonly isTouched: Uint8Array;
  private readonly result: SparseDraft = { indices: [], values: [] };
  private readonly touched: Int32Array;
  private count = 0;

  constructor(length: number) {
    this.totals = new Float64Array(length);
    this.isTouched = new Uint8Array(length);
    this.touched = new Int32Array(length);
  }

  add({ indices, values }: Sparse, scale = 1): this {
    const { totals, isTouched } = this;
    for (let at = 0; at < indices.length; at++) {
      const index = indices[at];
      if (!isTouched[index]) this.touched[this.count++] = index;
      isTouched[index] = 1;
      totals[index] += scale * values[at];
    }
    return this;
  }

  /** The sum so far, with no index repeated. The next one starts from zero, and overwrites this result. */
  take(): Sparse {
    const { touched, totals, isTouched, result, count } = this;
    for (let at = 0; at < count; at++) {
      const index = (result.indices[at] = touched[at]);
      result.values[at] = totals[index];
      totals[index] = isTouched[index] = 0;
    }
    if (result.indices.length > count) result.indices.length = result.values.length = count;
    this.count = 0;
    return result;
  }
}
