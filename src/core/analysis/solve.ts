import type { Checkpoint } from '../base/checkpoint';
import { limits } from '../base/limits';
import { isRefusal, type Refusal, refuse } from '../base/refusal';
import { formatCount, listOf, plural } from '../base/wording';
import { autoSolverFix, ridgeFix } from '../design/common-fixes';
import type { Design } from '../design/design';
import { modelDependencies } from '../findings/dependencies';
import { whyNotSolver } from '../model/options';
import { decideRank, type Rank } from '../rank/rank';
import { fitAbsorbed } from '../solve/absorbed/absorbed-fit';
import { type AlphaSearch, searchAlpha } from '../solve/cross-validation';
import { canCrossValidate } from '../solve/folds';
import { inLayers, type Regression } from '../solve/regression';
import { prepareResponse, responseBlocks } from '../solve/response';
import { fitWithShape } from '../solve/shape';
import type { Solution } from '../solve/solution';
import { mostNormalColumns } from '../solve/steps/normal-equation';

/** A regression with its solution and, if α was chosen by cross-validation, that search. */
export interface Estimation {
  regression: Regression;
  solution: Solution;
  search?: AlphaSearch;
}

/** Checks that the options suit each other and the design, chooses α if asked to, and fits. */
export function solve(design: Design, rank: Rank, checkpoint: Checkpoint): Estimation | Refusal {
  const response = prepareResponse(design);
  if (isRefusal(response)) return response;
  const { alpha } = design.model.penalty;
  if (design.absorption) return fitAbsorbed({ design, rank, response, alpha: 0 }, design.absorption, checkpoint);
  const unsolved = inLayers({ design, rank, response, alpha: alpha === 'cv' ? 1 : alpha }, checkpoint);
  if (isRefusal(unsolved)) return unsolved;
  const refusal = checkOptions(unsolved, checkpoint);
  if (refusal) return refusal;
  if (alpha !== 'cv') return fitWithShape(unsolved, checkpoint);
  const first = fitBest(unsolved, checkpoint);
  // The deviance depends on the family's shape, so α is chosen again once that is known.
  return isRefusal(first) || !response.likelihood.family.shape ? first : fitBest(first.regression, checkpoint);
}

function fitBest(regression: Regression, checkpoint: Checkpoint): Estimation | Refusal {
  const search = searchAlpha(regression, checkpoint);
  const fit = fitWithShape({ ...regression, alpha: search.best }, checkpoint);
  return isRefusal(fit) ? fit : { ...fit, search };
}

/** The same for a design whose rank is not yet known, where no report is wanted. */
export function decideAndSolve(design: Design | Refusal, checkpoint: Checkpoint): Estimation | Refusal {
  return isRefusal(design) ? design : solve(design, decideRank(design, checkpoint, responseBlocks(design)), checkpoint);
}

function checkOptions(regression: Regression, checkpoint: Checkpoint): Refusal | undefined {
  const { design, rank, response, alpha } = regression;
  const { model, columns } = design;
  const reason = whyNotSolver(model.stored.solver, model.penalty, response.likelihood.isLeastSquares);
  if (reason) return refuse('unsuitable-solver', `${reason}. Use the auto solver.`, { fixes: [autoSolverFix] });
  const size = `this design has ${formatCount(columns.length)}`;
  if (model.solver === 'coordinate-descent' && columns.length > limits.denseColumns) {
    return refuse(
      'too-wide',
      `Lasso and elastic net take up to ${plural(limits.denseColumns, 'column')}, and ${size}. Use ridge, or pool rare levels.`,
      { fixes: [ridgeFix] },
    );
  }
  if (model.penalty.alpha === 'cv' && !canCrossValidate(regression)) {
    return refuse(
      'too-few-rows',
      `Cross-validation needs at least 3 rows${model.foldsBy === null ? '' : ' in 2 clusters'} to hold out. Give α as a number.`,
      {
        fixes: [{ title: 'Use α = 1', patch: { penalty: { alpha: null } } }],
      },
    );
  }
  if (model.solver !== 'normal-equation') return undefined;
  if (alpha === 0 && rank.dependent.length > 0) {
    const dependencies = modelDependencies(design, rank, checkpoint);
    const message = `The normal equation needs independent columns, and these are not: ${listOf(dependencies.map(({ title }) => title))}. Fix them, or use the auto solver, which does not need that.`;
    return refuse('singular-design', message, { fixes: [dependencies[0].fixes[0], autoSolverFix], settings: ['fix'] });
  }
  if (columns.length <= mostNormalColumns) return undefined;
  return refuse(
    'too-wide',
    `The normal equation takes up to ${plural(mostNormalColumns, 'column')}, and ${size}. Use the auto solver.`,
    { fixes: [autoSolverFix] },
  );
}
