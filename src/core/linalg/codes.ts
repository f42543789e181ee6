/** Level codes, in the narrowest array that holds them. */
export type Codes = Uint8Array | Uint16Array | Uint32Array;

export type Allocate = (bytes: number) => ArrayBufferLike;

export function allocateCodes(
  length: number,
  distinct: number,
  allocate: Allocate = (bytes) => new ArrayBuffer(bytes),
): Codes {
  if (distinct <= 2 ** 8) return new Uint8Array(allocate(length));
  return distinct <= 2 ** 16 ? new Uint16Array(allocate(2 * length)) : new Uint32Array(allocate(4 * length));
}

/** Writes `mapping[code]` for each code into `target`. */
export function recodeInto(target: Codes, codes: Codes, mapping: Uint32Array): Codes {
  for (let row = 0; row < codes.length; row++) target[row] = mapping[codes[row]];
  return target;
}

export function countCodes(codes: Codes, distinct: number): Float64Array {
  const counts = new Float64Array(distinct);
  for (let row = 0; row < codes.length; row++) counts[codes[row]]++;
  return counts;
}

/** The entries at `rows`, in an array of the same kind. */
export function gather<Values extends Codes | Float64Array>(values: Values, rows: Uint32Array): Values {
  const picked = new (values.constructor as new (length: number) => Values)(rows.length);
  for (let index = 0; index < rows.length; index++) picked[index] = values[rows[index]];
  return picked;
}

/** The indices below `length` that pass the test, or only the first `most`. */
export function indicesWhere(length: number, test: (index: number) => boolean, most = length): Uint32Array {
  const indices = new Uint32Array(Math.min(length, most));
  let count = 0;
  for (let index = 0; index < length && count < most; index++) if (test(index)) indices[count++] = index;
  return indices.slice(0, count);
}
