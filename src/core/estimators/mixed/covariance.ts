import { EigenvalueDecomposition, Matrix, solve } from 'ml-matrix';
import type { Covariance } from '../../inference/errors/covariance';
import { inWorkingBasis } from '../../inference/estimable';
import { dotRange } from '../../linalg/dense/triangular';
import { addSparse, dot, range, type Sparse, sum, unit } from '../../linalg/vector';
import type { MixedSolved } from './criteria';
import type { Trial } from './minimize';

/**
 * Under REML the variances' noise gives each combination its degrees of freedom (Satterthwaite 1946, as in lmerTest).
 * Under Laplace's approximation it adds to the covariance, as in glmer. `rows` gives each coefficient in working weights.
 */
export function covarianceAt({ free, response, minimum, unrestricted }: MixedSolved, rows: Sparse[]): Covariance {
  const { result, neighbours, covariance: ofEntries } = minimum;
  const toWorking = inWorkingBasis({ coefficientRows: () => rows });
  const dense = (combination: Sparse): Float64Array => addSparse(new Float64Array(free.length), toWorking(combination));
  const form = ({ covariance }: Trial, a: Float64Array, b: Float64Array): number =>
    sum(a.map((weight, row) => weight && weight * dotRange(covariance, row * b.length, b, 0, b.length)));
  const slopesOf = (read: (trial: Trial) => number): number[] =>
    neighbours.map(({ below, above, step }) => (read(above) - read(below)) / (2 * step));
  const throughEntries = (a: number[], b: number[]): number =>
    sum(ofEntries.flatMap((row, s) => row.map((entry, t) => a[s] * entry * b[t])));
  const among = (combinations: Sparse[]): ((a: number, b: number) => number) => {
    const all = combinations.map(dense);
    const moves = all.map((own) => slopesOf(({ weights }) => dot(weights, own)));
    return (a, b) => form(result, all[a], all[b]) + (unrestricted ? 0 : throughEntries(moves[a], moves[b]));
  };
  const df = response.observations - free.length;
  const dfOf = (combination: Sparse): number => {
    const own = dense(combination);
    const slopes = slopesOf((trial) => form(trial, own, own));
    // The last step may have left the neighbours' centre, so the variance is taken where its slopes are.
    const [{ below, above }] = neighbours;
    const variance = (form(below, own, own) + form(above, own, own)) / 2;
    return 1 / (throughEntries(slopes, slopes) / (2 * variance ** 2) + 1 / df);
  };
  return {
    df: unrestricted ? df : Infinity,
    dfOf: unrestricted && dfOf,
    among,
    variance: (combination) => among([combination])(0, 0),
  };
}

const mostJoint = 60;

/**
 * Fai and Cornelius (1996): from the degrees of freedom of independent contrasts. In a type II test those are of what
 * the `higher` coefficients do not predict of the term's own.
 */
export function jointDf({ among, dfOf, df }: Covariance, own: number[], higher: number[]): number {
  const count = Math.min(own.length, mostJoint);
  const columns = [...own.slice(0, count), ...higher.slice(0, mostJoint)];
  const entry = among(columns.map(unit));
  if (!entry || !dfOf || count === 0) return df;
  const whole = new Matrix(columns.map((_, a) => columns.map((__, b) => entry(a, b))));
  const contrasts = Matrix.eye(columns.length, count);
  const rest = range(columns.length).slice(count);
  if (rest.length > 0)
    contrasts.setSubMatrix(solve(whole.selection(rest, rest), whole.selection(rest, range(count))).neg(), count, 0);
  const left = contrasts.transpose().mmul(whole).mmul(contrasts);
  const independent = contrasts.mmul(new EigenvalueDecomposition(left, { assumeSymmetric: true }).eigenvectorMatrix);
  const each = range(count).map((at) => dfOf({ indices: columns, values: independent.getColumn(at) }));
  const expected = sum(each.map((one) => one / (one - 2)));
  return each.some((one) => one <= 2) ? Math.min(...each) : (2 * expected) / (expected - each.length);
}
