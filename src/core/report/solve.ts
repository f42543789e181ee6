import type { Design } from '../design/design';
import { searchAlpha, type AlphaSearch } from '../fit/cross-validation';
import { fitModel, type Fit, type Problem } from '../fit/fit';
import { mostNormalColumns } from '../fit/normal-equation';
import { lassoShare } from '../fit/penalty';
import { prepareTarget } from '../fit/response';
import { whyNotSolver } from '../model/availability';
import type { Checkpoint } from '../model/checkpoint';
import { limits } from '../model/limits';
import { penaltyOf } from '../model/model';
import { isRefusal, refuse, type Refusal } from '../model/notice';
import { formatCount, listOf, plural } from '../model/wording';
import type { Rank } from '../rank/rank';
import { modelDependencies } from './dependencies';
import { ridgeFix } from './fit-notices';

export interface Solution {
  problem: Problem;
  fit: Fit;
  search?: AlphaSearch;
}

/** Checks that the options suit each other and the design, chooses α if asked to, and fits. */
export function solve(design: Design, rank: Rank, checkpoint: Checkpoint): Solution | Refusal {
  const target = prepareTarget(design);
  if (isRefusal(target)) return target;
  const { kind, alpha: stated } = penaltyOf(design.model);
  const unsolved = { design, rank, target, alpha: kind === 'none' ? 0 : stated === 'cv' ? 1 : stated };
  const refusal = checkOptions(unsolved, checkpoint);
  if (refusal) return refusal;
  const search = kind !== 'none' && stated === 'cv' ? searchAlpha(unsolved, checkpoint) : undefined;
  const problem = { ...unsolved, alpha: search?.best ?? unsolved.alpha };
  const fit = fitModel(problem, checkpoint);
  return isRefusal(fit) ? fit : { problem, fit, search };
}

function checkOptions({ design, rank, target, alpha }: Problem, checkpoint: Checkpoint): Refusal | undefined {
  const { model, columns, frame } = design;
  const autoFix = { title: 'Use the auto solver', patch: { solver: null } };
  const reason = whyNotSolver(model.solver, model, target.family.name);
  if (reason) return refuse('unsuitable-solver', `${reason}. Use the auto solver.`, { fixes: [autoFix] });
  const size = `this design has ${formatCount(columns.length)}`;
  if (alpha > 0 && lassoShare(penaltyOf(model)) > 0 && columns.length > limits.denseColumns) {
    return refuse(
      'too-wide',
      `Lasso and elastic net take up to ${plural(limits.denseColumns, 'column')}, and ${size}. Use ridge, or pool rare levels.`,
      { fixes: [ridgeFix] },
    );
  }
  if (alpha > 0 && penaltyOf(model).alpha === 'cv' && frame.rowCount < 3) {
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
