/** Writes the same columns into any band of whole rows, the first of which is `start`. */
export type BandWriter = (band: Float64Array, start: number) => void;

/** A band of about this many entries stays in the processor's cache. */
const bandLength = 2 ** 13;

/**
 * Where an arrow matrix's run meets its dense columns, by rows. Most entries are zeros, and a factorisation needs only
 * a band of rows at a time, so they are all written out only for those who ask.
 */
export class Border {
  private readonly writers: BandWriter[] = [];

  constructor(
    private readonly height: number,
    private readonly width: number,
    private whole?: Float64Array,
  ) {}

  /** Every entry, to read or to change. */
  get values(): Float64Array {
    return (this.whole ??= this.written(new Float64Array(this.height * this.width), 0));
  }

  add(writer: BandWriter): void {
    if (this.whole) writer(this.whole, 0);
    else this.writers.push(writer);
  }

  /** Visits the rows in order, each at its offset in an array that lasts until the next visit. */
  forEachRow(visit: (row: number, values: Float64Array, offset: number) => void): void {
    const { height, width, whole } = this;
    const step = whole ? height : Math.min(height, Math.ceil(bandLength / width));
    const band = whole ?? new Float64Array(step * width);
    for (let start = 0; start < height; start += step) {
      const count = Math.min(step, height - start);
      if (!whole) this.written(band.subarray(0, count * width), start);
      for (let row = 0; row < count; row++) visit(start + row, band, row * width);
    }
  }

  private written(band: Float64Array, start: number): Float64Array {
    for (const writer of this.writers) writer(band, start);
    return band;
  }
}
