import { indicesBy } from '../base/memoize';
import { allocateCodes, codeColumn, type Codes, gather, groupByCode, type Groups } from '../linalg/codes';
import { sum } from '../linalg/vector';
import type { NumberColumn } from './column';

/** What a table's times are counted in: as they are, in calendar months, or in days from Monday to Friday. */
export type TimeScale = 'plain' | 'months' | 'working-days';

/** Each row's place on a regular grid of times. */
export interface Grid {
  scale: TimeScale;
  origin: number;
  step: number;
}

const offGrid = 1e-3;
const leastWorkingDays = 8;
const dayOf = (days: number): Date => new Date(days * 86_400_000);
/** Monday is 0. Day 0 was a Thursday. */
const weekdayOf = (days: number): number => (((days + 3) % 7) + 7) % 7;

const counters: Record<TimeScale, (days: number) => number> = {
  plain: (value) => value,
  months: (days) => 12 * dayOf(days).getUTCFullYear() + dayOf(days).getUTCMonth(),
  'working-days': (days) => 5 * Math.floor((days + 3) / 7) + weekdayOf(days),
};

/** Whole days go by their own clock, so that a change to summer time moves none. */
function timesOf({ values, clock }: NumberColumn): Float64Array {
  return clock?.every((days) => !(days % 1)) ? clock : values;
}

/** The step is the commonest distance between two times. */
export function gridOf(column: NumberColumn): Grid {
  const times = [...codeColumn(timesOf(column)).distinct];
  const areDays = column.type === 'date' && times.every(Number.isInteger);
  const isMonthly = (days: number, at: number): boolean =>
    at === 0 || (days - times[at - 1] > 24 && counters.months(days) > counters.months(times[at - 1]));
  const keepsWeekday = times.length > 2 && times.every((days) => weekdayOf(days) === weekdayOf(times[0]));
  const isWorking = times.length >= leastWorkingDays && times.every((days) => weekdayOf(days) < 5);
  const scale =
    !areDays || keepsWeekday ? 'plain' : times.every(isMonthly) ? 'months' : isWorking ? 'working-days' : 'plain';
  const counted = times.map(counters[scale]);
  const distances = counted.slice(1).map((time, at) => time - counted[at]);
  const [usual = []] = [...indicesBy(distances, (distance) => distance.toPrecision(5))]
    .sort(([a, ours], [b, theirs]) => theirs.length - ours.length || Number(a) - Number(b))
    .map(([, members]) => members);
  return { scale, origin: counted[0], step: sum(usual.map((at) => distances[at])) / usual.length || 1 };
}

/** The steps from the origin to each row: NaN without a time, and a fraction off the grid. */
export function stepsOn({ scale, origin, step }: Grid, column: NumberColumn): Float64Array {
  const { codes, distinct } = codeColumn(timesOf(column));
  const steps = [...distinct].map((time) => {
    const exact = (counters[scale](time) - origin) / step;
    return Math.abs(exact - Math.round(exact)) < offGrid ? Math.round(exact) : exact;
  });
  return new Float64Array(codes).map((code) => steps[code] ?? NaN);
}

/** Finds rows by their unit and their step. */
export class Timeline {
  private readonly byUnit: Groups;
  /** The steps in the order of `byUnit`, rising within each unit. */
  private readonly sorted: Float64Array;

  /** A unit of `unitCount` is a gap. */
  constructor(steps: Float64Array, units: Codes, unitCount: number) {
    const known = allocateCodes(units.length, unitCount + 1);
    for (let row = 0; row < known.length; row++) known[row] = Number.isNaN(steps[row]) ? unitCount : units[row];
    const { rows, starts } = groupByCode(known, unitCount + 1);
    for (let unit = 0; unit < unitCount; unit++) {
      const own = rows.subarray(starts[unit], starts[unit + 1]);
      if (own.some((row, at) => at > 0 && steps[row] < steps[own[at - 1]]))
        own.sort((a, b) => steps[a] - steps[b] || a - b);
    }
    this.byUnit = { rows, starts: starts.subarray(0, unitCount + 1) };
    this.sorted = gather(steps, rows);
  }

  /** The first two rows of one unit at one time, among the first `rowCount`. */
  repeat(rowCount = Infinity): number[] | undefined {
    const { rows, starts } = this.byUnit;
    for (let unit = 0; unit + 1 < starts.length; unit++)
      for (let at = starts[unit] + 1; at < starts[unit + 1]; at++)
        if (this.sorted[at] === this.sorted[at - 1] && rows[at] < rowCount) return [rows[at - 1], rows[at]];
    return undefined;
  }

  /** For each row, that of its unit so many steps earlier. One that has none gets the count of rows. */
  earlier(steps: number): Uint32Array {
    const { rows, starts } = this.byUnit;
    const found = new Uint32Array(rows.length).fill(rows.length);
    for (let unit = 0; unit + 1 < starts.length; unit++) {
      const end = starts[unit + 1];
      for (let at = starts[unit], other = at; at < end; at++) {
        while (other < end && this.sorted[other] < this.sorted[at] - steps) other++;
        if (other < end && this.sorted[other] === this.sorted[at] - steps) found[rows[at]] = rows[other];
      }
    }
    return found;
  }
}
