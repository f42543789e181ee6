import type { Checkpoint } from '../base/checkpoint';
import { memoize, once } from '../base/memoize';
import { labelOf } from '../design/columns/columns';
import type { Variable } from '../design/variable';
import { unit } from '../linalg/vector';
import type { Basis, Rank } from '../rank/rank';
import { rankLoss } from '../rank/rank-loss';
import type { TermTest } from '../report/fit';
import type { Fit, JointTest } from './fit';
import { mostWaldRestrictions, waldStatistic } from './wald';

/** A model within a fit: the columns that it lacks, and a basis of the rest. */
export interface Submodel {
  lacks: number[];
  basis: () => Basis;
}

/** What a kind of model gives for its terms to be tested. */
export interface TermTesting extends Pick<Fit, 'columns' | 'estimates' | 'covariance'> {
  /** Of a term's columns, beside those of the terms that contain it. */
  jointTest: (chiSquared: number, df: number, columns: number[], higher: number[]) => JointTest;
  /** So many first terms get no test. */
  hiddenTerms?: number;
  terms: Variable[][];
  rank: Rank;
  basisOf: (isKept: (column: number) => boolean) => Basis;
  /** A submodel's deviance over the dispersion, for likelihood-ratio tests. Without it all tests are Wald's. */
  scaledDeviance?: (submodel: Submodel) => number;
  /** Up to this many columns are tested by Wald all the same, where that gives the same and is cheaper. */
  mostByWald?: number;
  inflation?: (submodel: Submodel) => number | null;
}

/** Type II tests: each term against the model without it, leaving out the terms that contain it. No covariance, no tests. */
export function testTerms(testing: TermTesting, checkpoint: Checkpoint): TermTest[] {
  const { columns, terms, rank, covariance, scaledDeviance } = testing;
  const byTerm = terms.map((): number[] => []);
  columns.forEach(({ piece }, column) => byTerm[piece.term]?.push(column));
  const without = (lacks: number[]): Submodel => ({
    lacks,
    basis: once(() => {
      const isRemoved = new Uint8Array(columns.length);
      for (const column of lacks) isRemoved[column] = 1;
      return lacks.length ? testing.basisOf((column) => !isRemoved[column]) : rank;
    }),
  });
  const rankLost = rankLoss(rank);
  const lossOf = ({ lacks, basis }: Submodel): number => rankLost(lacks) ?? rank.rank - basis().cholesky.rank;
  const containing = containingTerms(terms);
  const mostByWald = scaledDeviance ? (testing.mostByWald ?? 0) : mostWaldRestrictions;

  return terms.flatMap((term, index) => {
    if (index < (testing.hiddenTerms ?? 0)) return [];
    checkpoint('Testing terms', index / terms.length);
    const own = without(byTerm[index]);
    const higher = without(containing(term).flatMap((other) => byTerm[other]));
    const both = higher.lacks.length ? without(higher.lacks.concat(own.lacks)) : own;
    const lost = lossOf(both);
    const df = lost && lost - lossOf(higher);
    const untested = { name: labelOf(term), df, statistic: null, pValue: null, vif: testing.inflation?.(own) ?? null };
    if (!covariance || df === 0) return untested;
    const byWald = both.lacks.length <= mostByWald && both.lacks.every((column) => rank.estimable[column]);
    const measure = byWald
      ? ({ lacks }: Submodel): number => waldStatistic(covariance, lacks.map(unit), testing.estimates)
      : scaledDeviance;
    const test = (chiSquared: number, count: number, tested: number[]): TermTest => {
      if (!Number.isFinite(chiSquared)) return untested;
      const { statistic, pValue } = testing.jointTest(Math.max(0, chiSquared), count, tested, higher.lacks);
      return { ...untested, df: count, statistic, pValue };
    };
    const chiSquared = measure ? measure(both) - measure(higher) : NaN;
    if (Number.isFinite(chiSquared) || !byWald || both !== own) return test(chiSquared, df, own.lacks);
    // Where a level's error is withheld, the other levels can still be tested.
    const others = own.lacks.filter((column) => covariance.variance(unit(column)) > 0);
    return others.length
      ? test(waldStatistic(covariance, others.map(unit), testing.estimates), others.length, others)
      : untested;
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
