import type { Checkpoint } from '../base/checkpoint';
import { isRefusal, type Refusal } from '../base/refusal';
import { withShape } from '../family/likelihood';
import { mean } from '../linalg/vector';
import type { Regression } from './regression';
import { fitModel, type Solution } from './solution';
import { roughMinimum, type Start } from './steps/minimize';

const [mostRounds, mostRoughRounds] = [50, 4];

/** Fits the model. If its family has a shape, that and the coefficients are estimated in turn until both stand still. */
export function fitWithShape(
  first: Regression,
  checkpoint: Checkpoint,
): { regression: Regression; solution: Solution } | Refusal {
  let { regression, start } = approachShape(first, checkpoint);
  for (let round = 1; ; round++) {
    const solution = fitModel(regression, checkpoint, start);
    if (isRefusal(solution)) return solution;
    const next = reshape(regression, solution);
    if (next.change < 1e-7) return { regression, solution };
    if (round === mostRounds) return { regression, solution: { ...solution, converged: false } };
    [regression, start] = [next.regression, solution.converged ? solution.optimum : undefined];
  }
}

/** Rough fits are enough to find the shape nearly, and then one exact fit mostly confirms it. */
function approachShape(first: Regression, checkpoint: Checkpoint): { regression: Regression; start?: Start } {
  let regression = first;
  let start: Start | undefined;
  const rounds = first.response.likelihood.family.shape && first.alpha === 0 ? mostRoughRounds : 0;
  for (let round = 0, change = Infinity; round < rounds && change > 1e-3; round++) {
    const rough = roughMinimum(regression.rank, regression.response, checkpoint, start);
    if (!rough) break;
    ({ regression, change } = reshape(regression, rough.point));
    start = rough;
  }
  return { regression, start };
}

/** The regression at the shape that suits a fit best, and by what share that changes the variance: little for a large θ. */
function reshape(regression: Regression, { rows }: Pick<Solution, 'rows'>): { regression: Regression; change: number } {
  const { response } = regression;
  const { likelihood, y, weights } = response;
  const { shape } = likelihood.family;
  if (!shape) return { regression, change: 0 };
  const value = shape.estimate(y, likelihood.means(rows().predictor), weights);
  const share = Math.abs(1 / value - 1 / shape.value) / (1 / shape.value + 1 / mean(y, weights));
  return {
    regression: { ...regression, response: { ...response, likelihood: withShape(likelihood, shape, value) } },
    change: Number.isFinite(value) === Number.isFinite(shape.value) ? share : Infinity,
  };
}
