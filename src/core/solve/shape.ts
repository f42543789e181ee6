import type { Checkpoint } from '../base/checkpoint';
import { isRefusal, type Refusal } from '../base/refusal';
import { withShape } from '../family/likelihood';
import { mean } from '../linalg/vector';
import type { Regression } from './regression';
import { fitModel, type Solution } from './solution';

const mostRounds = 50;

/** Fits the model. If its family has a shape, that and the coefficients are estimated in turn until both stand still. */
export function fitWithShape(
  start: Regression,
  checkpoint: Checkpoint,
): { regression: Regression; solution: Solution } | Refusal {
  let regression = start;
  let earlier: Solution | undefined;
  for (let round = 1; ; round++) {
    const solution = fitModel(regression, checkpoint, earlier);
    if (isRefusal(solution)) return solution;
    const { response } = regression;
    const { likelihood, y, weights } = response;
    const { shape } = likelihood.family;
    if (!shape) return { regression, solution };
    const value = shape.estimate(y, likelihood.means(solution.rows().predictor), weights);
    // What counts is the share of the variance that the change makes, which is tiny for a large θ.
    const change = Math.abs(1 / value - 1 / shape.value) / (1 / shape.value + 1 / mean(y, weights));
    if (change < 1e-7 && Number.isFinite(value) === Number.isFinite(shape.value)) return { regression, solution };
    if (round === mostRounds) return { regression, solution: { ...solution, converged: false } };
    regression = { ...regression, response: { ...response, likelihood: withShape(likelihood, shape, value) } };
    earlier = solution;
  }
}
