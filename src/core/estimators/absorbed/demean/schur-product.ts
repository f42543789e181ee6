import { Arena, roundUp } from '../../../linalg/dense/arena';

/** The entries that a kernel takes at a time, unless one mover has more. */
const chunkLength = 2000;

/**
 * Products with the Schur complement of the first grouping. A solve takes many, so the entries stay in a memory
 * of the kernels. Room that is never written to costs nothing.
 */
export class SchurProduct {
  /** Mover m has the entries from `starts[m]` up to `starts[m + 1]`. */
  readonly starts: Int32Array;
  /** For each later grouping, each entry's node. */
  readonly nodes: Int32Array[];
  readonly entryWeights: Float64Array;
  /** What is multiplied: an effect for each node. */
  readonly effects: Float64Array;
  private readonly image: Float64Array;
  private readonly sums: Float64Array;
  private readonly kernels: Arena['kernels'];

  constructor(most: { movers: number; entries: number }, ways: number, nodeCount: number) {
    const room = most.entries + 2;
    const arena = new Arena(most.movers + 2 * nodeCount + (2 + ways / 2) * room, { lasts: true });
    this.kernels = arena.kernels;
    this.starts = arena.codes(most.movers + 1);
    this.nodes = Array.from({ length: ways }, () => arena.codes(room));
    this.effects = arena.numbers(nodeCount);
    this.image = arena.numbers(nodeCount);
    this.entryWeights = arena.numbers(room);
    this.sums = arena.numbers(room);
  }

  /** Each entry's effect less its mover's mean, summed by node. The next call writes over it. */
  multiply(moverCount: number): Float64Array {
    const { starts } = this;
    this.image.fill(0);
    for (let first = 0, last = 1; first < moverCount; first = last++) {
      while (last < moverCount && starts[last + 1] - starts[first] <= chunkLength) last++;
      this.addRun(first, last);
    }
    return this.image;
  }

  private addRun(first: number, last: number): void {
    const { kernels, starts, nodes } = this;
    const image = this.image.byteOffset;
    const effects = this.effects.byteOffset;
    const weights = this.entryWeights.byteOffset;
    const movers = starts.byteOffset + 4 * first;
    const start = starts[first];
    const count = starts[last] - starts[first];
    const sums = this.sums.fill(0, 0, count).byteOffset;
    for (const own of nodes) kernels.addCells(sums, own.byteOffset + 4 * start, effects, roundUp(count, 2));
    kernels.weighDeviations(sums, weights + 8 * start, movers, last - first);
    for (const own of nodes) kernels.totalCells(sums, own.byteOffset + 4 * start, image, count);
  }
}
