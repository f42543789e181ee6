import type { Checkpoint } from '../../base/checkpoint';
import { indicesBy } from '../../base/memoize';
import type { Variable } from '../../design/variable';
import { Cholesky } from '../../linalg/cholesky';
import { chiSquaredTail } from '../../linalg/distributions';
import { denseGram, type Gram, gramEntry } from '../../linalg/gram';
import { dot } from '../../linalg/vector';
import type { Point } from '../../solve/loss';
import type { Maximum } from './maximum';

/** A second coefficient for each working column, by which its first drifts along something, such as time. */
export interface Drift {
  score: Float64Array;
  /** The information among them, and between one of them and all working weights. */
  own: Gram;
  across: (column: number) => Float64Array;
}

const mostColumns = 200;
const falseAlarms = 0.01;

/** The term whose effect drifts most clearly, by Rao's score test, unless chance would do that among so many. */
export function driftingTerm(
  { design, free, information, converged }: Maximum<Point>,
  find: () => Drift,
  checkpoint: Checkpoint,
): { variables: Variable[]; pValue: number } | undefined {
  if (!converged || free.length > mostColumns) return undefined;
  const { score, own, across } = find();
  const crosses = free.map((_, column) => across(column));
  const solved = crosses.map((cross) => information.solve(cross));
  const tests = [...indicesBy(free, (column) => design.columns[column].piece.term)].map(([term, members]) => {
    const left = denseGram(
      members.length,
      (a, b) => gramEntry(own, members[a], members[b]) - dot(crosses[members[a]], solved[members[b]]),
    );
    const cholesky = new Cholesky(
      left,
      checkpoint,
      (at, pivot) => pivot > 1e-9 * gramEntry(own, members[at], members[at]),
    );
    const scores = Float64Array.from(members, (column) => score[column]);
    return {
      variables: design.terms[term],
      pValue: cholesky.rank ? chiSquaredTail(dot(scores, cholesky.solve(scores)), cholesky.rank) : 1,
    };
  });
  return tests.sort((a, b) => a.pValue - b.pValue).find(({ pValue }) => pValue * tests.length < falseAlarms);
}
