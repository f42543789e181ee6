import type { Checkpoint } from '../../base/checkpoint';
import { limits } from '../../base/limits';
import { once } from '../../base/memoize';
import { type Fix, isRefusal, type Obstacle, type Refusal, refuse } from '../../base/refusal';
import { formatCount, plural } from '../../base/wording';
import { crossFactors } from '../../design/columns/crossed';
import { defaultLinkFix, formulaPatch } from '../../design/common-fixes';
import type { Design } from '../../design/design';
import { isFactor } from '../../design/variable';
import { binomial } from '../../family/binomial';
import { poisson } from '../../family/poisson';
import { withAbsorbed, withRandom } from '../../formula/edit';
import { liesWithin } from '../../linalg/codes';
import { mean, norm, product, sum } from '../../linalg/vector';
import { ownErrors } from '../../model/options';
import { unsuitableSolver, whyNotNormalEquation } from '../common-obstacles';
import type { Estimator, Feature } from '../estimator';
import { glm } from '../glm/glm';
import { freeColumns } from '../likelihood/maximum';
import { isLeastSquares, prepareResponse, type Response } from '../regression/response';
import { readTarget } from '../regression/target';
import { gaussianCriteria, laplaceCriterion, withTrueCurvature } from './criteria';
import { cleanFactors, joinTermsFix, randomPatch } from './findings';
import { type PooledGroup, pooledGroups, startingEntries, varyingTwice } from './groups';
import { minimizeSmooth } from './minimize';
import { mixedFit } from './mixed-fit';

/** Random intercepts and slopes: ridge on every level, with its strength estimated. */
export const mixed: Estimator = {
  name: 'mixed',
  applies: ({ formula }) => !!formula.random,
  whyNot(feature, { likelihood, stored }) {
    const canPool =
      isLeastSquares(likelihood) ||
      ([binomial, poisson].includes(likelihood.family) && likelihood.link === likelihood.family.links[0].link);
    const obstacles: Partial<Record<Feature, Obstacle | undefined>> = {
      likelihood: canPool
        ? undefined
        : {
            reason: 'Levels can be pooled under least squares, logistic and Poisson regression only',
            change: 'use one of those, with its default link',
            fixes: stored.link ? [defaultLinkFix(likelihood)] : [],
          },
      penalty: {
        reason: 'Pooled levels have their own penalty, and no other',
        change: 'use no penalty',
        fixes: [{ title: 'Use no penalty', patch: { penalty: null } }],
      },
      absorbing: {
        code: 'not-absorbable',
        reason: 'Factors cannot be absorbed beside pooled ones',
        change: 'pool them too',
      },
      sandwich: {
        reason: 'A mixed model has its own errors, which allow for its groups',
        change: 'use those',
        fixes: [{ title: 'Use its own errors', patch: ownErrors }],
      },
      'gradient-descent': unsuitableSolver('A mixed model has its own solver'),
      'other-scripts': { reason: 'Only the export to R has mixed models', change: 'pool no levels' },
    };
    return obstacles[feature] ?? whyNotNormalEquation(feature);
  },
  fit(design, rank, checkpoint) {
    const response = prepareResponse(design, readTarget(design));
    if (isRefusal(response)) return response;
    const groups = pooledGroups(design);
    if (isRefusal(groups)) return groups;
    const refusal = checkGroups(design, groups, rank.rank, response, checkpoint);
    if (refusal) return refusal;
    const { free, matrix } = freeColumns(rank);

    const posed = { design, rank, response, groups, free };
    if (!isLeastSquares(response.likelihood)) {
      // Estimates that run off without the groups run off with them too.
      const plain = glm.fit(design, rank, checkpoint);
      const separated = !isRefusal(plain) && plain.unfinished?.isUnbounded ? plain : undefined;
      const start = startingEntries(groups);
      const criterion = laplaceCriterion(groups, matrix, response, new Float64Array(free.length), checkpoint);
      // Large counts can show a small SD.
      const unit = Math.min(1, mean(product(response.y, response.weights)) ** -0.5);
      const found = minimizeSmooth(criterion, start, unit, checkpoint);
      // On the edge of the variances the criterion has no curvature to go by, so glmer takes them as known.
      const isOnEdge = cleanFactors(groups, found).some((rows) =>
        rows.some((row, at) => Math.abs(row[at]) <= onEdge * norm(row)),
      );
      const isCurved = found.converged && design.model.errors && !isOnEdge && !separated;
      return mixedFit(
        {
          ...posed,
          separated,
          minimum: isCurved ? withTrueCurvature(found, criterion, checkpoint) : { ...found, covariance: [] },
        },
        checkpoint,
      );
    }
    const { criterion, residuals } = gaussianCriteria(design, groups, matrix, response, checkpoint);
    // Λ is relative to the SD of a row of weight 1.
    const unit = response.precisions ? mean(response.precisions) ** -0.5 : 1;
    const start = startingEntries(groups, residuals).map((entry) => entry * unit);
    const minimum = minimizeSmooth(criterion(true), start, unit, checkpoint);
    const unrestricted = once(() => minimizeSmooth(criterion(false), minimum.at, unit, checkpoint).result.deviance);
    return mixedFit({ ...posed, minimum, unrestricted }, checkpoint);
  },
};

