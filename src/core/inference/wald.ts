import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { chiSquaredTail, fTail } from '../linalg/distributions';
import { sparseDot, type Sparse } from '../linalg/vector';
import type { Covariance } from './errors/covariance';
import type { Fit, JointTest } from './fit';

/** Beyond this many restrictions, their covariance matrix costs too much. */
export const mostWaldRestrictions = 500;
/** An estimate with less than this share of its variance apart from the others' makes their covariance singular. */
const singularShare = 1e-11;

/** θᵀV⁻¹θ for some combinations of the estimates. NaN if their covariance is singular, as with few clusters. */
export function waldStatistic(covariance: Covariance, combinations: Sparse[], estimates: Float64Array): number {
  if (combinations.length === 0) return 0;
  const entry = combinations.length <= mostWaldRestrictions && covariance.among(combinations);
  if (!entry) return NaN;
  const matrix = new Matrix(combinations.length, combinations.length);
  for (let a = 0; a < matrix.rows; a++)
    for (let b = 0; b <= a; b++) matrix.set(a, b, entry(a, b)).set(b, a, matrix.get(a, b));
  const cholesky = new CholeskyDecomposition(matrix);
  const pivots = cholesky.lowerTriangularMatrix.diag();
  if (!pivots.every((pivot, at) => pivot ** 2 > singularShare * matrix.get(at, at))) return NaN;
  const values = Matrix.columnVector(combinations.map((combination) => sparseDot(combination, estimates)));
  return values.dot(cholesky.solve(values));
}

export function chiSquaredTest(statistic: number, df: number): JointTest {
  return { name: `χ²(${df})`, statistic, pValue: chiSquaredTail(statistic, df) };
}

export function likelihoodRatioTest(statistic: number, df: number): JointTest {
  return { ...chiSquaredTest(statistic, df), name: `likelihood ratio χ²(${df})` };
}

export function fTest(dfResidual: number): Fit['jointTest'] {
  return (chiSquared, df) => ({
    name: `F(${df}, ${dfResidual})`,
    statistic: chiSquared / df,
    pValue: fTail(chiSquared / df, df, dfResidual),
  });
}
