import fc from 'fast-check';
import { expect, test } from 'vitest';
import { entryAt, type BlockColumn } from '../../../src/core/linalg/block-matrix';
import { decay } from '../../../src/core/linalg/decay';
import { multiplyInto, transposeMultiply } from '../../../src/core/linalg/multiply';
import { range, unit } from '../../../src/core/linalg/vector';
import { expectClose } from '../oracle/run';

test('decay equals Math.exp to within rounding', () => {
  const isClose = (x: number) => Math.abs(decay(x) / Math.exp(-x) - 1) < 1e-15;
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 2e9 }), (draw) => isClose(draw / 1e8)),
    { seed: 1, numRuns: 5000 },
  );
  expect([decay(0), decay(Infinity), decay(NaN)]).toEqual([1, 0, NaN]);
});

test('products with many small factors, which are joined, equal sums over the entries', () => {
  const rows = range(2500);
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
