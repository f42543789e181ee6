import type { Checkpoint } from '../base/checkpoint';
import { limits } from '../base/limits';
import { isRefusal, refuse, type Refusal } from '../base/refusal';
import { formatCount, listOf, plural } from '../base/wording';
import { autoSolverFix, ridgeFix } from '../design/common-fixes';
import type { Design } from '../design/design';
import { modelDependencies } from '../findings/dependencies';
import { whyNotSolver } from '../model/options';
import { decideRank, type Rank } from '../rank/rank';
import { searchAlpha, type AlphaSearch } from '../solve/cross-validation';
import { mostNormalColumns } from '../solve/normal-equation';
import { prepareResponse, responseBlocks } from '../solve/response';
import { fitModel, type Regression, type Solution } from '../solve/solution';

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
  const unsolved = { design, rank, response, alpha: alpha === 'cv' ? 1 : alpha };
  const refusal = checkOptions(unsolved, checkpoint);
  if (refusal) return refusal;
  const search = alpha === 'cv' ? searchAlpha(unsolved, checkpoint) : undefined;
  const regression = { ...unsolved, alpha: search?.best ?? unsolved.alpha };
  const solution = fitModel(regression, checkpoint);
  return isRefusal(solution) ? solution : { regression, solution, search };
}

/** The same for a design whose rank is not yet known, where no report is wanted. */
export function decideAndSolve(design: Design | Refusal, checkpoint: Checkpoint): Estimation | Refusal {
  return isRefusal(design) ? design : solve(design, decideRank(design, checkpoint, responseBlocks(design)), checkpoint);
}

function checkOptions({ design, rank, response, alpha }: Regression, checkpoint: Checkpoint): Refusal | undefined {
  const { model, columns, rowSet } = design;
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
  if (model.penalty.alpha === 'cv' && rowSet.rowCount < 3) {
    return refuse('too-few-rows', 'Cross-validation needs at least 3 rows. Give α as a number.', {
      fixes: [{ title: 'Use α = 1', patch: { penalty: { alpha: null } } }],
    });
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
