import type { Checkpoint } from '../base/checkpoint';
import { limits } from '../base/limits';
import { isRefusal, refuse, type Refusal } from '../base/notice';
import { formatCount, listOf, plural } from '../base/wording';
import type { Design } from '../design/design';
import { modelDependencies } from '../findings/dependencies';
import { ridgeFix } from '../findings/fit-notices';
import { whyNotSolver } from '../model/availability';
import { penaltyOf } from '../model/model';
import type { Rank } from '../rank/rank';
import { searchAlpha, type AlphaSearch } from '../solve/cross-validation';
import { mostNormalColumns } from '../solve/normal-equation';
import { lassoShare } from '../solve/penalty';
import { prepareTarget } from '../solve/response';
import { fitModel, type Regression, type Solution } from '../solve/solution';

export interface Solved {
  regression: Regression;
  solution: Solution;
  search?: AlphaSearch;
}

/** Checks that the options suit each other and the design, chooses α if asked to, and fits. */
export function solve(design: Design, rank: Rank, checkpoint: Checkpoint): Solved | Refusal {
  const response = prepareTarget(design);
  if (isRefusal(response)) return response;
  const { kind, alpha: stated } = penaltyOf(design.model);
  const unsolved = { design, rank, response, alpha: kind === 'none' ? 0 : stated === 'cv' ? 1 : stated };
  const refusal = checkOptions(unsolved, checkpoint);
  if (refusal) return refusal;
  const search = kind !== 'none' && stated === 'cv' ? searchAlpha(unsolved, checkpoint) : undefined;
  const regression = { ...unsolved, alpha: search?.best ?? unsolved.alpha };
  const solution = fitModel(regression, checkpoint);
  return isRefusal(solution) ? solution : { regression, solution, search };
}

function checkOptions({ design, rank, response, alpha }: Regression, checkpoint: Checkpoint): Refusal | undefined {
  const { model, columns, rowSet } = design;
  const autoFix = { title: 'Use the auto solver', patch: { solver: null } };
  const reason = whyNotSolver(model.solver, model, response.family.name);
  if (reason) return refuse('unsuitable-solver', `${reason}. Use the auto solver.`, { fixes: [autoFix] });
  const size = `this design has ${formatCount(columns.length)}`;
  if (alpha > 0 && lassoShare(penaltyOf(model)) > 0 && columns.length > limits.denseColumns) {
    return refuse(
      'too-wide',
      `Lasso and elastic net take up to ${plural(limits.denseColumns, 'column')}, and ${size}. Use ridge, or pool rare levels.`,
      { fixes: [ridgeFix] },
    );
  }
  if (alpha > 0 && penaltyOf(model).alpha === 'cv' && rowSet.rowCount < 3) {
    return refuse('too-few-rows', 'Cross-validation needs at least 3 rows. Give α as a number.', {
      fixes: [{ title: 'Use α = 1', patch: { penalty: { alpha: null } } }],
    });
  }
  if (model.solver !== 'normal-equation') return undefined;
  if (alpha === 0 && rank.dependent.length > 0) {
    const dependencies = modelDependencies(design, rank, checkpoint);
    const message = `The normal equation needs independent columns, and these are not: ${listOf(dependencies.map(({ title }) => title))}. Fix them (--fix), or use the auto solver, which does not need that.`;
    return refuse('singular-design', message, { fixes: [dependencies[0].fixes[0], autoFix] });
  }
  if (columns.length <= mostNormalColumns) return undefined;
  return refuse(
    'too-wide',
    `The normal equation takes up to ${plural(mostNormalColumns, 'column')}, and ${size}. Use the auto solver.`,
    { fixes: [autoFix] },
  );
}
