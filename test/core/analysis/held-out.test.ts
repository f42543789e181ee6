import { expect, test } from 'vitest';
import type { FittedModel } from '../../../src/core/analysis/fit';
import { latePart } from '../../../src/core/analysis/late-parts';
import { range } from '../../../src/core/linalg/vector';
import { applyPatch } from '../../../src/core/model/patch';
import { accepted } from '../oracle/data';
import { columnFromName, denseFit, inner, predict } from '../oracle/dense';
import { madeUp } from '../oracle/made-up';
import { normal } from '../oracle/outcomes';
import { Random, times } from '../oracle/random';
import { estimatesOf, expectClose, fitData, foldsOf, namesOf, pickRows, refused } from '../oracle/run';

const rows = range(36);
const scoreOf = (fitted: FittedModel) => accepted(latePart(fitted, 'heldOut')).heldOut!;
const rootMeanSquare = (errors: number[]) => Math.sqrt(inner(errors, errors) / errors.length);

/** The errors of some rows, by the dense oracle's fit to others. */
function errorsByHand(names: string[], train: number[], held: number[]): number[] {
  const columnsOn = (own: number[]) => names.map((name) => columnFromName(pickRows(madeUp, own), name));
  const { coefficients } = denseFit(columnsOn(train), pickRows(madeUp, train).y as number[]);
  return predict(columnsOn(held), coefficients).map((value, at) => value - Number(madeUp.y[held[at]]));
}

const names = ['Intercept', 'a[T.q]', 'a[T.r]', 'x'];

test.each([
  [{}, 10],
  [{ foldsBy: 'firm' }, 8],
  [{ se: 'cluster:firm' }, 8],
])('the score with %o is that of a fit by hand without each fold', async (choices, count) => {
  const fitted = await fitData(madeUp, { formula: 'y ~ a + x', ...choices });
  const folds = foldsOf(fitted);
  const errors = range(10).flatMap((fold) =>
    folds.includes(fold)
      ? errorsByHand(
          names,
          rows.filter((row) => folds[row] !== fold),
          rows.filter((row) => folds[row] === fold),
        )
      : [],
  );
  expect(new Set(folds).size).toBe(count);
  expectClose([scoreOf(fitted).rows, scoreOf(fitted).rootMeanSquaredError], [36, rootMeanSquare(errors)]);
});

test('with a time, each part of the later half is predicted from all before it', async () => {
  const inOrder = rows.toSorted((a, b) => Number(madeUp.t[a]) - Number(madeUp.t[b]));
  const starts = [18, 21, 25, 28, 32, 36];
  const errors = range(5).flatMap((at) =>
    errorsByHand(names, inOrder.slice(0, starts[at]), inOrder.slice(starts[at], starts[at + 1])),
  );
  expectClose(
    [scoreOf(await fitData(madeUp, { formula: 'y ~ a + x', time: 't' })).rootMeanSquaredError],
    [rootMeanSquare(errors)],
  );
});

test('rows that are held out teach the model nothing, not even a median or a knot', async () => {
  const gappy = { ...madeUp, z: madeUp.z.map((value, row) => (row % 5 ? value : '')) };
  const choices = { formula: 'y ~ ns(x, 2) + z', missing: 'fill' } as const;
  const whole = await fitData(gappy, { ...choices, testWhere: "b == 'v'" });
  const half = await fitData(
    pickRows(
      gappy,
      rows.filter((row) => madeUp.b[row] === 'u'),
    ),
    choices,
  );
  expectClose(estimatesOf(whole), estimatesOf(half));
  expect(scoreOf(whole).rows).toBe(18);
});

test('a filled number is its median and an indicator, and costs no row', async () => {
  const known = rows
    .filter((row) => row % 6 > 0)
    .map((row) => Number(madeUp.x[row]))
    .sort((a, b) => a - b);
  const byHand = {
    ...madeUp,
    x: madeUp.x.map((value, row) => (row % 6 ? value : (known[14] + known[15]) / 2)),
    gap: rows.map((row) => Number(row % 6 === 0)),
  };
  const filled = await fitData(
    { ...madeUp, x: madeUp.x.map((value, row) => (row % 6 ? value : '')) },
    { formula: 'y ~ x + z', missing: 'fill' },
  );
  expect(namesOf(filled)).toEqual(['Intercept', 'x', 'z', 'is.na(x)']);
  expectClose(estimatesOf(filled), estimatesOf(await fitData(byHand, { formula: 'y ~ x + z + gap' })));
});

