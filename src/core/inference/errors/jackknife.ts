import type { Checkpoint } from '../../base/checkpoint';
import { type Refusal, refuse } from '../../base/refusal';
import { plural } from '../../base/wording';
import { assembleGram } from '../../linalg/assemble';
import { selectRows } from '../../linalg/block-matrix';
import { Cholesky } from '../../linalg/cholesky';
import { gather, groupByCode } from '../../linalg/codes';
import { CrossProducts } from '../../linalg/cross-products';
import { addGram, gramEntry, maskGram } from '../../linalg/gram';
import { multiplyInto, transposeMultiply } from '../../linalg/multiply';
import { product } from '../../linalg/vector';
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
      const part = maskGram(assembleGram(matrix, new CrossProducts(own.length, weights), checkpoint), information.kept);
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
