import { memoize } from '../base/memoize';
import { type Extent, extentOf, chunkLength } from './vector';

/** Level codes, in the narrowest array that holds them. */
export type Codes = Uint8Array | Uint16Array | Uint32Array;

interface ArrayKind<Values> {
  BYTES_PER_ELEMENT: number;
  new (length: number): Values;
  new (buffer: ArrayBufferLike, start: number, length: number): Values;
}

export function codesKind(distinct: number): ArrayKind<Codes> {
  return distinct <= 2 ** 8 ? Uint8Array : distinct <= 2 ** 16 ? Uint16Array : Uint32Array;
}

export function allocateCodes(length: number, distinct: number): Codes {
  return new (codesKind(distinct))(length);
}

/**
 * An array of `needed` entries that starts with `values` and goes on with zeros. It stays in their buffer if that has
 * the room, and else moves to a new one of `capacity` entries. Room costs no memory until it is written to.
 */
export function withRoom<Values extends Codes | Float64Array>(
  kind: ArrayKind<Values>,
  values: Values | undefined,
  { needed, capacity }: { needed: number; capacity: number },
): Values {
  const fits = values instanceof kind && values.buffer.byteLength >= needed * kind.BYTES_PER_ELEMENT;
  const grown = new kind(fits ? values.buffer : new ArrayBuffer(capacity * kind.BYTES_PER_ELEMENT), 0, needed);
  if (values && !fits) grown.set(values);
  return grown;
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

/** The table of `a` by `b`, which has `width` codes. It takes a byte for each cell, unless some count passes `most`. */
export function countPairs(a: Codes, b: Codes, width: number, size: number, most = 255): Codes {
  const counts = allocateCodes(size, most + 1);
  for (let row = 0; row < a.length; row++)
    if (++counts[a[row] * width + b[row]] > most) return countPairs(a, b, width, size, a.length);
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

export function rowsWith(codes: Codes, code: number): number[] {
  const rows = [];
  for (let row = codes.indexOf(code); row >= 0; row = codes.indexOf(code, row + 1)) rows.push(row);
  return rows;
}

/** Group g has the rows from `rows[starts[g]]` up to `rows[starts[g + 1]]`, in order. */
export interface Groups {
  rows: Uint32Array;
  starts: Uint32Array;
}

export function groupByCode(codes: Codes, distinct: number): Groups {
  const counts = countCodes(codes, distinct);
  const starts = new Uint32Array(distinct + 1);
  for (let code = 0; code < distinct; code++) starts[code + 1] = starts[code] + counts[code];
  const rows = new Uint32Array(codes.length);
  const next = starts.slice();
  for (let row = 0; row < codes.length; row++) rows[next[codes[row]]++] = row;
  return { rows, starts };
}

/** The distinct finite numbers in order, and each value's place among them. Any other value has the place after the last. */
export interface Numbering {
  distinct: number[];
  /** How often each occurs. */
  counts: number[];
  codes: Codes;
}

export function codeNumbers(values: Float64Array, extent = extentOf(values)): Numbering {
  return codeWholeNumbers(values, extent) ?? codeAnyNumbers(values);
}

const numberings = new WeakMap<Float64Array, Numbering>();

/** The numbering of values that never change, which a column's levels, clusters and lags then share. */
export function codeColumn(values: Float64Array, extent?: Extent): Numbering {
  return memoize(numberings, values, () => codeNumbers(values, extent));
}

function codeAnyNumbers(values: Float64Array): Numbering {
  const distinct = [...Float64Array.from(new Set(values)).filter(Number.isFinite).sort()];
  const indexOf = new Map(distinct.map((value, index) => [value, index]));
  const codes = allocateCodes(values.length, distinct.length + 1);
  for (let row = 0; row < values.length; row++) codes[row] = indexOf.get(values[row]) ?? distinct.length;
  return { distinct, counts: [...countCodes(codes, distinct.length + 1)].slice(0, -1), codes };
}

/** Ids are mostly whole numbers that lie close together, and then a table takes the place of hashing. */
function codeWholeNumbers(values: Float64Array, { low, high }: Extent): Numbering | undefined {
  if (!(Number.isInteger(low) && Number.isInteger(high) && high - low < 4 * values.length + 1000)) return undefined;
  const table = new Uint32Array(high - low + 2);
  const places = allocateCodes(values.length, table.length);
  for (let start = 0; start < values.length; start += chunkLength)
    if (!placeChunk(places, table, values, low, start)) return undefined;
  const { distinct, counts } = numberPresent(table.subarray(0, -1), low);
  if (distinct.length === table.length - 1) return { distinct, counts, codes: places };
  table[table.length - 1] = distinct.length;
  return { distinct, counts, codes: recodeInto(allocateCodes(values.length, distinct.length + 1), places, table) };
}

/** Notes and counts each value's place in the table, the last unless it is finite. Returns whether the finite ones are whole. */
function placeChunk(places: Codes, table: Uint32Array, values: Float64Array, low: number, start: number): boolean {
  for (let row = start, end = Math.min(values.length, start + chunkLength); row < end; row++) {
    const place = (values[row] - low) | 0;
    if (place + low === values[row]) table[(places[row] = place)]++;
    else if (Number.isFinite(values[row])) return false;
    else places[row] = table.length - 1;
  }
  return true;
}

/** Replaces each count in the table by its number's place among those that occur. */
function numberPresent(table: Uint32Array, low: number): Omit<Numbering, 'codes'> {
  const present: Omit<Numbering, 'codes'> = { distinct: [], counts: [] };
  for (let at = 0; at < table.length; at++) {
    if (table[at] === 0) continue;
    present.counts.push(table[at]);
    table[at] = present.distinct.push(at + low) - 1;
  }
  return present;
}

/** A category, by its code in each row. Every level occurs. */
export interface Grouping {
  codes: Codes;
  size: number;
}

export function sumByCode(values: Float64Array, { codes, size }: Grouping): Float64Array {
  const totals = new Float64Array(size);
  for (let row = 0; row < values.length; row++) totals[codes[row]] += values[row];
  return totals;
}

export function oneGroup(rowCount: number): Grouping {
  return { codes: new Uint8Array(rowCount), size: 1 };
}

/** The rows by their level or, of numbers, by their value. */
export function groupingOf(
  cells: { codes: Codes; levels: string[] } | { values: Float64Array; extent: Extent },
): Grouping {
  if ('codes' in cells) return { codes: cells.codes, size: cells.levels.length };
  const { codes, distinct } = codeColumn(cells.values, cells.extent);
  return { codes, size: distinct.length };
}

/** Whether each level of the inner grouping has all its rows in one level of the outer. */
export function liesWithin(inner: Grouping, { codes }: Grouping): boolean {
  const homes = new Int32Array(inner.size);
  for (let row = 0; row < codes.length; row++) homes[inner.codes[row]] = codes[row];
  return codes.every((code, row) => homes[inner.codes[row]] === code);
}

/** The grouping on some of its rows, with only the levels that occur in them. */
export function groupingOn(grouping: Grouping, rows: Uint32Array | undefined): Grouping {
  if (!rows) return grouping;
  const codes = gather(grouping.codes, rows);
  let size = 0;
  const mapping = new Uint32Array(countCodes(codes, grouping.size)).map((count) => (count > 0 ? size++ : 0));
  return { codes: recodeInto(codes, codes, mapping), size };
}
