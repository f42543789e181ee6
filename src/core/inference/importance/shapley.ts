import type { Checkpoint } from '../../base/checkpoint';
import { shuffle } from '../../linalg/shuffle';
import { addScaled, largest, range, sum } from '../../linalg/vector';

/** Players who join in groups, which leave in the reverse order. */
export interface Coalition {
  /** For each player, about the work that it brings. */
  sizes: number[];
  /** After each of the group, what all who have joined are worth, as a share of the whole. */
  join(group: number[]): number[];
  leave(): void;
}

const mostExact = 10;
/** The standard error of a value, at which 0.01 is over three of them. */
const wantedError = 0.0028;
/** In multiply-adds, for each band of places: cheap ones are sampled this far anyway, and dear ones no further. */
const leastWork = 3e6;
const mostWork = 3e9;

/** Each player's average gain over all orders of joining (Shapley 1953). */
export function shapleyValues(coalition: Coalition, checkpoint: Checkpoint): Float64Array {
  const count = coalition.sizes.length;
  if (count <= mostExact) return exactValues(coalition, checkpoint);
  const values = new Float64Array(count);
  const bandCount = Math.ceil(Math.log2(count));
  for (let end = count; end > 0; end >>= 1)
    addScaled(values, gainsAt(coalition, end >> 1, end, wantedError / Math.sqrt(bandCount), checkpoint));
  return values;
}

function exactValues(coalition: Coalition, checkpoint: Checkpoint): Float64Array {
  const { sizes } = coalition;
  const count = sizes.length;
  const largestFirst = range(count).sort((a, b) => sizes[b] - sizes[a]);
  const values = new Float64Array(count);
  const factorial = (n: number): number => (n > 1 ? n * factorial(n - 1) : 1);
  const weightAfter = range(count).map(
    (before) => (factorial(before) * factorial(count - before - 1)) / factorial(count),
  );
  const visit = (from: number, members: number[]): void => {
    checkpoint('Sharing the credit');
    largestFirst.slice(from).forEach((player, at) => {
      const all = [...members, player];
      const [worth] = coalition.join([player]);
      values.forEach(
        (_, each) =>
          (values[each] += worth * (all.includes(each) ? weightAfter[members.length] : -weightAfter[all.length])),
      );
      visit(from + at + 1, all);
      coalition.leave();
    });
  };
  visit(0, []);
  return values;
}

/**
 * The part of each value that is gained at the places from `start` up to `end`. Gains vary most at early places, where
 * an order costs least, so each band is sampled by itself. A random order is turned until every player has been in the band.
 */
function gainsAt(
  coalition: Coalition,
  start: number,
  end: number,
  error: number,
  checkpoint: Checkpoint,
): Float64Array {
  const count = coalition.sizes.length;
  const width = end - start;
  const [totals, squares, samples] = [0, 1, 2].map(() => new Float64Array(count));
  const cost = (count / width) * (((sum(coalition.sizes) * end) / count) ** 3 / 6 + 300 * end);
  for (let round = 1; ; round++) {
    checkpoint('Sharing the credit');
    const order = shuffle(range(count), 7919 * round + end);
    for (let turn = 0; turn < count; turn += width) {
      const group = range(end).map((place) => order[(turn + place) % count]);
      const worths = coalition.join(group);
      coalition.leave();
      for (let place = start; place < end; place++) {
        const gain = worths[place] - (worths[place - 1] ?? 0);
        totals[group[place]] += gain;
        squares[group[place]] += gain ** 2;
        samples[group[place]]++;
      }
    }
    const variance = largest(samples.map((n, player) => (squares[player] - totals[player] ** 2 / n) / (n * (n - 1))));
    const isSettled = round >= 3 && round * cost >= leastWork && (width / count) * Math.sqrt(variance) <= error;
    if (isSettled || end === 1 || round * cost > mostWork)
      return totals.map((total, player) => (total / samples[player]) * (width / count));
  }
}
