import { memoize } from '../base/memoize';
import { gather } from '../linalg/codes';
import { range, sum } from '../linalg/vector';

/** A smaller sum of squares of the outcomes is rounding error. */
const leastSpread = 1e-9;

// How much of a target one column explains: of its variance or, for classes, of its entropy.

/** The target on some rows: numbers, or the codes of classes. */
export interface Outcomes {
  values: Float64Array;
  isClasses: boolean;
}

/** The sum of squares about the mean of the values that it has been given, or their entropy times their count. */
class Spread {
  private count = 0;
  private total = 0;
  private squares = 0;
  private readonly counts: number[] = [];

  constructor(private readonly isClasses: boolean) {}

  /** Returns the spread so far. */
  add(value: number): number {
    this.count++;
    if (!this.isClasses) {
      this.total += value;
      this.squares += value ** 2;
      return this.squares - this.total ** 2 / this.count;
    }
    const before = this.counts[value] ?? 0;
    this.counts[value] = before + 1;
    this.total += timesLog(before + 1) - timesLog(before);
    return timesLog(this.count) - this.total;
  }
}

function timesLog(count: number): number {
  return count && count * Math.log(count);
}

/** The spread of each start of the values. */
function runningSpread(values: Float64Array, isClasses: boolean): Float64Array {
  const spread = new Spread(isClasses);
  const spreads = new Float64Array(values.length);
  for (let at = 0; at < values.length; at++) spreads[at] = spread.add(values[at]);
  return spreads;
}

/** What is left and how many figures it took, as a share explained. Without rows to spare, anything is explained. */
function adjusted(left: number, figures: number, { values, isClasses }: Outcomes): number {
  const whole = runningSpread(values, isClasses).at(-1) ?? 0;
  const { length } = values;
  return whole > leastSpread && 2 * figures <= length ? 1 - left / (length - figures) / (whole / (length - 1)) : NaN;
}

/** NaN for an identifier, and for a target that does not vary. */
export function explainedByLevels(codes: ArrayLike<number>, outcomes: Outcomes): number {
  const levels = new Map<number, { spread: Spread; left: number }>();
  outcomes.values.forEach((value, row) => {
    const level = memoize(levels, codes[row], () => ({ spread: new Spread(outcomes.isClasses), left: 0 }));
    level.left = level.spread.add(value);
  });
  return adjusted(sum([...levels.values()].map(({ left }) => left)), levels.size, outcomes);
}

/** By ranges of the number, each cut in two where that helps most, `depth` times over. */
export function explainedByNumbers(numbers: Float64Array, outcomes: Outcomes, depth: number): number {
  const order = new Uint32Array(range(numbers.length).sort((a, b) => numbers[a] - numbers[b]));
  const sorted = gather(numbers, order);
  const values = gather(outcomes.values, order);
  const { isClasses } = outcomes;
  let figures = 1;
  const leftIn = (start: number, end: number, rest: number): number => {
    const before = runningSpread(values.subarray(start, end), isClasses);
    const whole = before[end - start - 1];
    if (rest === 0 || whole < leastSpread || sorted[start] === sorted[end - 1] || 4 * (figures + 2) > values.length)
      return whole;
    const after = runningSpread(values.slice(start, end).reverse(), isClasses);
    let cut = start;
    let least = Infinity;
    for (let at = start + 1; at < end; at++) {
      const left = before[at - start - 1] + after[end - at - 1];
      if (!(sorted[at] > sorted[at - 1] && left < least)) continue;
      cut = at;
      least = left;
    }
    // A cut takes its place and a mean.
    figures += 2;
    return leftIn(start, cut, rest - 1) + leftIn(cut, end, rest - 1);
  };
  return adjusted(leftIn(0, values.length, depth), figures, outcomes);
}