const mostVarying = 6;
/** A diagonal entry of Λ under this share of its row says that a correlation is ±1. */
const onEdge = 1e-3;

function checkGroups(
  { model, terms: fixedTerms }: Design,
  groups: PooledGroup[],
  fixedCount: number,
  { likelihood, observations }: Response,
  checkpoint: Checkpoint,
): Refusal | undefined {
  const unpool = (group: PooledGroup): Fix[] => [
    { title: `Do not pool ${group.label}`, patch: randomPatch(model, group, () => []) },
  ];
  const fixedFactors = fixedTerms.filter((term) => term.every(isFactor)).map(crossFactors);
  const hasIntercept = (each: PooledGroup): boolean => each.varying.some(({ slope }) => !slope);
  for (const group of groups) {
    const { label, size, varying } = group;
    if (size < 2)
      return refuse('single-level', `${label} has one level in the rows used, so nothing can vary among its levels.`, {
        fixes: unpool(group),
      });
    const rivals = [
      ...fixedFactors,
      ...groups.filter((other) => other !== group && other.size === size && hasIntercept(other)),
    ];
    const twin =
      varying.every(({ slope }) => !slope) && rivals.find((other) => other.size >= size && liesWithin(other, group));
    if (twin) {
      const message = `Another term, ${twin.label}, tells the levels of ${label} apart already, so nothing shows how much they vary.`;
      return refuse('unsuitable-model', message, { fixes: unpool(group) });
    }
    if (varying.length > mostVarying)
      return refuse(
        'too-wide',
        `At most ${mostVarying} things can vary among the levels of ${label}, and the formula has ${varying.length}.`,
        { fixes: unpool(group) },
      );
    const twice = varyingTwice(group, checkpoint);
    if (twice) {
      const message = `Two terms let ${twice.slope ? twice.name : 'the intercept'} vary among the levels of ${label}, and the data cannot tell their variances apart. Write them as one term.`;
      return refuse('unsuitable-model', message, { fixes: [joinTermsFix(model, group)] });
    }
    if (isLeastSquares(likelihood) && Math.max(size * varying.length, fixedCount + 1) >= observations)
      return refuse(
        'too-few-rows',
        `${plural(observations, 'row')} are too few to tell what varies among ${plural(size, 'level')} of ${label} from what varies within them.`,
        { fixes: unpool(group) },
      );
  }
  const width = fixedCount + sum(groups.slice(1).map(({ size, varying }) => size * varying.length));
  if (width <= limits.denseColumns) return undefined;
  const terms = model.formula.random?.map(({ group }) => group) ?? [];
  const patch = { ...formulaPatch(model, (all) => withAbsorbed(withRandom(all, []), terms)), omit: null };
  const message = `Beside its largest group a mixed model takes ${plural(limits.denseColumns, 'column')} and levels, and this one has ${formatCount(width)}. Absorb the groups instead.`;
  return refuse('too-wide', message, { fixes: [{ title: 'Absorb them', patch }] });
}
