interface Store<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

export function memoize<Key, Value>(store: Store<Key, Value>, key: Key, compute: () => Value): Value {
  let value = store.get(key);
  if (value === undefined) store.set(key, (value = compute()));
  return value;
}

/** As `memoize`, but keeps only the `most` entries that were used last. */
export function memoizeRecent<Key, Value>(store: Map<Key, Value>, most: number, key: Key, compute: () => Value): Value {
  const value = store.get(key) ?? compute();
  store.delete(key);
  store.set(key, value);
  for (const oldest of store.keys()) {
    if (store.size <= most) break;
    store.delete(oldest);
  }
  return value;
}

/** A function that computes its value once for each object. */
export function oncePer<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => memoize(known, key, () => compute(key));
}

export function once<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}

/** The indices of the items that have each key. Neighbours mostly share theirs, and then need no look-up. */
export function indicesBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key | undefined): Map<Key, number[]> {
  const groups = new Map<Key, number[]>();
  let latest: Key | undefined = undefined;
  let members: number[] = [];
  for (let index = 0; index < items.length; index++) {
    const key = keyOf(items[index]);
    if (key === undefined) continue;
    if (key !== latest) [latest, members] = [key, memoize(groups, key, () => [])];
    members.push(index);
  }
  return groups;
}
