import { isRefusal, type Refusal } from '../../base/refusal';
import { withShape } from '../../family/likelihood';
import { mean } from '../../linalg/vector';
import type { Regression, Solution, Solver, Start } from '../regression/regression';

const mostRounds = 50;
/** The shape is final when it changes the variance by less than this share. */
const settledChange = 1e-7;

/** If the family has a shape, that and the coefficients are estimated in turn until both stand still, as in MASS's glm.nb. */
export function solveWithShape(
  first: Regression,
  solver: Solver,
): { regression: Regression; solution: Solution } | Refusal {
  let regression = first;
  let start: Start | undefined;
  for (let round = 1; ; round++) {
    const solution = solver(regression, start);
    if (isRefusal(solution)) return solution;
    const next = reshape(regression, solution);
    if (next.change < settledChange) return { regression, solution };
    if (round === mostRounds) return { regression, solution: { ...solution, converged: false } };
    regression = next.regression;
    start = solution.converged ? solution.optimum : undefined;
  }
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
