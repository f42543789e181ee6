import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import { isRefusal, type Refusal } from '../../base/refusal';
import type { Equations } from '../../inference/errors/equations';
import { covarianceOf } from '../../inference/errors/kinds';
import { confinedDirections } from '../../inference/errors/withheld';
import { concatenate, product, range } from '../../linalg/vector';
import type { Regression, Solution, Solved } from './regression';
import { findSeparation } from './separation';
import { isPerfect, pearsonDispersion } from './statistics';

/** Looks for separation, and computes the model's kind of errors. An unfinished or perfect fit has none. */
export function conclude(regression: Regression, solution: Solution, checkpoint: Checkpoint): Solved | Refusal {
  const separation = findSeparation(regression, solution, checkpoint);
  const equations = equationsOf(regression, solution, checkpoint);
  const isFinal = solution.converged || (separation && !solution.descent);
  const covariance =
    equations && isFinal && !isPerfect(solution.deviance, regression.response)
      ? covarianceOf(equations, checkpoint)
      : undefined;
  return isRefusal(covariance) ? covariance : { ...regression, solution, separation, equations, covariance };
}

function equationsOf(regression: Regression, solution: Solution, checkpoint: Checkpoint): Equations | undefined {
  const { design, rank, response, single, parameterCount, counts } = regression;
  const { information } = solution;
  // Layers are mixed in unequal shares, so that no contrast of classes cancels the direction.
  const shares = range(design.columns.length / single.design.columns.length).map(
    (layer) => 1 + Math.sin(layer ** 2) / 2,
  );
  return (
    information && {
      design,
      basis: rank,
      information: information.cholesky,
      informationWeights: information.products.weights,
      scores: once(() => product(solution.rows().scores, response.weights)),
      observations: response.observations,
      parameterCount: () => parameterCount,
      ...counts,
      dispersion: response.likelihood.family.estimatesDispersion
        ? () => pearsonDispersion(regression, solution)
        : undefined,
      confined: (blocks) =>
        confinedDirections(single.design, single.rank, blocks, checkpoint).map(({ working, length }) => ({
          working: concatenate(shares.map((share) => working.map((weight) => share * weight))),
          length,
        })),
    }
  );
}
