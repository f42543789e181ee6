import { isFactor, isPresent, type Factor, type NumberVariable, type Variable } from '../design/variable';

// Quick looks at one or two variables, on the rows where they are present. Most end within a few rows.

export function isConstant(variable: Variable): boolean {
  if (isFactor(variable)) return variable.levels.length === 1;
  const first = variable.values.find(Number.isFinite);
  return first !== undefined && variable.values.every((value) => value === first || !Number.isFinite(value));
}

export interface Pair {
  cause: 'equivalent' | 'nested';
  /** For `nested`, the first determines the second. */
  variables: [Variable, Variable];
}

/** The pairs in which one variable determines the other: equivalents first, then the closest nestings. */
export function relatedPairs(variables: Variable[], checkpoint: () => void): Pair[] {
  const pairs = variables.flatMap((a, index) => {
    checkpoint();
    return variables.slice(index + 1).flatMap((b) => relate(a, b) ?? []);
  });
  const fineness = (variable: Variable): number => (isFactor(variable) ? variable.levels.length : 0);
  return pairs.sort(
    (a, b) =>
      a.cause.localeCompare(b.cause) ||
      fineness(a.variables[0]) - fineness(b.variables[0]) ||
      fineness(b.variables[1]) - fineness(a.variables[1]),
  );
}

export function relate(a: Variable, b: Variable): Pair | undefined {
  if (!isFactor(a) && !isFactor(b)) return mayBeAffine(a, b) ? { cause: 'equivalent', variables: [a, b] } : undefined;
  for (const [fine, coarse] of [
    [a, b],
    [b, a],
  ]) {
    const images = isFactor(fine) ? imagesUnder(fine, coarse) : undefined;
    if (!images) continue;
    return new Set(images).size === images.length
      ? { cause: 'equivalent', variables: [a, b] }
      : { cause: 'nested', variables: [fine, coarse] };
  }
  return undefined;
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
function mayBeAffine({ values: x }: NumberVariable, { values: y }: NumberVariable): boolean {
  let first = -1;
  let slope = NaN;
  let step = 0;
  for (let row = 0; row < x.length; row++) {
    if (!Number.isFinite(x[row] + y[row])) continue;
    if (first < 0) first = row;
    const [across, up] = [x[row] - x[first], y[row] - y[first]];
    if (step === 0 && Math.abs(across) > 1e-11 * Math.abs(x[row])) [step, slope] = [across, up / across];
    const size =
      Math.abs(y[row]) + Math.abs(y[first]) + (step ? Math.abs(slope) * (Math.abs(x[row]) + Math.abs(x[first])) : 0);
    if (Math.abs(up - (step ? slope * across : 0)) > 1e-11 * size * (1 + (step ? Math.abs(across / step) : 0)))
      return false;
  }
  return step !== 0 && slope !== 0;
}
