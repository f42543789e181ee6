import { expect, test } from 'vitest';
import type { Choices } from '../oracle/data';
import { madeUp } from '../oracle/made-up';
import { checkData, namesOf, refused, tryFit } from '../oracle/run';

async function check(right: string, choices: Choices, names: string, data = madeUp): Promise<void> {
  expect(namesOf(await checkData(data, { formula: `y ~ ${right}`, ...choices })).join(' ')).toBe(names);
}

test.each([
  [
    'a*b*c',
    'treatment',
    'Intercept a[T.q] a[T.r] b[T.v] c[T.n] a[T.q]:b[T.v] a[T.r]:b[T.v] a[T.q]:c[T.n] a[T.r]:c[T.n] b[T.v]:c[T.n] a[T.q]:b[T.v]:c[T.n] a[T.r]:b[T.v]:c[T.n]',
  ],
  [
    'a*b*c',
    'sum',
    'Intercept a[S.p] a[S.q] b[S.u] c[S.m] a[S.p]:b[S.u] a[S.q]:b[S.u] a[S.p]:c[S.m] a[S.q]:c[S.m] b[S.u]:c[S.m] a[S.p]:b[S.u]:c[S.m] a[S.q]:b[S.u]:c[S.m]',
  ],
  [
    'a:b:c',
    'treatment',
    'Intercept a[T.q]:b[u] a[T.r]:b[u] a[T.q]:b[v] a[T.r]:b[v] a[p]:c[T.n] a[q]:c[T.n] a[r]:c[T.n] b[T.v]:c[m] b[T.v]:c[n] a[T.q]:b[T.v]:c[T.n] a[T.r]:b[T.v]:c[T.n]',
  ],
  [
    'a + a:b:c',
    'treatment',
    'Intercept a[T.q] a[T.r] a[p]:c[T.n] a[q]:c[T.n] a[r]:c[T.n] a[p]:b[T.v]:c[m] a[q]:b[T.v]:c[m] a[r]:b[T.v]:c[m] a[p]:b[T.v]:c[n] a[q]:b[T.v]:c[n] a[r]:b[T.v]:c[n]',
  ],
  [
    '0 + a:b:c',
    'treatment',
    'a[p]:b[u]:c[m] a[q]:b[u]:c[m] a[r]:b[u]:c[m] a[p]:b[v]:c[m] a[q]:b[v]:c[m] a[r]:b[v]:c[m] a[p]:b[u]:c[n] a[q]:b[u]:c[n] a[r]:b[u]:c[n] a[p]:b[v]:c[n] a[q]:b[v]:c[n] a[r]:b[v]:c[n]',
  ],
  [
    'a:b + b:c',
    'treatment',
    'Intercept b[T.v] a[T.q]:b[u] a[T.r]:b[u] a[T.q]:b[v] a[T.r]:b[v] b[u]:c[T.n] b[v]:c[T.n]',
  ],
  ['a:b:x + x', 'treatment', 'Intercept x b[T.v]:x a[T.q]:b[u]:x a[T.r]:b[u]:x a[T.q]:b[v]:x a[T.r]:b[v]:x'],
  [
    'c + a:b + a:b:c',
    'treatment',
    'Intercept c[T.n] b[T.v] a[T.q]:b[u] a[T.r]:b[u] a[T.q]:b[v] a[T.r]:b[v] b[T.v]:c[T.n] a[T.q]:b[u]:c[T.n] a[T.r]:b[u]:c[T.n] a[T.q]:b[v]:c[T.n] a[T.r]:b[v]:c[T.n]',
  ],
  ['x:a + b:x', 'treatment', 'Intercept x:a[p] x:a[q] x:a[r] b[T.v]:x'],
  ['0 + b + a:c', 'treatment', 'b[u] b[v] c[T.n] a[T.q]:c[m] a[T.r]:c[m] a[T.q]:c[n] a[T.r]:c[n]'],
] as const)('%s under %s coding has the columns that patsy gives', (right, coding, names) =>
  check(right, { coding }, names),
);

test.each<[string, Choices, string]>([
  ['0 + c + b', {}, 'c[m] c[n] b[T.v]'],
  ['c:x', {}, 'Intercept c[m]:x c[n]:x'],
  ['(x + z + t) ^ 2 - x:t', {}, 'Intercept x z t x:z z:t'],
  ['x:z + X + z:x', {}, 'Intercept x x:z'],
  ['np.log(w) + log(w) + I(x^2) + offset(z)', {}, 'Intercept np.log(w) I(x ** 2)'],
  ['C(pmin(count, 2))', {}, 'Intercept C(pmin(count, 2))[T.1] C(pmin(count, 2))[T.2]'],
  ['a', { columns: [{ name: 'a', reference: 'q' }] }, 'Intercept a[T.p] a[T.r]'],
  ['a', { omit: ['a[T.q]'] }, 'Intercept a[T.r]'],
  ['b * c', { coding: 'one-hot' }, 'Intercept b[u] b[v] c[m] c[n] b[u]:c[m] b[v]:c[m] b[u]:c[n] b[v]:c[n]'],
  ['b', { penalty: { kind: 'ridge' } }, 'Intercept b[u] b[v]'],
  ['. - a - c - t - yes - count', { weights: 'w', se: 'cluster:firm' }, 'Intercept b[T.v] x z'],
])('%s with %j', (right, choices, names) => check(right, choices, names));

test('names stay unique, and levels sort by value with gaps last', async () => {
  const data = { y: [1, 2, 4, 3], Intercept: [2, 1, 5, 7], 'bed rooms': [10, 9, '', 9] };
  await check(
    'Intercept + C(`bed rooms`)',
    { missing: 'level' },
    'Intercept `Intercept` C(bed rooms)[T.10] C(bed rooms)[T.(missing)]',
    data,
  );
});

test.each<[Choices, string]>([
  [{ formula: 'y ~ log(a)' }, 'not-numeric'],
  [{ formula: 'y ~ 0' }, 'empty-design'],
  [{ formula: 'y ~ log(-w)' }, 'no-complete-rows'],
  [{ formula: 'y ~ a', omit: ['a[T.p]'] }, 'unknown-design-column'],
  [{ formula: 'y ~ a', columns: [{ name: 'a', reference: 'nowhere' }] }, 'unknown-level'],
])('%j is refused as %s', async (choices, code) => {
  expect(refused(await tryFit(madeUp, choices)).code).toBe(code);
});

test('a column that is named as a level of the largest factor keeps its backticks', () =>
  check('g + `g[T.c]`', {}, 'Intercept g[T.b] g[T.c] g[T.d] `g[T.c]`', {
    y: [1, 2, 4, 3, 7, 5],
    g: ['a', 'b', 'c', 'd', 'a', 'b'],
    'g[T.c]': [3, 1, 4, 1, 5, 9],
  }));

test('levels of one factor that are spelled alike get primes', () =>
  check('g', { missing: 'level' }, 'Intercept g[T.((missing))] g[T.(missing)] g[T.((missing))]′', {
    y: [1, 2, 4, 3, 7, 5],
    g: ['((missing))', '(missing)', '', '(', '(', '('],
  }));
