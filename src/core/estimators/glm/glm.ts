import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import { isRefusal, refuse, type Refusal } from '../../base/refusal';
import { formatNumber } from '../../base/wording';
import { defaultLinkFix } from '../../design/common-fixes';
import { familyFix, inSentence } from '../../family/families';
import { reachableEnds } from '../../family/likelihood';
import { quasiPoisson } from '../../family/poisson';
import type { Nesting } from '../../inference/fit';
import { likelihoodRatioTest } from '../../inference/wald';
import { indicesWhere } from '../../linalg/codes';
import { finiteOrNull, mean, unit } from '../../linalg/vector';
import type { Statistics } from '../../report/fit';
import { newton } from '../../solve/newton';
import { notAbsorbable, whyNotNormalEquation } from '../common-obstacles';
import { regressionKind } from '../regression/kind';
import type { Regression, Solution } from '../regression/regression';
import { regressionFit } from '../regression/regression-fit';
import { constantPredictor, type Response } from '../regression/response';
import { rowLoss } from '../regression/row-loss';
import { likelihoodStatistics, pearsonDispersion, spansConstant } from '../regression/statistics';
import { infiniteShape, overdispersion } from './notices';
import { solveWithShape } from './shape';

/** Generalised linear models, by maximum likelihood or quasi-likelihood. */
export const glm = regressionKind({
  name: 'glm',
  applies: () => true,
  whyNot(feature, { likelihood, stored }) {
    if (feature !== 'absorbing') return whyNotNormalEquation(feature);
    const { family, link } = likelihood;
    if (family.shape) return notAbsorbable(inSentence(family.title), familyFix(quasiPoisson, stored));
    const canLeaveRange = link.hasUnits ?? reachableEnds(likelihood).length > 0;
    return canLeaveRange ? notAbsorbable(`the ${link.name} link`, defaultLinkFix(likelihood)) : undefined;
  },
  solve: (regression, solver) =>
    solveWithShape(regression, (each, start) => {
      const solution = solver(each, start);
      return isRefusal(solution) ? solution : checkRange(each, solution);
    }),
  assemble(solved, checkpoint) {
    const { response, solution } = solved;
    const { shape, estimatesDispersion } = response.likelihood.family;
    const statistics = once((): Statistics => {
      const centered = spansConstant(solved);
      return {
        ...likelihoodStatistics(solved, centered, nullDeviance(response, centered, checkpoint)),
        dispersion:
          response.classes && !estimatesDispersion ? undefined : finiteOrNull(pearsonDispersion(solved, solution)),
        theta: shape && finiteOrNull(shape.value),
      };
    });
    const common = regressionFit(solved, statistics, checkpoint);
    // Each model has its own shape, and then only the likelihoods are on one scale.
    const byLikelihood = (): Nesting => {
      const loss = -2 * (statistics().logLikelihood ?? NaN);
      return {
        loss,
        dispersion: 1,
        test: likelihoodRatioTest,
        measure: { name: '−2 log L', text: formatNumber(loss) },
      };
    };
    return {
      ...common,
      ...(shape && { nesting: byLikelihood, lossPerRow: undefined }),
      notices: () => [common.notices(), infiniteShape(solved) ?? [], overdispersion(solved) ?? []].flat(),
    };
  },
});

/** A mean this close to an end of its range, as a share of the target's mean distance from it, rests on it. */
const onEnd = 1e-7;

/** Some links let a mean leave its range. A fit may then find no place to start, or end up pressed against the edge. */
function checkRange({ response }: Regression, solution: Solution): Solution | Refusal {
  const { likelihood, y, weights } = response;
  if (Number.isNaN(solution.deviance)) {
    const message = `No coefficients were found that give every row a possible mean under the ${likelihood.link.name} link. Keep the intercept, or use another link.`;
    return refuse('no-valid-start', message, { fixes: [defaultLinkFix(likelihood)] });
  }
  for (const end of reachableEnds(likelihood)) {
    const means = likelihood.means(solution.rows().predictor);
    const near = onEnd * Math.abs(mean(y, weights) - end);
    const onEdge = indicesWhere(y.length, (row) => y[row] === end && Math.abs(means[row] - end) < near);
    if (onEdge.length > 0) return { ...solution, converged: false, escape: undefined, onEdge };
  }
  return solution;
}

function nullDeviance(response: Response, centered: boolean, checkpoint: Checkpoint): number {
  const matrix = {
    rowCount: response.y.length,
    columns: [{ block: { size: 1, shift: 0 }, cells: unit(0) }],
    run: { start: 0, count: 0 },
  };
  const loss = rowLoss(
    { matrix, recipes: [unit(0)], centre: centered ? constantPredictor(response) : 0 },
    response,
    checkpoint,
  );
  const start = new Float64Array(1);
  return centered && response.offset ? newton(loss, start, {}, checkpoint).point.deviance : loss.at(start).deviance;
}
