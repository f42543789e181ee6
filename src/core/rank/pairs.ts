import { isFactor, isPresent, type Factor, type NumberVariable, type Variable } from '../design/variable';

/** A point this near a line, for its size, lies on it. */
const onLine = 1e-11;

// Quick looks at one or two variables, on the rows where they are present. Most end within a few rows.

export function isConstant(variable: Variable): boolean {
  if (isFactor(variable)) return variable.levels.length === 1;
  return variable.extent.low === variable.extent.high;
}

export interface Pair {
  cause: 'equivalent' | 'nested';
  /** For `nested`, the first determines the second. */
  variables: [Variable, Variable];
  /** The least rank of their columns, with an intercept. */
  rank: number;
}

/** The pairs in which one variable determines the other: equivalents first, then the closest nestings. With gaps, a pair needs `spareRows` more rows than it has free weights. */
export function relatedPairs(variables: Variable[], checkpoint: () => void, spareRows = 0): Pair[] {
  const masks = variables.map((variable) => (variable.hasGaps ? presenceMask(variable) : undefined));
  const pairs: Pair[] = [];
  variables.forEach((a, index) => {
    checkpoint();
    for (let other = index + 1; other < variables.length; other++) {
      const shared = sharedRows(masks[index], masks[other]);
      const pair = shared && shared.count <= spareRows ? undefined : relate(a, variables[other], shared?.first);
      if (pair && (shared?.count ?? Infinity) >= pair.rank + spareRows) pairs.push(pair);
    }
  });
  const fineness = (variable: Variable): number => (isFactor(variable) ? variable.levels.length : 0);
  return pairs.sort(
    (a, b) =>
      a.cause.localeCompare(b.cause) ||
      fineness(a.variables[0]) - fineness(b.variables[0]) ||
      fineness(b.variables[1]) - fineness(a.variables[1]),
  );
}

/** One bit for each row in which the variable is present. */
function presenceMask(variable: Variable): Int32Array {
  const { length } = isFactor(variable) ? variable.codes : variable.values;
  const mask = new Int32Array(Math.ceil(length / 32));
  for (let row = 0; row < length; row++) mask[row >> 5] |= Number(isPresent(variable, row)) << (row & 31);
  return mask;
}

/** The first row that both have, and how many they do. Counting stops at a few hundred. */
function sharedRows(a?: Int32Array, b?: Int32Array): { first: number; count: number } | undefined {
  const left = a ?? b;
  const right = b ?? a;
  if (!left || !right) return undefined;
  let first = -1;
  let count = 0;
  for (let word = 0; word < left.length; word++) {
    let bits = left[word] & right[word];
    if (bits === 0) continue;
    if (first < 0) first = 32 * word + 31 - Math.clz32(bits & -bits);
    bits -= (bits >>> 1) & 0x55555555;
    bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
    count += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
    if (count > 300) return { first, count: Infinity };
  }
  return { first, count };
}

/** No row before `start` has both. */
export function relate(a: Variable, b: Variable, start = 0): Pair | undefined {
  if (!isFactor(a) && !isFactor(b))
    return mayBeAffine(a, b, start) ? { cause: 'equivalent', variables: [a, b], rank: 1 } : undefined;
  const forward = isFactor(a) ? imagesUnder(a, b) : undefined;
  const images = forward ?? (isFactor(b) ? imagesUnder(b, a) : undefined);
  if (!images) return undefined;
  const rank = images.length;
  if (new Set(images).size === rank) return { cause: 'equivalent', variables: [a, b], rank };
  return { cause: 'nested', variables: forward ? [a, b] : [b, a], rank };
}

/** The one value of `other` at each level of the factor that occurs beside it, or undefined if a level has two. */
function imagesUnder({ codes, levels }: Factor, other: Variable): Float64Array | undefined {
  const values = isFactor(other) ? other.codes : other.values;
  const images = new Float64Array(levels.length).fill(NaN);
  for (let row = 0; row < codes.length; row++) {
    const level = codes[row];
    if (level === levels.length || images[level] === values[row] || !isPresent(other, row)) continue;
    if (!Number.isNaN(images[level])) return undefined;
    images[level] = values[row];
  }
  return images.filter((image) => !Number.isNaN(image));
}

/** Whether all points lie near the line through the first two. The rank decision has the last word. */
function mayBeAffine({ values: x }: NumberVariable, { values: y }: NumberVariable, start: number): boolean {
  let first = -1;
  let slope = NaN;
  let step = 0;
  for (let row = start; row < x.length; row++) {
    if (!Number.isFinite(x[row] + y[row])) continue;
    if (first < 0) first = row;
    const across = x[row] - x[first];
    const up = y[row] - y[first];
    if (step === 0 && Math.abs(across) > onLine * Math.abs(x[row])) [step, slope] = [across, up / across];
    const size =
      Math.abs(y[row]) + Math.abs(y[first]) + (step ? Math.abs(slope) * (Math.abs(x[row]) + Math.abs(x[first])) : 0);
    if (Math.abs(up - (step ? slope * across : 0)) > onLine * size * (1 + (step ? Math.abs(across / step) : 0)))
      return false;
  }
  return step !== 0 && slope !== 0;
}
