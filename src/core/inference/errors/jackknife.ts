import type { Checkpoint } from '../../base/checkpoint';
import { type Fix, type Refusal, refuse } from '../../base/refusal';
import { listOf, plural } from '../../base/wording';
import { formulaPatch } from '../../design/common-fixes';
import type { Design } from '../../design/design';
import { categoryAtom } from '../../design/transforms/categories';
import type { Variable } from '../../design/variable';
import type { Term } from '../../formula/terms';
import { selectRows } from '../../linalg/block-matrix';
import { Cholesky } from '../../linalg/cholesky';
import { gather, groupByCode, groupingOf, liesWithin } from '../../linalg/codes';
import { addGram, gramEntry } from '../../linalg/gram';
import { multiplyInto, transposeMultiply } from '../../linalg/multiply';
import { product } from '../../linalg/vector';
import { weightedGram } from '../../solve/coordinates';
import { tolerances } from '../../solve/tolerances';
import { clusterSandwich } from './clustered';
import type { WorkingCovariance } from './covariance';
import type { Equations } from './equations';

/** Clusters times the cost of a factorisation: some seconds' work. */
const mostWork = 3e10;
/** What a cluster costs beside that, in the same units. */
const overhead = 2e5;

/**
 * The cluster jackknife, CR3 (MacKinnon, Nielsen and Webb 2023), with t on G − 1 degrees of freedom. Leaving out
 * cluster g moves the estimates by (H − H_g)⁻¹s_g: exactly for least squares, and by one Newton step otherwise. The
 * same moves come from a clustered sandwich on the scores that each cluster would have under the fit without it.
 */
export function jackknifeCovariance(equations: Equations, checkpoint: Checkpoint): WorkingCovariance | Refusal {
  const { design, basis, information, informationWeights } = equations;
  const { width, run } = information.gram;
  return clusterSandwich(equations, checkpoint, ([way, second], count) => {
    const fixes = [{ title: 'Use clustered errors', patch: { se: `cluster:${design.model.cluster}` } }];
    if (second) return refuse('unsuitable-model', 'The jackknife leaves out clusters of one column only.', { fixes });
    const crossing = crossingFactors(design);
    if (crossing.length > 0) {
      const message = `The jackknife fits ${listOf(crossing)} again without each ${design.model.cluster}, which it can do only before the bar.`;
      return refuse('not-absorbable', message, { fixes: [jackknifeFix(design), ...fixes] });
    }
    if (count * (width ** 2 * (width / 3 + run.count) + overhead) > mostWork) {
      const message = `The jackknife would fit ${plural(basis.recipes.length, 'column')} ${plural(count, 'time')}, which takes too long. With many clusters, plain clustered errors hold.`;
      return refuse('too-wide', message, { fixes });
    }
    const scores = equations.scores().slice();
    const { rows, starts } = groupByCode(way.codes, way.size);
    for (let cluster = 0; cluster < way.size; cluster++) {
      checkpoint('Standard errors', cluster / way.size);
      const own = rows.subarray(starts[cluster], starts[cluster + 1]);
      const matrix = selectRows(basis.matrix, own);
      const weights = informationWeights && gather(informationWeights, own);
      const part = weightedGram({ matrix, kept: information.kept }, weights, checkpoint);
      const others = new Cholesky(
        addGram(information.gram, part, -1),
        checkpoint,
        (column, pivot) => pivot > tolerances.emptyPivot * gramEntry(information.gram, column, column),
      );
      const move = others.solve(transposeMultiply(matrix.columns, gather(scores, own), information.kept));
      const changes = product(multiplyInto(new Float64Array(own.length), matrix.columns, move), weights);
      own.forEach((row, at) => (scores[row] += changes[at]));
    }
    return { scores, correction: (count - 1) / count, df: count - 1 };
  });
}

/** The absorbed factors with a level in several clusters, whose effects would move when one is left out. */
function crossingFactors({ projection, roles }: Design): string[] {
  const clusters = groupingOf(roles.cluster as Variable);
  return projection?.factors.filter((factor) => !liesWithin(factor, clusters)).map(({ label }) => label) ?? [];
}

export function jackknifeFix(design: Design): Fix {
  const crossing = crossingFactors(design);
  const se = `cr3:${design.model.cluster}`;
  if (crossing.length === 0) return { title: 'Use the cluster jackknife', patch: { se } };
  const crosses = (term: Term): boolean => crossing.includes(term.map(({ label }) => label).join(':'));
  const patch = formulaPatch(design.model, ({ absorbed = [], ...all }) => ({
    ...all,
    terms: [...all.terms, ...absorbed.filter(crosses).map((term) => term.map(categoryAtom))],
    absorbed: absorbed.filter((term) => !crosses(term)),
  }));
  return { title: `Use the cluster jackknife, with ${listOf(crossing)} before the bar`, patch: { ...patch, se } };
}