test('a wide gap between the scores is a finding whose fix narrows it, and a mixed model has none', async () => {
  const random = new Random(4);
  const noise = Object.fromEntries(times(20, (at) => [`x${at}`, times(36, () => normal(random))]));
  const model = { version: 1, formula: 'y ~ .' } as const;
  const before = await fitData({ ...noise, y: madeUp.y }, model);
  const [notice] = accepted(latePart(before, 'heldOut')).notices!;
  const after = await fitData({ ...noise, y: madeUp.y }, applyPatch(model, notice.fixes![0].patch));
  expect([notice.code, scoreOf(after).rSquared! > scoreOf(before).rSquared!]).toEqual(['overfit', true]);
  const mixed = await fitData({ ...noise, y: madeUp.y, firm: madeUp.firm }, { formula: 'y ~ . - firm + (1 | firm)' });
  expect(accepted(latePart(mixed, 'heldOut')).notices).toEqual([]);
});

test('a held-out row counts as 0 in a level of i() that training lacked', async () => {
  const fitted = await fitData(madeUp, { formula: "y ~ x + i(a, x, ref='p')", testWhere: "a == 'r'" });
  const held = rows.filter((row) => madeUp.a[row] === 'r');
  const errors = errorsByHand(
    ['Intercept', 'x', 'a[T.q]:x'],
    rows.filter((row) => !held.includes(row)),
    held,
  );
  expectClose([scoreOf(fitted).rows, scoreOf(fitted).rootMeanSquaredError], [held.length, rootMeanSquare(errors)]);
});

test.each([2, 3])('a held-out row counts as wrong if its class is none of the %d in training', async (count) => {
  const t = Array.from({ length: 60 }, (_, row) => row);
  const k = t.map((row) => `class ${row % count}`);
  const x = t.map((row) => (row % count) + Math.sin(row));
  const scoreWith = async (last: string[]) =>
    scoreOf(await fitData({ t, x, k: [...k.slice(0, 55), ...last] }, { formula: 'k ~ x', testWhere: 't >= 40' }));
  const known = await scoreWith(new Array(5).fill(''));
  const all = await scoreWith(new Array(5).fill('new'));
  expect([known.rows, all.rows, all.logLoss]).toEqual([15, 20, null]);
  expectClose([all.accuracy ?? NaN], [((known.accuracy ?? NaN) * 15) / 20]);
});

test('a fold that takes the only 2 of a count leaves the model linear, though the rest are 0 and 1', async () => {
  const data = { ...madeUp, rare: madeUp.yes.with(3, 2) };
  const absorbed = scoreOf(await fitData(data, { formula: 'rare ~ x | b' }));
  const plain = scoreOf(await fitData(data, { formula: 'rare ~ x + b' }));
  expectClose([absorbed.rows, absorbed.rootMeanSquaredError], [36, plain.rootMeanSquaredError]);
});

test('the score says so if a group has all of a class, and is never held out', async () => {
  const kind = madeUp.b.map((level, row) => (row === 14 || row === 19 ? 'rare' : level));
  const score = scoreOf(await fitData({ ...madeUp, kind }, { formula: 'kind ~ x', foldsBy: 'firm' }));
  expect([score.rows, score.split]).toEqual([
    33,
    'folds of whole groups by firm, except 3 rows whose firm has all of a class',
  ]);
});

test('a refusal that holds only without one fold says so', async () => {
  const columns = [{ name: 'a', reference: 'lone' }];
  const fitted = await fitData({ ...madeUp, a: madeUp.a.with(7, 'lone') }, { formula: 'y ~ a + x | b', columns });
  expect(refused(latePart(fitted, 'heldOut')).message).toMatch(/^Without the rows of one fold: a has no level lone/);
});
