import { limits } from '../../base/limits';
import { isRefusal, type Refusal, refuse } from '../../base/refusal';
import type { RefusalCode } from '../../base/refusal-codes';
import { formatCount, plural } from '../../base/wording';
import { defaultLinkFix, formulaPatch } from '../../design/common-fixes';
import { binomial } from '../../family/binomial';
import { poisson } from '../../family/poisson';
import { withAbsorbed, withRandom } from '../../formula/edit';
import { sum } from '../../linalg/vector';
import { ownErrors } from '../../model/options';
import { mendable, type Obstacles, unsuitableSolver, whyNotNormalEquation } from '../common-obstacles';
import type { Estimator } from '../estimator';
import { freeColumns } from '../likelihood/maximum';
import { isLeastSquares, prepareResponse } from '../regression/response';
import { readTarget } from '../regression/target';
import { byLaplace, byRestrictedLikelihood, type MixedPosed } from './criteria';
import { randomPatch, refuseOverlap } from './findings';
import { pooledGroups } from './groups';
import { mixedFit } from './mixed-fit';
import { fixedRival, overlappingTerms } from './overlaps';

/** Random intercepts and slopes: ridge on every level, with its strength estimated. */
export const mixed: Estimator = {
  name: 'mixed',
  applies: ({ formula }) => !!formula.random,
  whyNot(feature, { likelihood, stored }) {
    const canPool =
      isLeastSquares(likelihood) ||
      ([binomial, poisson].includes(likelihood.family) && likelihood.link === likelihood.family.links[0].link);
    if (feature === 'likelihood' && canPool) return undefined;
    const obstacles: Obstacles = {
      likelihood: {
        reason: 'Levels can be pooled under least squares, logistic and Poisson regression only',
        change: 'use one of those, with its default link',
        fixes: stored.link ? [defaultLinkFix(likelihood)] : [],
      },
      penalty: mendable('Pooled levels have their own penalty, and no other', 'use no penalty', { penalty: null }),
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
  fit({ design, rank, checkpoint }) {
    const response = prepareResponse(design, readTarget(design));
    if (isRefusal(response)) return response;
    const groups = pooledGroups(design);
    if (isRefusal(groups)) return groups;
    const posed = { design, rank, checkpoint, response, groups, ...freeColumns(rank) };
    const estimate = isLeastSquares(response.likelihood) ? byRestrictedLikelihood : byLaplace;
    return checkGroups(posed) ?? mixedFit(estimate(posed));
  },
};

const mostVarying = 6;

function checkGroups(posed: MixedPosed): Refusal | undefined {
  const { design, groups, rank, response } = posed;
  const { model } = design;
  const { likelihood, observations } = response;
  for (const group of groups) {
    const { label, size, varying } = group;
    const unpool = (code: RefusalCode, message: string): Refusal =>
      refuse(code, message, { fixes: [{ title: `Do not pool ${label}`, patch: randomPatch(model, group, () => []) }] });
    if (size < 2)
      return unpool('single-level', `${label} has one level in the rows used, so nothing can vary among its levels.`);
    if (varying.length > mostVarying) {
      const message = `At most ${mostVarying} things can vary among the levels of ${label}, and the formula has ${varying.length}.`;
      return unpool('too-wide', message);
    }
    const rival = fixedRival(posed, group);
    if (rival) {
      const message = `Another term, ${rival}, tells the levels of ${label} apart already, so nothing shows how much they vary.`;
      return unpool('unsuitable-model', message);
    }
    const overlapping = overlappingTerms(posed, group);
    if (overlapping.length > 0) return refuseOverlap(model, overlapping);
    if (isLeastSquares(likelihood) && Math.max(size * varying.length, rank.rank + 1) >= observations) {
      const message = `${plural(observations, 'row')} are too few to tell what varies among ${plural(size, 'level')} of ${label} from what varies within them.`;
      return unpool('too-few-rows', message);
    }
  }
  const width = rank.rank + sum(groups.slice(1).map(({ size, varying }) => size * varying.length));
  if (width <= limits.denseColumns) return undefined;
  const terms = model.formula.random?.map(({ group }) => group) ?? [];
  const patch = { ...formulaPatch(model, (all) => withAbsorbed(withRandom(all, []), terms)), omit: null };
  const message = `Beside its largest group a mixed model takes ${plural(limits.denseColumns, 'column')} and levels, and this one has ${formatCount(width)}. Absorb the groups instead.`;
  return refuse('too-wide', message, { fixes: [{ title: 'Absorb them', patch }] });
}
