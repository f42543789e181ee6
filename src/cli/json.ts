import { memoize } from '../core/base/memoize';

const sliceLength = 200;

/**
 * As `JSON.stringify`, with each long list in slices: one text of many megabytes takes twice the time. A list inside a
 * field may occur twice, as a factor's levels do, and is then spelled once.
 */
export function* jsonParts(value: unknown, known = new Map<unknown[], string[]>(), depth = 0): Generator<string> {
  if (isLongList(value)) yield* depth > 1 ? memoize(known, value, () => [...slicesOf(value)]) : slicesOf(value);
  else if (!holdsLongList(value)) yield JSON.stringify(value ?? null);
  else if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) {
      yield index > 0 ? ',' : '[';
      yield* jsonParts(item, known, depth + 1);
    }
    yield ']';
  } else {
    const fields = Object.entries(value).filter(([, field]) => field !== undefined);
    for (const [index, [key, field]] of fields.entries()) {
      yield `${index > 0 ? ',' : '{'}${JSON.stringify(key)}:`;
      yield* jsonParts(field, known, depth + 1);
    }
    yield '}';
  }
}

function* slicesOf(list: unknown[]): Generator<string> {
  for (let start = 0; start < list.length; start += sliceLength)
    yield `${start > 0 ? ',' : '['}${JSON.stringify(list.slice(start, start + sliceLength)).slice(1, -1)}`;
  yield ']';
}

function isLongList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.length > sliceLength;
}

function holdsLongList(value: unknown): value is object {
  return typeof value === 'object' && !!value && (isLongList(value) || Object.values(value).some(holdsLongList));
}
