import { expect, test } from 'vitest';
import { Explained } from '../../../src/core/inference/importance/explained';
import { dot, range, sum } from '../../../src/core/linalg/vector';
import type { Data } from '../oracle/data';
import { columnFromName, denseFit, predict } from '../oracle/dense';
import { madeUp } from '../oracle/made-up';
import { normal } from '../oracle/outcomes';
import { Random, times } from '../oracle/random';
import { estimatesOf, expectClose, fitData, fittedOf, namesOf, paths } from '../oracle/run';

/** Shapley's formula over every set of columns, each worth its R² by the dense oracle. */
function sharesByDefinition(data: Data, names: string[], predictor: number[]): Record<string, number> {
  const sourcesOf = (name: string) => name.split(':').map((part) => /^\w+/.exec(part)![0]);
  const players = [...new Set(names.slice(1).flatMap(sourcesOf))];
  const worth = times(2 ** players.length, (set) => {
    const own = names
      .slice(1)
      .filter((name) => sourcesOf(name).every((source) => set & (1 << players.indexOf(source))));
    return -denseFit(
      ['Intercept', ...own].map((name) => columnFromName(data, name)),
      predictor,
    ).deviance;
  });
  const factorial = (count: number): number => (count > 1 ? count * factorial(count - 1) : 1);
  const shareOf = (player: number) =>
    sum(
      worth.map((value, set) => {
        const size = set.toString(2).replaceAll('0', '').length;
        return set & (1 << player)
          ? 0
          : factorial(size) * factorial(players.length - size - 1) * (worth[set | (1 << player)] - value);
      }),
    ) /
    factorial(players.length) /
    (worth.at(-1)! - worth[0]);
  return Object.fromEntries(players.map((name, player) => [name, shareOf(player)]));
}

const data: Data = {
  ...madeUp,
  twice: madeUp.x.map((x) => 2 * Number(x)),
  k: madeUp.x.map((_, row) => (row * row) % 7),
};

test.each(
  paths.flatMap((path) =>
    ['y ~ a + b + x + k', 'y ~ a * x + b + k', 'y ~ x + twice + a', 'yes ~ a + x + k', 'count ~ b * c + x'].map(
      (formula) => ({ ...path, formula }),
    ),
  ),
)('the shares of $formula are Shapley values, $path', async ({ formula, eliminateAbove }) => {
  const fitted = await fitData(
    data,
    { formula, family: formula.startsWith('count') ? 'poisson' : undefined },
    eliminateAbove,
  );
  const expected = sharesByDefinition(data, namesOf(fitted), [...fitted.fit.onRows().outcomes[0].predictor]);
  const found = fitted.importance();
  expect(found.map(({ name }) => name).sort()).toEqual(Object.keys(expected).sort());
  expectClose(
    found.map(({ share }) => share),
    found.map(({ name }) => expected[name]),
  );
});

test('beyond ten columns they are within 0.01', async () => {
  const random = new Random(2);
  const common = times(80, () => random.integer(-9, 9));
  const columns = times(11, () => common.map((value) => value * random.integer(0, 1) + random.integer(-9, 9)));
  const wide = {
    ...Object.fromEntries(columns.map((own, at) => [`x${at}`, own])),
    y: predict(columns, [3, -2, 1, 0, 0, 1, 2, 0, -1, 0, 1]).map((value) => value + 9 * normal(random)),
  };
  const fitted = await fitData(wide, { formula: 'y ~ .' });
  const expected = sharesByDefinition(wide, namesOf(fitted), [...fittedOf(fitted)]);
  expectClose(
    fitted.importance().map(({ share }) => share),
    fitted.importance().map(({ name }) => expected[name]),
    '',
    0.007,
  );
});

test('what many columns explain, of which some repeat others, is that of a fit on each first few', () => {
  const random = new Random(3);
  const free = times(80, () => times(120, () => random.integer(-9, 9)));
  const columns = free.flatMap((own, at) => (at % 8 === 7 ? [own, predict([own, free[at - 5]], [2, -1])] : [own]));
  const y = times(120, () => normal(random));
  const cross = (a: number[], b: number[]) => dot(Float64Array.from(a), Float64Array.from(b));
  const explained = new Explained(
    Float64Array.from(columns.flatMap((a) => columns.map((b) => cross(a, b)))),
    [Float64Array.from(columns, (own) => cross(own, y))],
    Float64Array.from(columns, (own) => cross(own, own)),
    cross(y, y) - denseFit(columns, y).deviance,
  );
  explained.add(range(50).reverse());
  explained.cutTo(0);
  const totals = explained.add(range(columns.length));
  const counts = [1, 9, 32, 33, 45, 64, 65, 90];
  expectClose(
    counts.map((count) => totals[count]),
    counts.map((count) => cross(y, y) - denseFit(columns.slice(0, count), y).deviance),
  );
});

test('a column that a lasso has removed gets nothing, however it goes with the rest', async () => {
  const near = data.x.map((x, row) => Number(x) / 9 + Math.sin(row) / 9);
  const fitted = await fitData(
    { ...data, near },
    { formula: 'y ~ x + near + z', penalty: { kind: 'lasso', alpha: 1 } },
  );
  expect([estimatesOf(fitted)[2], fitted.importance().find(({ name }) => name === 'near')]).toEqual([
    0,
    { name: 'near', share: 0 },
  ]);
});
