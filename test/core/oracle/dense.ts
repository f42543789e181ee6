import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import type { Data } from './data';
import { exactRank, toWhole } from './exact';

// The slow, dense way, sharing no code with the core. Matrices are given by their columns.

/** Builds a design column from nothing but its name, such as `a[T.q]:x`. Sum coding leaves out the last level. */
export function columnFromName(data: Data, name: string): number[] {
  const ones = Object.values(data)[0].map(() => 1);
  if (name === 'Intercept') return ones;
  return name.split(':').reduce((product, part) => {
    const [, source, coding, level] = /^(\w+)(?:\[([TS]\.)?(.*)\])?$/.exec(part) as string[];
    const last = coding === 'S.' ? [...data[source]].sort().at(-1) : undefined;
    return data[source].map(
      (cell, row) =>
        product[row] * (level === undefined ? Number(cell) : Number(cell === level) - Number(cell === last)),
    );
  }, ones);
}

export function inner(a: ArrayLike<number>, b: ArrayLike<number>, weights?: number[]): number {
  return Array.from(a).reduce((sum, value, at) => sum + value * b[at] * (weights?.[at] ?? 1), 0);
}

export function predict(columns: number[][], coefficients: ArrayLike<number>): number[] {
  return columns[0].map((_, row) => columns.reduce((sum, column, at) => sum + column[row] * coefficients[at], 0));
}

export function crossProducts(columns: number[][], weights?: number[]): Matrix {
  return new Matrix(columns.map((a) => columns.map((b) => inner(a, b, weights))));
}

export interface DenseFit {
  rank: number;
  coefficients: number[];
  residuals: number[];
  deviance: number;
  /** (XᵀWX)⁺ */
  inverse: Matrix;
}

/** Minimum-norm least squares on whole-number columns, from the eigenvectors that the exact rank keeps. */
export function denseFit(columns: number[][], y: number[], weights?: number[]): DenseFit {
  const rank = exactRank(toWhole(columns));
  if (columns.length === 0)
    return { rank, coefficients: [], residuals: y, deviance: inner(y, y, weights), inverse: new Matrix(0, 0) };
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(crossProducts(columns, weights), {
    assumeSymmetric: true,
  });
  const reciprocals = realEigenvalues.map((value, at) => (at >= columns.length - rank ? 1 / value : 0));
  const inverse = eigenvectorMatrix.mmul(Matrix.diag(reciprocals)).mmul(eigenvectorMatrix.transpose());
  let coefficients = columns.map(() => 0);
  let residuals = y;
  for (let step = 0; step < 3; step++) {
    const scores = columns.map((column) => inner(column, residuals, weights));
    coefficients = coefficients.map((value, at) => value + inner(inverse.getRow(at), scores));
    residuals = predict(columns, coefficients).map((fitted, row) => y[row] - fitted);
  }
  return { rank, coefficients, residuals, deviance: inner(residuals, residuals, weights), inverse };
}

export function standardDeviation(column: number[], weights = column.map(() => 1)): number {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const centred = column.map((value) => value - inner(column, weights) / total);
  return column.every((value) => value === column[0]) ? 0 : Math.sqrt(inner(centred, centred, weights) / total);
}
