import type { Data } from './data';
import { type Random, times } from './random';

export function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());
}

export function poissonCount(random: Random, mean: number): number {
  let count = 0;
  for (let time = -Math.log(1 - random.next()); time < mean; count++) time -= Math.log(1 - random.next());
  return count;
}

/** With mean 1. */
export function gammaNoise(random: Random, shape: number): number {
  return times(shape, () => -Math.log(1 - random.next())).reduce((a, b) => a + b) / shape;
}

/** Predictors, weights and clusters, with a target for each kind of family. */
export function outcomeTable(random: Random, rowCount = random.integer(120, 300)): Data {
  const column = <Cell>(make: (row: number) => Cell) => times(rowCount, make);
  const round = (value: number) => Number(value.toPrecision(6));
  const x = column(() => round(2 * random.next() - 1));
  const z = column(() => round(normal(random)));
  const g = column(() => random.pick(['a', 'b', 'c']));
  const slope = random.next() - 0.5;
  const signal = column((row) => slope * x[row] + 0.1 * z[row] + { a: 0, b: 0.3, c: -0.2 }[g[row]]!);
  const trials = column(() => random.integer(2, 30));
  const chance = (row: number) => 0.3 * Math.exp(signal[row] / 2);
  const wins = column((row) => times(trials[row], () => random.chance(chance(row))).filter(Boolean).length);
  const unit = random.pick([1e-4, 1, 1e4]);
  return {
    x,
    z,
    g,
    trials,
    wins,
    h: column(() => random.pick(['u', 'v'])),
    w: column(() => random.integer(1, 4)),
    site: column(() => `s${random.integer(1, 25)}`),
    exposure: column(() => round(0.8 + 0.4 * random.next())),
    event: column((row) => Number(random.chance(chance(row)))),
    count: column((row) => poissonCount(random, 8 * Math.exp(signal[row]) * gammaNoise(random, 4))),
    amount: column((row) => round(unit * Math.exp(signal[row]) * gammaNoise(random, 6))),
    kind: column((row) =>
      random.chance(chance(row)) ? 'p' : random.pick(x[row] > 0 ? ['q', 'r', 's', 's'] : ['q', 'r', 's']),
    ),
  };
}
