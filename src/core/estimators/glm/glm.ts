import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import type { Notice } from '../../base/notice';
import { type Fix, isRefusal, type Refusal, refuse } from '../../base/refusal';
import { formatNumber } from '../../base/wording';
import { defaultLinkFix } from '../../design/common-fixes';
import { mayHaveSamplingWeights } from '../../design/resolve';
import { families, familyFix, inSentence } from '../../family/families';
import { reachableEnds, withShape } from '../../family/likelihood';
import { poisson, quasiPoisson } from '../../family/poisson';
import { errorKindOf } from '../../inference/errors/kinds';
import type { Nesting } from '../../inference/fit';
import { noRun } from '../../linalg/block-matrix';
import { indicesWhere } from '../../linalg/codes';
import { chiSquaredTail } from '../../linalg/distributions';
import { finiteOrNull, mean, unit } from '../../linalg/vector';
import type { Statistics } from '../../report/fit';
import { newton } from '../../solve/newton';
import { byLikelihoodRatio } from '../common-fit';
import { notAbsorbable, whyNotNormalEquation } from '../common-obstacles';
import { regressionKind } from '../regression/kind';
import type { Regression, Solved, Solver, Start } from '../regression/regression';
import { regressionFit } from '../regression/regression-fit';
import { constantPredictor, type Response } from '../regression/response';
import { rowLoss } from '../regression/row-loss';
import { likelihoodStatistics, pearsonDispersion, spansConstant } from '../regression/statistics';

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
  solve: solveWithShape,
  assemble(solved) {
    const { response, checkpoint } = solved;
    const { shape, estimatesDispersion } = response.likelihood.family;
    const statistics = once((): Statistics => {
      const centered = spansConstant(solved);
      return {
        ...likelihoodStatistics(solved, centered, nullDeviance(response, centered, checkpoint)),
        dispersion: response.classes && !estimatesDispersion ? undefined : finiteOrNull(pearsonDispersion(solved)),
        theta: shape && finiteOrNull(shape.value),
      };
    });
    const common = regressionFit(solved, statistics);
    // Each model has its own shape, and then only the likelihoods are on one scale.
    const byLikelihood = (): Nesting => byLikelihoodRatio(-2 * (statistics().logLikelihood ?? NaN));
    return {
      ...common,
      ...(shape && { nesting: byLikelihood, lossPerRow: undefined }),
      notices: () => [common.notices(), infiniteShape(solved) ?? [], overdispersion(solved) ?? []].flat(),
    };
  },
});

const mostRounds = 50;
/** The shape is final when it changes the variance by less than this share. */
const settledChange = 1e-7;

/** If the family has a shape, that and the coefficients are estimated in turn until both stand still, as in MASS's glm.nb. */
function solveWithShape(first: Regression, solver: Solver): Solved | Refusal {
  const { y, weights } = first.response;
  let { likelihood } = first.response;
  let start: Start | undefined;
  for (let round = 1; ; round++) {
    const found = solver({ ...first, response: { ...first.response, likelihood } }, start);
    const solved = isRefusal(found) ? found : checkRange(found);
    const { shape } = likelihood.family;
    if (isRefusal(solved) || !shape) return solved;
    const { solution } = solved;
    const value = shape.estimate(y, likelihood.means(solution.rows().predictor), weights);
    // As a share of the variance, which a large θ hardly changes.
    const change = Math.abs(1 / value - 1 / shape.value) / (1 / shape.value + 1 / mean(y, weights));
    if (change < settledChange && Number.isFinite(value) === Number.isFinite(shape.value)) return solved;
    if (round === mostRounds) return { ...solved, solution: { ...solution, converged: false, optimum: undefined } };
    likelihood = withShape(likelihood, shape, value);
    start = solution.optimum;
  }
}

/** A mean this close to an end of its range, as a share of the target's mean distance from it, rests on it. */
const onEnd = 1e-7;

