import { codeNumbers, gather, groupByCode, type Grouping, type Groups } from '../../linalg/codes';
import { concatenate, countBelow, finiteOrNull, range, sum } from '../../linalg/vector';

/** Rows that are at risk after their start and up to their stop. */
export interface Spells {
  /** Absent if all are at risk from the first. */
  starts?: Float64Array;
  stops: Float64Array;
  /** 1 where it ends with the event. */
  events: Float64Array;
  strata: Grouping;
  weights?: Float64Array;
  frequencies?: Float64Array;
}

/** Who is at risk when. The times of events are numbered, in order within one stratum after another. */
export class RiskSets {
  readonly times: Float64Array;
  /** Each stratum's first time, and then their count. */
  readonly firstTimes = [0];
  /** A row is at risk from its `first` time to its `last`. If it never is, both are the count of times. */
  readonly first: Uint32Array;
  readonly last: Uint32Array;
  /** At each time: how many events there are, and their weight. */
  readonly counts: Float64Array;
  readonly totals: Float64Array;
  private readonly byFirst: Groups;
  private readonly byLast: Groups;

  constructor(readonly spells: Spells) {
    const { starts, stops, events, strata, weights, frequencies } = spells;
    const members = groupByCode(strata.codes, strata.size);
    const timesIn = range(strata.size).map((stratum) => {
      const rows = members.rows.subarray(members.starts[stratum], members.starts[stratum + 1]);
      const ending = rows.filter((row) => events[row]);
      const sorted = gather(stops, ending).sort();
      return sorted.filter((time, at) => time !== sorted[at - 1]);
    });
    this.times = concatenate(timesIn);
    for (const { length } of timesIn) this.firstTimes.push(this.firstTimes[this.firstTimes.length - 1] + length);
    const { length: count } = this.times;
    [this.first, this.last] = [0, 1].map(() => new Uint32Array(stops.length).fill(count));
    [this.counts, this.totals] = [0, 1].map(() => new Float64Array(count));
    for (let row = 0; row < stops.length; row++) {
      const stratum = strata.codes[row];
      const first = starts ? this.timesUpTo(stratum, starts[row]) : this.firstTimes[stratum];
      const last = this.timesUpTo(stratum, stops[row]) - 1;
      if (last < first) continue;
      this.first[row] = first;
      this.last[row] = last;
      this.counts[last] += events[row] * (frequencies?.[row] ?? 1);
      this.totals[last] += events[row] * (weights?.[row] ?? 1);
    }
    [this.byFirst, this.byLast] = [this.first, this.last].map((codes) => groupByCode(codes, count + 1));
  }

  /** The number after that of a stratum's last time up to this one. */
  timesUpTo(stratum: number, time: number): number {
    const from = this.firstTimes[stratum];
    const own = this.times.subarray(from, this.firstTimes[stratum + 1]);
    const below = countBelow(own, time);
    return from + below + Number(own[below] === time);
  }

  /** Goes back through each stratum's times. With `reset`, the rows that are at risk at its first time do not leave. */
  sweep({ reset, enter, at, leave }: Sweeper): void {
    const { firstTimes, byFirst, byLast } = this;
    for (let stratum = 0; stratum + 1 < firstTimes.length; stratum++) {
      reset?.();
      for (let time = firstTimes[stratum + 1] - 1; time >= firstTimes[stratum]; time--) {
        for (let next = byLast.starts[time]; next < byLast.starts[time + 1]; next++) enter(byLast.rows[next]);
        at(time);
        if (reset && time === firstTimes[stratum]) break;
        for (let next = byFirst.starts[time]; next < byFirst.starts[time + 1]; next++) leave(byFirst.rows[next]);
      }
    }
  }

  /** Within each stratum, the sum of some values over the times up to each. */
  running(values: Float64Array): Float64Array {
    const sums = values.slice();
    for (let stratum = 0; stratum + 1 < this.firstTimes.length; stratum++)
      for (let time = this.firstTimes[stratum] + 1; time < this.firstTimes[stratum + 1]; time++)
        sums[time] += sums[time - 1];
    return sums;
  }

  /** At each time, the sum of some values over the rows at risk, and over those with the event. */
  sumsOf(values: Float64Array): { atRisk: Float64Array; ending: Float64Array } {
    const [atRisk, ending] = [0, 1].map(() => new Float64Array(this.times.length));
    const { events } = this.spells;
    let total = 0;
    this.sweep({
      reset: () => (total = 0),
      enter: (row) => {
        total += values[row];
        ending[this.last[row]] += events[row] * values[row];
      },
      at: (time) => (atRisk[time] = total),
      leave: (row) => (total -= values[row]),
    });
    return { atRisk, ending };
  }

  /** Kaplan and Meier's chance of lasting past each time. */
  lasting(): Float64Array {
    const { atRisk, ending } = this.sumsOf(this.spells.weights ?? new Float64Array(this.last.length).fill(1));
    return this.running(ending.map((count, time) => Math.log1p(-Math.min(1, count / atRisk[time])))).map(Math.exp);
  }
}

interface Sweeper {
  reset?: () => void;
  enter: (row: number) => void;
  at: (time: number) => void;
  leave: (row: number) => void;
}

/** Harrell's C over the pairs within each of some sets of rows. */
export function concordanceOf(parts: { sets: RiskSets; risks: Float64Array }[]): number | null {
  const all = parts.map(({ sets, risks }) => concordantPairs(sets, risks));
  return finiteOrNull(sum(all.map(({ agreeing }) => agreeing)) / sum(all.map(({ pairs }) => pairs)));
}

/** The weight of pairs, and of those in which the higher risk ended first. Tied risks count half. */
function concordantPairs(sets: RiskSets, risks: Float64Array): { agreeing: number; pairs: number } {
  const { events, weights } = sets.spells;
  const { codes, distinct } = codeNumbers(risks);
  // A Fenwick tree of the weight at risk, by rank of risk.
  const tree = new Float64Array(distinct.length + 1);
  const add = (row: number, sign: number): void => {
    for (let at = codes[row] + 1; at < tree.length; at += at & -at) tree[at] += sign * (weights?.[row] ?? 1);
  };
  const below = (rank: number): number => {
    let total = 0;
    for (let at = rank; at > 0; at -= at & -at) total += tree[at];
    return total;
  };
  const found = { agreeing: 0, pairs: 0 };
  const ending: number[] = [];
  sets.sweep({
    enter: (row) => (events[row] ? ending.push(row) : add(row, 1)),
    at() {
      for (const row of ending) {
        found.agreeing += ((weights?.[row] ?? 1) * (below(codes[row]) + below(codes[row] + 1))) / 2;
        found.pairs += (weights?.[row] ?? 1) * below(distinct.length);
      }
      for (const row of ending.splice(0)) add(row, 1);
    },
    leave: (row) => add(row, -1),
  });
  return found;
}
