import type { Data } from './data';
import { type Random, times } from './random';

export const factorNames = ['a', 'b', 'c', 'region', 'twin'];
const numberNames = ['x', 'z', 'u', 'total', 'size', 'five'];

/**
 * Small whole numbers and categories, with dependencies for a formula to run into: `a` determines `region` and `size`,
 * `twin` relabels `b`, `total` combines `x` and `z`, and `five` is constant. The targets are `y`, `yes` and `count`.
 */
export function randomTable(random: Random, rowCount = random.integer(8, 60)): Data {
  const codes = (levels: number): number[] =>
    times(rowCount, (row) => (row < levels ? row : random.integer(0, levels - 1)));
  const numbers = (least: number, most: number): number[] => times(rowCount, () => random.integer(least, most));
  const [a, b, c] = [random.integer(3, 4), random.integer(2, 3), 2].map((levels) => random.shuffle(codes(levels)));
  const x = numbers(-4, 4);
  const z = numbers(0, 6);
  const signal = x.map((value, row) => 0.2 * value + 0.3 * a[row] - 0.5 * b[row]);
  return {
    a: a.map((code) => 'pqrs'[code]),
    b: b.map((code) => 'uvw'[code]),
    c: c.map((code) => 'mn'[code]),
    region: a.map((code) => (code < 2 ? 'west' : 'east')),
    twin: b.map((code) => 'kji'[code]),
    x,
    z,
    u: numbers(-2, 3),
    total: x.map((value, row) => 2 * value - z[row] + 1),
    size: a.map((code) => [3, 1, 3, 2][code]),
    five: numbers(5, 5),
    w: numbers(1, 8).map((value) => value / 4),
    f: numbers(1, 3),
    firm: random.shuffle(codes(7)).map((code) => `firm${code}`),
    y: signal.map((value) => Number((10 + 3 * value + 4 * random.next()).toFixed(5))),
    yes: signal.map((value, row) => (row < 2 ? row : Number(random.chance(1 / (1 + Math.exp(-value)))))),
    count: signal.map((value) => Math.floor(random.next() * (2 + 5 * Math.exp(value / 2)))),
  };
}

export interface RandomFormula {
  terms: string[][];
  intercept: boolean;
  right: string;
}

export function randomFormula(random: Random, mostDegree = 3): RandomFormula {
  const drawn = times(random.integer(1, 5), () => {
    const degree = Math.min(mostDegree, random.pick([1, 1, 1, 1, 2, 2, 3]));
    // Products of three numbers would cost the oracle its digits.
    return random
      .shuffle([...factorNames, ...random.shuffle(numberNames).slice(0, degree > 2 ? 2 : 6)])
      .slice(0, degree);
  });
  if (drawn[0].length > 1 && random.chance(0.6)) drawn.push(...drawn[0].map((name) => [name]));
  const terms = [...new Map(drawn.map((term) => [term.toSorted().join(), term])).values()];
  const intercept = random.chance(0.75);
  return { terms, intercept, right: terms.map((term) => term.join(':')).join(' + ') + (intercept ? '' : ' - 1') };
}

export const codings = ['treatment', 'one-hot', 'sum'] as const;
