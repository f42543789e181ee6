import { limits } from '../../base/limits';
import { isRefusal, type Refusal, refuse } from '../../base/refusal';
import { formatCount, plural } from '../../base/wording';
import { ridgeFix } from '../../design/common-fixes';
import { layOut } from '../../design/design';
import { modelDependencies } from '../../findings/dependencies';
import { splitOf } from '../../inference/split';
import { range, sum } from '../../linalg/vector';
import { penaltyTitle } from '../../model/options';
import { decideRank } from '../../rank/rank';
import { toCoefficients } from '../../solve/coordinates';
import { netPenalty, solveNet } from '../../solve/lasso/lasso';
import { interchangeableColumns } from '../../solve/lasso/ties';
import { penaltyScales } from '../../solve/penalty-scales';
import { unsuitableSolver } from '../common-obstacles';
import type { Estimator } from '../estimator';
import { plainCoordinates } from '../regression/design-coordinates';
import { conclude } from '../regression/kind';
import {
  baseOf,
  type Regression,
  type RegressionKind,
  type Solution,
  type Solved,
  type Solver,
} from '../regression/regression';
import { constantPredictor, rowWeights, totalWeight } from '../regression/response';
import { quickLoss, rowLoss } from '../regression/row-loss';
import { solveSmooth } from '../regression/smooth';
import { searchAlpha } from './alpha-search';
import { droppedLevels, penalizedDrop, tiedParts, underPenalty } from './notices';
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

    fit(posed) {
      const base = baseOf(plain, posed.design.model);
      const unpenalized = base.pose(posed);
      if (isRefusal(unpenalized)) return unpenalized;
      // A penalised fit has no agreed degrees of freedom, so all that rests on them is left out.
      const regression = { ...unpenalized, parameterCount: NaN };
      const first = checkSize(regression) ?? solvePenalized(base, regression);
      // The deviance depends on the family's shape, so α is chosen again once that is known.
      const isProvisional = !isRefusal(first) && first.search && first.response.likelihood.family.shape;
      const found = isProvisional ? solvePenalized(base, first) : first;
      return isRefusal(found) ? found : penalizedFit(base.assemble(found), found);
    },
  };
}

function checkSize({ design: { columns, model } }: Regression): Refusal | undefined {
  if (model.penalty.lassoShare === 0 || columns.length <= limits.denseColumns) return undefined;
  const message = `Lasso and elastic net take up to ${plural(limits.denseColumns, 'column')}, and this design has ${formatCount(columns.length)}. Use ridge, or pool rare levels.`;
  return refuse('too-wide', message, { fixes: [ridgeFix] });
}

function solvePenalized(base: RegressionKind, regression: Regression): PenalizedSolved | Refusal {
  const { design, response } = regression;
  const { penalty } = design.model;
  const split = penalty.alpha === 'cv' ? splitOf(design) : undefined;
  if (isRefusal(split) || split?.length === 1) {
    const reason = isRefusal(split) ? split.error.message : 'Only one fold can be held out without losing a class.';
    const fixes = [{ title: 'Use α = 1', patch: { penalty: { alpha: null } } }];
    return refuse('too-few-rows', `${reason} Give α as a number.`, { fixes });
  }
  const search = split && searchAlpha(regression, split);
  const alpha = search?.best ?? Number(penalty.alpha);
  const scales = penaltyScales(design, penalty, rowWeights(response));
  // An elastic net without a lasso share is ridge on another scale.
  const strength = penalty.isPerRow ? alpha * totalWeight(response) : alpha;
  const solver: Solver = (each, start) =>
    penalty.lassoShare > 0 ? fitNet(each, alpha, scales) : solveSmooth(each, start, { strength, scales });
  const solved = conclude(base.solve(regression, solver));
  return isRefusal(solved) ? solved : { ...solved, solution: centreIntercepts(solved), alpha, search };
}

function fitNet(regression: Regression, alpha: number, scales: Float64Array): Solved {
  const { design, response, checkpoint } = regression;
  const share = design.model.penalty.lassoShare;
  const penalty = netPenalty(alpha, share, scales, totalWeight(response));
  const coordinates = plainCoordinates(design, constantPredictor(response), penalty.hasFreeIntercept);
  const { working, converged, system } = solveNet(quickLoss(coordinates, response, checkpoint), penalty, checkpoint);
  const coefficients = toCoefficients(coordinates, working);
  const movers = share === 1 && converged ? interchangeableColumns(system, working, checkpoint) : [];
  const intercepts = movers.length ? range(scales.length).filter((column) => scales[column] === 0) : [];
  // Tied columns that add up to a constant, as the levels of a factor do, trade weight with the intercept too.
  const movesIntercept =
    intercepts.length > 0 && tiedParts(design, movers).some((part) => !decideRank(part, checkpoint).estimable[0]);
  const tied = new Set(movesIntercept ? [...intercepts, ...movers] : movers);
  const { deviance, rows } = rowLoss(coordinates, response, checkpoint).at(working);
  const solution = { deviance, rows, coefficients, particular: coefficients, converged, tied };
  return { ...regression, solution: { ...solution, method: 'coordinate descent' } };
}

/** Free intercepts, one for each class, are settled only up to their sum. That is made zero. */
function centreIntercepts({ design, response, solution }: Solved): Solution {
  if (!response.layers || design.model.penalty.intercept) return solution;
  const isIntercept = design.columns.map(({ piece }) => piece.term < 0);
  const average = sum(solution.coefficients.filter((_, column) => isIntercept[column])) / response.layers.length;
  const coefficients = solution.coefficients.map((value, column) => (isIntercept[column] ? value - average : value));
  return { ...solution, coefficients, particular: coefficients };
}