/** Some links let a mean leave its range. A fit may then find no place to start, or end up pressed against the edge. */
function checkRange(solved: Solved): Solved | Refusal {
  const { response, solution } = solved;
  const { likelihood, y, weights } = response;
  if (Number.isNaN(solution.deviance)) {
    const message = `No coefficients were found that give every row a possible mean under the ${likelihood.link.name} link. Keep the intercept, or use another link.`;
    return refuse('no-valid-start', message, { fixes: [defaultLinkFix(likelihood)] });
  }
  for (const end of reachableEnds(likelihood)) {
    const means = likelihood.means(solution.rows().predictor);
    const near = onEnd * Math.abs(mean(y, weights) - end);
    const onEdge = indicesWhere(y.length, (row) => y[row] === end && Math.abs(means[row] - end) < near);
    if (onEdge.length > 0)
      return { ...solved, solution: { ...solution, converged: false, escape: undefined, optimum: undefined, onEdge } };
  }
  return solved;
}

function nullDeviance(response: Response, centered: boolean, checkpoint: Checkpoint): number {
  const columns = [{ block: { size: 1, shift: 0 }, cells: unit(0) }];
  const matrix = { rowCount: response.y.length, columns, run: noRun };
  const centre = centered ? constantPredictor(response) : 0;
  const loss = rowLoss({ matrix, recipes: [unit(0)], centre }, response, checkpoint);
  const start = new Float64Array(1);
  return centered && response.offset ? newton(loss, start, {}, checkpoint).point.deviance : loss.at(start).deviance;
}

function infiniteShape({ design: { roles }, response }: Regression): Notice | undefined {
  if (response.likelihood.family.shape?.value !== Infinity) return undefined;
  const message = `${roles.target.atom.label} varies no more than Poisson counts do, so θ is infinite and this is the Poisson fit.`;
  const fixes = [{ title: 'Use Poisson regression', patch: { family: poisson.name } }];
  return { code: 'no-overdispersion', message, sources: roles.target.atom.sources, fixes };
}

function overdispersion(solved: Solved): Notice | undefined {
  const { design, response, solution, covariance, parameterCount } = solved;
  const { family, link } = response.likelihood;
  if (!family.looser || response.classes || !covariance || errorKindOf(design.model)?.isRobust) return undefined;
  // A looser family would hide that the weights are no counts.
  if (mayHaveSamplingWeights(design)) return undefined;
  // At most one event in a row leaves no room for a wider spread.
  if (!response.trials && !response.precisions && response.y.every((count) => count === 0 || count === 1))
    return undefined;
  const dispersion = pearsonDispersion(solved);
  if (!(dispersion > 1.3)) return undefined;
  // Where few events are expected, a row's term of χ² varies by 2 + 1/V(μ), and not by 2.
  const varianceOf = (predictor: number, row: number): number =>
    (response.precisions?.[row] ?? 1) * family.variance(link.mean(predictor));
  const excess = solution.rows().predictor.map((predictor, row) => Math.min(50, 1 / varianceOf(predictor, row)));
  const df = (response.observations - parameterCount) / (1 + mean(excess, design.roles.frequency?.values) / 2);
  if (chiSquaredTail(dispersion * df, df) > 0.005) return undefined;
  const { label, sources } = design.roles.target.atom;
  const message = `${label} varies ${formatNumber(dispersion, 3)} times as much as this family allows, so the errors are about ${formatNumber(Math.sqrt(dispersion), 2)} times too small, and the p-values too.`;
  const looser = family.looser.flatMap((name) => families.filter((other) => other.name === name));
  const fixes = looser.map((other): Fix => ({
    ...familyFix(other, design.model.stored),
    patch: { family: other.name },
  }));
  fixes.push({ title: 'Use robust errors', patch: { se: 'hc1' } });
  return { code: 'overdispersion', message, sources, fixes };
}
