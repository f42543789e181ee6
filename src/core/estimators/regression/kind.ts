import { once } from '../../base/memoize';
import { isRefusal, type Refusal } from '../../base/refusal';
import type { Equations } from '../../inference/errors/equations';
import { covarianceOf } from '../../inference/errors/kinds';
import { confinedDirections } from '../../inference/errors/withheld';
import { concatenate, product, range } from '../../linalg/vector';
import type { Posed } from '../estimator';
import type { Regression, RegressionKind, Solved } from './regression';
import { prepareResponse } from './response';
import { findSeparation } from './separation';
import { solveSmooth } from './smooth';
import { isPerfect, pearsonDispersion } from './statistics';
import { readTarget } from './target';

type Steps = Omit<RegressionKind, 'fit' | 'pose' | 'solve'> & Partial<RegressionKind>;

/** A kind with the common steps wherever it has none of its own. */
export function regressionKind(steps: Steps): RegressionKind {
  const kind: RegressionKind = {
    pose: poseRegression,
    solve: (regression, solver) => solver(regression),
    fit(posed) {
      const regression = kind.pose(posed);
      const solved = isRefusal(regression) ? regression : conclude(kind.solve(regression, solveSmooth));
      return isRefusal(solved) ? solved : kind.assemble(solved);
    },
    ...steps,
  };
  return kind;
}

export function poseRegression(posed: Posed): Regression | Refusal {
  const response = prepareResponse(posed.design, readTarget(posed.design));
  return isRefusal(response) ? response : { ...posed, response, single: posed, parameterCount: posed.rank.rank };
}

/** Looks for separation, and computes the model's kind of errors. An unfinished or perfect fit has none. */
export function conclude(solved: Solved | Refusal): Solved | Refusal {
  if (isRefusal(solved)) return solved;
  const { solution, response, checkpoint } = solved;
  const separation = findSeparation(solved);
  const equations = equationsOf(solved);
  const isFinal = solution.converged || (separation && !solution.descent);
  const hasErrors = equations && isFinal && !isPerfect(solution.deviance, response);
  const covariance = hasErrors ? covarianceOf(equations, checkpoint) : undefined;
  return isRefusal(covariance) ? covariance : { ...solved, separation, equations, covariance };
}

function equationsOf(solved: Solved): Equations | undefined {
  const { design, rank, response, single, parameterCount, counts, solution, checkpoint } = solved;
  if (!solution.information) return undefined;
  // Layers are mixed in unequal shares, so that no contrast of classes cancels the direction.
  const shares = range(design.columns.length / single.design.columns.length).map((at) => 1 + Math.sin(at ** 2) / 2);
  return {
    design,
    basis: rank,
    information: solution.information.cholesky,
    informationWeights: solution.information.products.weights,
    scores: once(() => product(solution.rows().scores, response.weights)),
    observations: response.observations,
    parameterCount: () => parameterCount,
    ...counts,
    dispersion: response.likelihood.family.estimatesDispersion ? () => pearsonDispersion(solved) : undefined,
    confined: (blocks) =>
      confinedDirections(single.design, single.rank, blocks, checkpoint).map(({ working, length }) => ({
        working: concatenate(shares.map((share) => working.map((weight) => share * weight))),
        length,
      })),
  };
}
