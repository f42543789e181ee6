import type { Sparse } from '../linalg/vector';

/** An entry that has cancelled to this share of what went into it is zero. */
const cancelled = 1e-5;

/**
 * The part of the null space that findings have explained so far. A null vector is fixed by its weights on the
 * dependent columns, so only those are kept, in echelon form.
 */
export class NullSpan {
  private readonly coordinates: Set<number>;
  private readonly rows: { pivot: number; entries: Map<number, number> }[] = [];

  /** Each vector's pivot is its remaining column with the highest `preference`. */
  constructor(
    dependent: Iterable<number>,
    private readonly preference = (column: number): number => column,
  ) {
    this.coordinates = new Set(dependent);
  }

  get isComplete(): boolean {
    return this.rows.length === this.coordinates.size;
  }

  /** Columns whose removal ends every relation that was added, and leaves the design's span as it is. */
  get pivots(): number[] {
    return this.rows.map(({ pivot }) => pivot);
  }

  contains(vector: Sparse): boolean {
    return this.reduce(vector).size === 0;
  }

  /** Returns whether the vector explained anything new. */
  add(vector: Sparse): boolean {
    const entries = this.reduce(vector);
    if (entries.size === 0) return false;
    const pivot = [...entries.keys()].reduce((a, b) => (this.preference(b) > this.preference(a) ? b : a));
    this.rows.push({ pivot, entries });
    return true;
  }

  private reduce({ indices, values }: Sparse): Map<number, number> {
    const rest = new Map(
      indices.flatMap((index, at) => (this.coordinates.has(index) ? [[index, values[at]] as const] : [])),
    );
    for (const { pivot, entries } of this.rows) {
      const lead = rest.get(pivot);
      if (lead === undefined) continue;
      const scale = lead / (entries.get(pivot) as number);
      for (const [index, value] of entries) {
        const left = (rest.get(index) ?? 0) - scale * value;
        if (Math.abs(left) <= cancelled * Math.abs(scale * value)) rest.delete(index);
        else rest.set(index, left);
      }
    }
    return rest;
  }
}
