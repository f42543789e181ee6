import type { Checkpoint } from '../../base/checkpoint';
import { limits } from '../../base/limits';
import { isRefusal, refuse, type Refusal } from '../../base/refusal';
import { formatCount, plural } from '../../base/wording';
import { ridgeFix } from '../../design/common-fixes';
import { layOut } from '../../design/design';
import { modelDependencies } from '../../findings/dependencies';
import { splitOf } from '../../inference/split';
import { sum } from '../../linalg/vector';
import { penaltyTitle } from '../../model/options';
import { penaltyScales } from '../../solve/penalty-scales';
import { unsuitableSolver } from '../common-obstacles';
import type { Estimator } from '../estimator';
import { solveWith } from '../regression/kind';
import { baseOf, type Regression, type RegressionKind, type Solution, type Solver } from '../regression/regression';
import { rowWeights, totalWeight } from '../regression/response';
import { solveSmooth } from '../regression/smooth';
import { searchAlpha } from './alpha-search';
import { fitNet } from './elastic-net';
import { droppedLevels, penalizedDrop, underPenalty } from './notices';
import { penalizedFit, type PenalizedSolved } from './penalized-fit';

/** Ridge, lasso and elastic net on any of the `plain` kinds. */
export function penalized(plain: RegressionKind[]): Estimator {
  return {
    name: 'penalized',
    applies: ({ penalty }) => penalty.alpha !== 0,

    whyNot(feature, choices) {
      const { kind, isPerRow } = choices.penalty;
      if (feature === 'errors') return { reason: 'A penalised fit has no standard errors', change: 'use no penalty' };
      if (isPerRow && (feature === 'normal-equation' || feature === 'gradient-descent'))
        return unsuitableSolver(`${penaltyTitle(kind)} has corners, so it is solved by coordinate descent`);
      return baseOf(plain, choices).whyNot(feature, choices);
    },

    // Every class keeps its coefficients, and without a reference class a coefficient alone is no ratio of odds.
    design(store, { model, frame }) {
      const keepsAll = { ...model, referenceClass: undefined, likelihood: { ...model.likelihood, ratio: undefined } };
      return layOut(store, { model: model.referenceClass === undefined ? model : keepsAll, frame });
    },

    dependencies: (design, rank, checkpoint, survey) =>
      modelDependencies(design, rank, checkpoint, survey, (dependency, statement) =>
        underPenalty(dependency, statement, design.model.penalty),
      ),

    designNotices: (design, survey) => [penalizedDrop(design) ?? [], droppedLevels(design, survey) ?? []].flat(),

    fit(design, rank, checkpoint) {
      const base = baseOf(plain, design.model);
      const posed = base.pose(design, rank, checkpoint);
      if (isRefusal(posed)) return posed;
      // A penalised fit has no agreed degrees of freedom, so all that rests on them is left out.
      const regression = { ...posed, parameterCount: NaN };
      const first = checkSize(regression) ?? solvePenalized(base, regression, checkpoint);
      // The deviance depends on the family's shape, so α is chosen again once that is known.
      const found =
        !isRefusal(first) && first.search && first.response.likelihood.family.shape
          ? solvePenalized(base, first, checkpoint)
          : first;
      return isRefusal(found) ? found : penalizedFit(base.assemble(found, checkpoint), found, checkpoint);
    },
  };
}

function checkSize({ design: { columns, model } }: Regression): Refusal | undefined {
  if (model.penalty.lassoShare === 0 || columns.length <= limits.denseColumns) return undefined;
  const message = `Lasso and elastic net take up to ${plural(limits.denseColumns, 'column')}, and this design has ${formatCount(columns.length)}. Use ridge, or pool rare levels.`;
  return refuse('too-wide', message, { fixes: [ridgeFix] });
}

function solvePenalized(
  base: RegressionKind,
  regression: Regression,
  checkpoint: Checkpoint,
): PenalizedSolved | Refusal {
  const { design, response } = regression;
  const { penalty } = design.model;
  const split = penalty.alpha === 'cv' ? splitOf(design) : undefined;
  if (isRefusal(split))
    return refuse(split.error.code, `${split.error.message} Give α as a number.`, {
      fixes: [{ title: 'Use α = 1', patch: { penalty: { alpha: null } } }],
    });
  const search = split && searchAlpha(regression, split, checkpoint);
  const alpha = search?.best ?? Number(penalty.alpha);
  const scales = penaltyScales(design, penalty, rowWeights(response));
  // An elastic net without a lasso share is ridge on another scale.
  const strength = penalty.isPerRow ? alpha * totalWeight(response) : alpha;
  const solver: Solver = (each, start) => {
    const solution =
      penalty.lassoShare > 0
        ? fitNet(each, alpha, scales, checkpoint)
        : solveSmooth(each, { strength, scales }, checkpoint, start);
    return isRefusal(solution) ? solution : centreIntercepts(each, solution);
  };
  const solved = solveWith(base, regression, solver, checkpoint);
  return isRefusal(solved) ? solved : { ...solved, alpha, search };
}

/** Free intercepts, one for each class, are settled only up to their sum. That is made zero. */
function centreIntercepts({ design, response }: Regression, solution: Solution): Solution {
  if (!response.layers || design.model.penalty.intercept) return solution;
  const isIntercept = design.columns.map(({ piece }) => piece.term < 0);
  const average = sum(solution.coefficients.filter((_, column) => isIntercept[column])) / response.layers.length;
  const coefficients = solution.coefficients.map((value, column) => (isIntercept[column] ? value - average : value));
  return { ...solution, coefficients, particular: coefficients };
}
