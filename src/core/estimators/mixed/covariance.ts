import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import type { Covariance } from '../../inference/errors/covariance';
import { inWorkingBasis } from '../../inference/estimable';
import { dotRange } from '../../linalg/dense/triangular';
import { addSparse, dot, type Sparse, sum, transpose, unit } from '../../linalg/vector';
import type { Trial } from './minimize';
import type { MixedSolved } from './solved';

/**
 * Under REML the variances' noise gives each combination its degrees of freedom (Satterthwaite 1946, as in lmerTest).
 * Under Laplace's approximation it adds to the covariance, as in glmer.
 */
export function covarianceAt({ design, rank, free, response, minimum, unrestricted }: MixedSolved): Covariance {
  const { result, neighbours, covariance: ofEntries } = minimum;
  const recipes = free.map((column) => rank.recipes[column]);
  const toWorking = inWorkingBasis({ coefficientRows: () => transpose(recipes, design.columns.length) });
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
    return 1 / (throughEntries(slopes, slopes) / (2 * form(result, own, own) ** 2) + 1 / df);
  };
  return {
    df: unrestricted ? df : Infinity,
    dfOf: unrestricted && dfOf,
    among,
    variance: (combination) => among([combination])(0, 0),
  };
}

const mostJoint = 60;

/** Fai and Cornelius (1996): from the degrees of freedom of independent contrasts. */
export function jointDf({ among, dfOf, df }: Covariance, all: number[]): number {
  const columns = all.slice(0, mostJoint);
  const entry = among(columns.map(unit));
  if (!entry || !dfOf || columns.length === 0) return df;
  const { eigenvectorMatrix } = new EigenvalueDecomposition(
    new Matrix(columns.map((_, a) => columns.map((__, b) => entry(a, b)))),
    { assumeSymmetric: true },
  );
  const each = columns.map((_, at) => dfOf({ indices: columns, values: eigenvectorMatrix.getColumn(at) }));
  const expected = sum(each.map((own) => own / (own - 2)));
  return each.some((own) => own <= 2) ? Math.min(...each) : (2 * expected) / (expected - each.length);
}
