import fc from 'fast-check';

/** Draws from one seed, so that a failure is reproduced by the seed that fast-check prints. */
export class Random {
  constructor(private state: number) {}

  /** Uniform on [0, 1), by mulberry32. */
  next(): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), 1 | this.state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  integer(least: number, most: number): number {
    return least + Math.floor(this.next() * (most - least + 1));
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.integer(0, items.length - 1)];
  }

  shuffle<Item>(items: readonly Item[]): Item[] {
    return items
      .map((item) => ({ item, key: this.next() }))
      .sort((a, b) => a.key - b.key)
      .map(({ item }) => item);
  }
}

/** Checks a property on seeded draws. PROPERTY_RUNS=20 makes every search twenty times as long. */
export function forSeeds(runs: number, property: (random: Random) => Promise<void>): Promise<void> {
  return fc.assert(
    fc.asyncProperty(fc.noBias(fc.noShrink(fc.nat())), (seed) => property(new Random(seed))),
    { seed: 1, numRuns: runs * Number(process.env.PROPERTY_RUNS ?? 1) },
  );
}

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
