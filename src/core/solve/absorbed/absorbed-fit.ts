import type { Checkpoint } from '../../base/checkpoint';
import { type Fix, isRefusal, type Refusal, refuse } from '../../base/refusal';
import { whyNotAbsorbed } from '../../design/absorbed/absorbed-terms';
import { Absorption } from '../../design/absorbed/absorption';
import { autoSolverFix } from '../../design/common-fixes';
import { familyFix } from '../../family/families';
import { quasiPoisson } from '../../family/poisson';
import { vectorColumn } from '../../linalg/block-matrix';
import { addScaled, centredSquares } from '../../linalg/vector';
import { defaultLinkFix } from '../finish';
import type { Regression } from '../regression';
import { fitModel, type Solution } from '../solution';
import { absorbedEffects } from './absorbed-effects';
import { reweigh } from './reweigh';

/** Fits a model with absorbed factors. By Frisch, Waugh and Lovell the result is a regression on what those leave of its columns. */
export function fitAbsorbed(
  whole: Regression,
  absorption: Absorption,
  checkpoint: Checkpoint,
): { regression: Regression; solution: Solution } | Refusal {
  const found =
    refuseAbsorbed(whole) ??
    (whole.response.likelihood.isLeastSquares
      ? fitWithin(whole, absorption, checkpoint)
      : reweigh(whole, absorption, checkpoint));
  if (isRefusal(found)) return found;
  const { regression, solution } = found;
  const converged = solution.converged && absorption.absorber().converged;
  return {
    regression,
    solution: {
      ...solution,
      converged,
      optimum: undefined,
      absorbed: absorbedEffects(whole, found, absorption, checkpoint),
    },
  };
}

function refuseAbsorbed({ design: { model }, response: { likelihood } }: Regression): Refusal | undefined {
  const refuseWith = (what: string, fix: Fix): Refusal =>
    refuse('not-absorbable', `Factors cannot be absorbed under ${what}. Change that, or put them before the bar.`, {
      fixes: [fix],
    });
  if (model.penalty.alpha !== 0) return refuseWith('a penalty', { title: 'Use no penalty', patch: { penalty: null } });
  if (model.solver !== 'newton') return refuseWith('this solver', autoSolverFix);
  const obstacle = whyNotAbsorbed(likelihood);
  if (!obstacle) return undefined;
  const { family } = likelihood;
  if (family.shape) return refuseWith(obstacle, familyFix(quasiPoisson, model.stored));
  const [, second] = model.classes ?? [];
  return refuseWith(
    obstacle,
    family.target.isPerClass
      ? { title: `Fit ${second} against the rest`, patch: { positive: second } }
      : defaultLinkFix(likelihood),
  );
}

function fitWithin(
  whole: Regression,
  absorption: Absorption,
  checkpoint: Checkpoint,
): { regression: Regression; solution: Solution } | Refusal {
  const { response } = whole;
  const y = absorption.residualOf(response.y, checkpoint);
  const offset = addScaled(
    response.offset ? addScaled(response.y.slice(), response.offset) : response.y.slice(),
    y,
    -1,
  );
  const { block } = vectorColumn(y);
  const regression = {
    ...whole,
    response: {
      ...response,
      y,
      offset,
      blocks: { plain: block, centred: block },
      whole: { ...response, centredSquares: centredSquares(response.y, response.weights) },
    },
  };
  const solution = fitModel(regression, checkpoint);
  return isRefusal(solution) ? solution : { regression, solution };
}
