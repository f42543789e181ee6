import { memoize, once } from '../../base/memoize';
import type { Cholesky, Decoupled } from '../../linalg/cholesky';
import { addScaled, formOf, sparseDot, type Sparse } from '../../linalg/vector';
import type { Basis } from '../../rank/rank';
import { inWorkingBasis } from '../estimable';

/** The covariance of some parameters, asked through combinations of them. */
export interface Covariance {
  /** The degrees of freedom of its tests; infinite for z and χ². */
  df: number;
  /** Where each combination has its own. */
  dfOf?: (combination: Sparse) => number;
  /** For clustered errors: how many clusters there are. */
  clusters?: number;
  /** NaN where it would mean nothing. */
  variance(combination: Sparse): number;
  /** The covariances among several combinations, unless one of them would mean nothing. */
  among: (combinations: Sparse[]) => ((a: number, b: number) => number) | undefined;
}

/** That of the working weights. */
export interface WorkingCovariance extends Covariance {
  /** The variance of an estimate that each row's score moves by so much. */
  ofRows?(influence: Float64Array): number;
}

/** The covariance of the coefficients, from that of the working weights. */
export function ofCoefficients(working: Covariance, basis: Pick<Basis, 'coefficientRows'>): Covariance {
  const toWorking = once(() => inWorkingBasis(basis));
  return {
    df: working.df,
    clusters: working.clusters,
    variance: (combination) => working.variance(toWorking()(combination)),
    among: (combinations) => working.among(combinations.map((each) => copyOf(toWorking()(each)))),
  };
}

function copyOf({ indices, values }: Sparse): Sparse {
  return { indices: [...indices], values: [...values] };
}

/** A covariance in the basis of `Cholesky.decouple`. */
export interface DecoupledCovariance {
  scale: number;
  /** The variance of one column of the run. */
  inRun: (index: number) => number;
  dense: Float64Array;
  /** The covariance of one column of the run with a combination of the others, unless it is 0. */
  across?: (index: number, dense: Sparse) => number;
}

export function classicalCovariance(cholesky: Cholesky, dispersion: number, df: number): WorkingCovariance {
  const inRun = (index: number): number => 1 / cholesky.gram.diagonal[index];
  const among: Covariance['among'] = (combinations) => {
    const parts = combinations.map((combination) => cholesky.decouple(combination));
    return covariancesAmong({ scale: dispersion, inRun, dense: cholesky.schurInverse() }, parts, cholesky.gram.width);
  };
  return { df, variance: (combination) => dispersion * cholesky.inverseForm(combination), among };
}

export function covariancesAmong(
  { scale, inRun, dense, across }: DecoupledCovariance,
  parts: Decoupled[],
  width: number,
): (a: number, b: number) => number {
  const rowOf = (row: number): Float64Array => dense.subarray(row * width, (row + 1) * width);
  const products = new Map<number, Float64Array>();
  const inDense = (a: number, b: number): number => {
    const { indices, values } = parts[b].dense;
    if (a === b) return formOf(dense, width, parts[b].dense);
    const multiply = (): Float64Array =>
      indices.reduce<Float64Array>(
        (total, row, at) => addScaled(total, rowOf(row), values[at]),
        new Float64Array(width),
      );
    return sparseDot(parts[a].dense, memoize(products, b, multiply));
  };
  const places = new Map<number, Map<number, number>>();
  const overRun = (a: number, term: (index: number) => number): number =>
    parts[a].inRun.indices.reduce((total, index, at) => total + parts[a].inRun.values[at] * term(index), 0);
  return (a, b) => {
    let total = inDense(a, b);
    const { indices, values } = parts[b].inRun;
    if (indices.length > 0) {
      const own = memoize(places, b, () => new Map(indices.map((index, at) => [index, values[at]])));
      total += overRun(a, (index) => (own.get(index) ?? 0) * inRun(index));
    }
    if (across)
      total +=
        overRun(a, (index) => across(index, parts[b].dense)) + overRun(b, (index) => across(index, parts[a].dense));
    return scale * total;
  };
}
