import type { Checkpoint } from '../base/checkpoint';
import { memoize, once } from '../base/memoize';
import { labelOf } from '../design/columns/columns';
import type { Variable } from '../design/variable';
import { Cholesky } from '../linalg/cholesky';
import { chiSquaredTail, fTail } from '../linalg/distributions';
import { denseGram, gramEntry } from '../linalg/gram';
import { dot, range } from '../linalg/vector';
import { type Basis, basisOf } from '../rank/rank';
import { rankLoss } from '../rank/rank-loss';
import type { TermTest } from '../report/fit';
import type { Regression } from '../solve/regression';
import type { Solution } from '../solve/solution';
import { submodelDeviances } from '../solve/submodel';
import type { Covariance } from './errors/covariance';
import { varianceInflation } from './inflation';
import { dispersionOf } from './statistics';

/** Beyond this many columns, refitting without them is cheaper than their covariance matrix. */
const mostWaldColumns = 40;
const mostRobustColumns = 500;

/** Type II tests: each term against the model without it, leaving out the terms that contain it. No covariance, no tests. */
export function testTerms(
  regression: Regression,
  solution: Solution,
  covariance: Covariance | undefined,
  checkpoint: Checkpoint,
): TermTest[] {
  const { design, rank, response } = regression;
  const { columns, terms } = design;
  const byTerm = terms.map((): number[] => []);
  columns.forEach(({ piece }, column) => byTerm[piece.term]?.push(column));
  const isLeastSquares = response.likelihood.isLeastSquares;
  // A likelihood ratio would take the absorbed levels through a fit for each term.
  const isWaldOnly = design.model.errors !== 'classical' || (!!design.absorption && !isLeastSquares);
  const bases = new Map<string, Basis>();
  /** `left` is whole terms, so its first column and its length tell it from the other sets of the same test. */
  const without = (left: number[]): Basis => {
    if (left.length === 0) return rank;
    return memoize(bases, `${left[0]} ${left.length}`, () => {
      const isRemoved = new Uint8Array(columns.length);
      left.forEach((column) => (isRemoved[column] = 1));
      return basisOf(design, (column) => !isRemoved[column], checkpoint);
    });
  };
  const dispersion = once(() => dispersionOf(regression, solution));
  const refit = once(() => submodelDeviances(regression, solution, dispersion(), checkpoint));
  const devianceOf = (lacks: number[]): number => refit()({ lacks, basis: () => without(lacks) });
  const rankLost = rankLoss(rank);
  const lossOf = (left: number[]): number => rankLost(left) ?? rank.rank - without(left).cholesky.rank;
  const containing = containingTerms(terms);
  const wald = waldStatistic(regression, solution, checkpoint);
  const inflation = response.layers ? () => null : varianceInflation(regression, solution, without, checkpoint);

  return terms.map((term, index) => {
    checkpoint('Testing terms', index / terms.length);
    bases.clear();
    const own = byTerm[index];
    const higher = containing(term).flatMap((other) => byTerm[other]);
    const both = higher.concat(own);
    const isEstimable = both.every((column) => rank.estimable[column]);
    const lost = lossOf(both);
    const df = lost && lost - lossOf(higher);
    const result = { name: labelOf(term), df, statistic: null, pValue: null, vif: inflation(own) };
    if (!covariance || df === 0) return result;
    const byWald =
      isEstimable && both.length <= (isWaldOnly ? mostRobustColumns : isLeastSquares ? mostWaldColumns : 0);
    if (isWaldOnly && !byWald) return result;
    const chiSquared = byWald
      ? wald(covariance, both) - wald(covariance, higher)
      : (devianceOf(both) - devianceOf(higher)) / dispersion();
    if (!Number.isFinite(chiSquared)) return result;
    const statistic = Math.max(0, chiSquared) / (isLeastSquares ? df : 1);
    return {
      ...result,
      statistic,
      pValue: isLeastSquares ? fTail(statistic, df, covariance.df) : chiSquaredTail(statistic, df),
    };
  });
}

function containingTerms(terms: Variable[][]): (term: Variable[]) => number[] {
  const uses = new Map<Variable, number[]>();
  terms.forEach((term, index) => term.forEach((variable) => memoize(uses, variable, () => []).push(index)));
  return (term) =>
    (uses.get(term[0]) ?? []).filter(
      (other) => terms[other].length > term.length && term.every((variable) => terms[other].includes(variable)),
    );
}

/** θᵀV⁻¹θ for some estimable coefficients; NaN if their covariance is singular, as with few clusters. */
export function waldStatistic(
  { rank }: Regression,
  solution: Solution,
  checkpoint: Checkpoint,
): (covariance: Covariance, columns: number[]) => number {
  const rows = rank.coefficientRows();
  return (covariance, columns) => {
    const entry = columns.length <= mostRobustColumns && covariance.among(columns.map((column) => rows[column]));
    if (!entry) return NaN;
    const matrix = denseGram(columns.length, entry);
    const cholesky = new Cholesky(
      matrix,
      checkpoint,
      (column, pivot) => pivot > 1e-11 * gramEntry(matrix, column, column),
    );
    const estimates = Float64Array.from(columns, (column) => solution.coefficients[column]);
    return cholesky.rank < columns.length ? NaN : dot(estimates, cholesky.solve(estimates));
  };
}

export function slopeColumns({ design }: Regression): number[] {
  return range(design.columns.length).filter((column) => design.columns[column].piece.term >= 0);
}
