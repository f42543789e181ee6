/** Shuffles in place, the same way for the same seed, with Park and Miller's minimal standard generator. */
export function shuffle<Items extends { length: number; [index: number]: unknown }>(items: Items, seed: number): Items {
  let state = seed;
  for (let index = items.length - 1; index > 0; index--) {
    state = (state * 48_271) % 2_147_483_647;
    const other = state % (index + 1);
    [items[index], items[other]] = [items[other], items[index]];
  }
  return items;
}

/** All rows, or an even spread of `most` that falls in with no period of the data. */
export function spreadRows(rowCount: number, most: number): Uint32Array {
  const stride = Math.max(1, rowCount / most);
  return new Uint32Array(Math.min(rowCount, most)).map((_, at) => stride * at + ((at * 0.618) % 1) * (stride - 1));
}

/** Multiples of the golden ratio lie evenly between 0 and 1. */
export function scatter(index: number): number {
  return (index * 0.618033988749895) % 1;
}
