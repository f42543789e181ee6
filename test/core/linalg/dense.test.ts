import { Matrix, solve } from 'ml-matrix';
import { expect, test } from 'vitest';
import { neverCancel } from '../../../src/core/base/checkpoint';
import { assembleGram } from '../../../src/core/linalg/assemble';
import { entryAt } from '../../../src/core/linalg/block-matrix';
import { Cholesky } from '../../../src/core/linalg/cholesky';
import { CrossProducts } from '../../../src/core/linalg/cross-products';
import { addProducts, columnsOf, rowsOf } from '../../../src/core/linalg/dense/products';
import { denseGram, multiplyGram } from '../../../src/core/linalg/gram';
import { dot, formOf, sum, unit } from '../../../src/core/linalg/vector';
import { forSeeds, Random, times } from '../oracle/random';
import { estimatesOf, expectClose, fitData } from '../oracle/run';

const draw = (random, count) => Float64Array.from(times(count, () => random.next() - 0.5));

test('the kernel multiplies as the plain loop does, across the edges of its tiles', () =>
  forSeeds(8, async (random) => {
    const rows = random.pick([1, 7, 515]);
    const columns = random.pick([1, 5, 131]);
    const depth = random.pick([1, 3, 503]);
    const left = draw(random, rows * depth);
    const right = draw(random, depth * columns);
    const values = new Float64Array(rows * columns).fill(1);
    addProducts({ values, width: columns }, rowsOf(left, depth, rows), columnsOf(right, columns), depth, { scale: -2 });
    const entry = (i, j) => sum(times(depth, (k) => left[i * depth + k] * right[k * columns + j]));
    expectClose(
      values,
      times(values.length, (at) => 1 - 2 * entry(Math.floor(at / columns), at % columns)),
      '',
      1e-12,
    );
  }));

test('a blocked factorisation skips dependent columns, and solves and inverts the rest', () =>
  forSeeds(6, async (random) => {
    const width = random.integer(30, 300);
    const vectors = times(width, () => draw(random, 400));
    const repeats = times(width, (at) => at > 0 && (random.chance(0.2) || (at >= 60 && at < 100)));
    repeats.forEach((isRepeat, at) => isRepeat && (vectors[at] = vectors[0]));
    const gram = denseGram(width, (i, j) => dot(vectors[i], vectors[j]));
    const cholesky = new Cholesky(gram, neverCancel, (_, pivot) => pivot > 1e-8);
    expect([...cholesky.kept]).toEqual(repeats.map((isRepeat) => Number(!isRepeat)));
    const wanted = draw(random, width).map((value, at) => (repeats[at] ? 0 : value));
    const b = multiplyGram(gram, wanted);
    expectClose(cholesky.solve(b), wanted, 'solve', 1e-9);
    expectClose(multiplyGram({ ...gram, dense: cholesky.schurInverse() }, b), wanted, 'inverse', 1e-9);
  }));

test('the Gram matrix of many narrow columns equals sums over the entries', () =>
  forSeeds(3, async (random) => {
    const rowCount = random.integer(200, 700);
    const coded = (size) => ({
      size,
      shift: 0,
      codes: Uint8Array.from(times(rowCount, () => random.integer(0, size - 1))),
    });
    const blocks = [
      ...times(15, () => ({ size: 1, shift: random.next(), values: draw(random, rowCount) })),
      ...times(6, () => coded(2)),
      coded(5),
    ];
    const columns = blocks.flatMap((block) => times(block.size, (cell) => ({ block, cells: unit(cell) })));
    const weights = draw(random, rowCount).map(Math.exp);
    const gram = assembleGram(
      { rowCount, columns, run: { start: 0, count: 0 } },
      new CrossProducts(rowCount, weights),
      neverCancel,
    );
    const dense = columns.map((column) => weights.map((_, row) => entryAt(column, row)));
    expectClose(gram.dense, denseGram(columns.length, (i, j) => dot(dense[i], dense[j], weights)).dense, '', 1e-12);
  }));

test('with far more columns than rows, the fit has the least norm and ridge its textbook solution', async () => {
  const random = new Random(2);
  const columns = times(110, () => times(12, () => random.integer(-99, 99)));
  const data = {
    y: times(12, () => random.integer(0, 99)),
    ...Object.fromEntries(columns.map((cells, at) => [`x${at}`, cells])),
  };
  const x = new Matrix(columns);
  for (const alpha of [0, 3]) {
    const dual = solve(x.transpose().mmul(x).add(Matrix.eye(12).mul(alpha)), Matrix.columnVector(data.y));
    const fitted = await fitData(data, { formula: 'y ~ . - 1', penalty: alpha ? { kind: 'ridge', alpha } : undefined });
    expectClose(estimatesOf(fitted), x.mmul(dual).to1DArray(), `α = ${alpha}`, 1e-9);
  }
});

test('a quadratic form is the double sum, for entries whose indices may repeat', () =>
  forSeeds(20, async (random) => {
    const halves = draw(random, 36);
    const matrix = halves.map((value, at) => value + halves[(at % 6) * 6 + Math.floor(at / 6)]);
    const count = random.integer(0, 9);
    const indices = times(count, () => random.integer(0, 5));
    const values = [...draw(random, count)];
    const term = (s, t) => values[s] * values[t] * matrix[indices[s] * 6 + indices[t]];
    const expected = sum(times(count, (s) => sum(times(count, (t) => term(s, t)))));
    expect(formOf(matrix, 6, { indices, values })).toBeCloseTo(expected, 14);
  }));
