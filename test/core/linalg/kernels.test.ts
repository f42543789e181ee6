import fc from 'fast-check';
import { expect, test } from 'vitest';
import { neverCancel } from '../../../src/core/base/checkpoint';
import { assembleGram } from '../../../src/core/linalg/assemble';
import { type Block, entryAt } from '../../../src/core/linalg/block-matrix';
import { CrossProducts } from '../../../src/core/linalg/cross-products';
import { decayInto } from '../../../src/core/linalg/decay';
import { fTail } from '../../../src/core/linalg/distributions';
import { gramEntry } from '../../../src/core/linalg/gram';
import { multiplyInto, transposeMultiply } from '../../../src/core/linalg/multiply';
import { extentOf, histogram, range, unit } from '../../../src/core/linalg/vector';
import { expectClose } from '../oracle/run';

test('decay equals Math.exp to within rounding', () => {
  const decay = (x: number) => decayInto(new Float64Array(1), Float64Array.of(x))[0];
  const isClose = (x: number) => Math.abs(decay(x) / Math.exp(-x) - 1) < 1e-15 && decay(-x) === decay(x);
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 2e9 }), (draw) => isClose(draw / 1e8)),
    { seed: 1, numRuns: 5000 },
  );
  expect([decay(0), decay(Infinity), decay(NaN)]).toEqual([1, 0, NaN]);
});

test('products with many small factors, which are joined, equal sums over the entries', () => {
  const rows = range(9000);
  const blocks = [2, 3, 4, 2, 5, 300, 3].map((size, at) => ({
    size,
    shift: 0,
    codes: Uint16Array.from(rows, (row) => Math.floor(row / (at + 1)) % size),
  }));
  const numbers = [1, 2, 3, 4].map((at) => ({
    size: 1,
    shift: at,
    values: Float64Array.from(rows, (row) => Math.sin(row * at)),
  }));
  const columns: BlockColumn[] = [...blocks, ...numbers, { size: 1, shift: 0 }].flatMap((block) =>
    range(block.size).map((cell) => ({ block, cells: unit(cell) })),
  );
  const weights = Float64Array.from(columns, (_, at) => Math.cos(at));
  const v = Float64Array.from(rows, (row) => Math.cos(row / 3));
  const product = rows.map((row) => columns.reduce((sum, column, at) => sum + weights[at] * entryAt(column, row), 0));
  const totals = columns.map((column) => rows.reduce((sum, row) => sum + v[row] * entryAt(column, row), 0));
  expectClose(multiplyInto(new Float64Array(rows.length), columns, weights), product, 'Xw', 1e-12);
  expectClose(transposeMultiply(columns, v), totals, 'Xᵀv', 1e-12);
});

test.each([1, 5, 1024, 9219])('the Gram matrix of %d rows equals sums over the entries', (rowCount) => {
  const rows = range(rowCount);
  const values = (seed: number) => Float64Array.from(rows, (row) => Math.sin((row + 1) * seed));
  const codes = (size: number) => Uint8Array.from(rows, (row) => (row * row + (row >> 2)) % size);
  const blocks: Block[] = [
    { size: 1, shift: 0 },
    { size: 2, shift: 0, codes: codes(2) },
    ...[1, 2, 3, 4, 5].map((seed) => ({ size: 1, shift: seed / 10, values: values(seed) })),
    { size: 5, shift: 0, codes: codes(5) },
    { size: 3, shift: 0.5, codes: codes(3), values: values(6) },
  ];
  const columns = blocks.flatMap((block) => range(block.size).map((cell) => ({ block, cells: unit(cell) })));
  const pairs = columns.flatMap((_, a) => columns.map((__, b) => [a, b]));
  for (const weights of [undefined, values(7).map(Math.exp)]) {
    const products = new CrossProducts(rowCount, weights);
    // Some pairs are known from an earlier pass.
    products.prepare([blocks[4], blocks[1], blocks[2]], neverCancel);
    const gram = assembleGram({ rowCount, columns, run: { start: 8, count: 5 } }, products, neverCancel);
    const expected = pairs.map(([a, b]) =>
      rows.reduce((sum, row) => sum + (weights?.[row] ?? 1) * entryAt(columns[a], row) * entryAt(columns[b], row), 0),
    );
    expectClose(
      pairs.map(([a, b]) => gramEntry(gram, a, b)),
      expected,
      'XᵀWX',
      1e-12,
    );
  }
});

test('an extent is of the finite values only', () => {
  const values = Float64Array.from(range(2505), (at) => [NaN, Infinity, -3, 0.5, 5][at % 5]);
  expect(extentOf(values)).toEqual({ low: -3, high: 5, finiteCount: 1503, total: 1252.5 });
});

test('the tail of t with very many degrees of freedom agrees with R', () => {
  // 2 * pt(-t, 100001)
  const tails = [0.01, 2, 9, 30].map((t) => fTail(t * t, 1, 100_001));
  expectClose(tails, [0.992021307318624, 0.045502963430511, 2.29540861969218e-19, 7.37838890591783e-197], '', 1e-12, 0);
});

test.each([255, 256, 70_000])('two large factors are counted exactly, with %d rows in one cell', (most) => {
  const rows = range(most + 900);
  const [a, b] = [300, 299].map((size) => ({
    size,
    shift: 0,
    codes: Uint16Array.from(rows, (row) => (row < most ? 0 : 1 + (row % (size - 1)))),
  }));
  const columns = [a, b].flatMap((block) => range(block.size).map((cell) => ({ block, cells: unit(cell) })));
  const matrix = { rowCount: rows.length, columns, run: { start: 0, count: a.size } };
  const cross = assembleGram(matrix, new CrossProducts(rows.length), neverCancel).cross.values;
  const expected = new Float64Array(cross.length);
  for (const row of rows) expected[a.codes[row] * b.size + b.codes[row]]++;
  expect(expected[0]).toBe(most);
  expect(cross).toEqual(expected);
});

test('a histogram counts each finite value in its bin, and one on an edge in the lower, as R does', () => {
  const thousandths = fc.integer({ min: -9000, max: 9000 }).map((count) => count / 1000);
  const entry = fc.oneof(fc.integer({ min: -24, max: 24 }), thousandths, fc.constant(Infinity));
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 2100, size: 'max' }), (drawn) => {
      const values = Float64Array.of(-24, NaN, ...drawn, 24);
      const expected = new Array<number>(12).fill(0);
      for (const value of values.filter(Number.isFinite)) expected[Math.max(0, Math.ceil((value + 24) / 4) - 1)]++;
      expect(histogram(values, -24, 24, 12)).toEqual(expected);
    }),
    { seed: 1, numRuns: 20 },
  );
  expect(histogram(Float64Array.of(0, 0.1 + 0.2, 0.6), 0, 0.6, 2)).toEqual([2, 1]);
  expect(histogram(Float64Array.of(5, 5, NaN), 5, 5, 3)).toEqual([2, 0, 0]);
});
