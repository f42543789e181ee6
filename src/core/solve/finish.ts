import { type Fix, type Refusal, refuse } from '../base/refusal';
import { type Likelihood, reachableEnds } from '../family/likelihood';
import { indicesWhere } from '../linalg/codes';
import { mean, sum } from '../linalg/vector';
import type { Regression } from './regression';
import type { Solution } from './solution';

// What is done to every solver's solution.

/** Free intercepts, one for each class, are settled only up to their sum. That is made zero. */
export function centreIntercepts({ design, response, alpha }: Regression, solution: Solution): Solution {
  if (!response.layers || alpha === 0 || design.model.penalty.intercept) return solution;
  const isIntercept = design.columns.map(({ piece }) => piece.term < 0);
  const average = sum(solution.coefficients.filter((_, column) => isIntercept[column])) / response.layers.length;
  const coefficients = solution.coefficients.map((value, column) => (isIntercept[column] ? value - average : value));
  return { ...solution, coefficients, particular: coefficients };
}

/** Some links let a mean leave its range. A fit may then find no place to start, or end up pressed against the edge. */
export function checkRange({ response }: Regression, solution: Solution): Solution | Refusal {
  const { likelihood, y, weights } = response;
  if (Number.isNaN(solution.deviance)) {
    const message = `No coefficients were found that give every row a possible mean under the ${likelihood.link.name} link. Keep the intercept, or use another link.`;
    return refuse('no-valid-start', message, { fixes: [defaultLinkFix(likelihood)] });
  }
  for (const end of reachableEnds(likelihood)) {
    const [means, near] = [likelihood.means(solution.rows().predictor), 1e-7 * Math.abs(mean(y, weights) - end)];
    const onEdge = indicesWhere(y.length, (row) => y[row] === end && Math.abs(means[row] - end) < near);
    if (onEdge.length > 0) return { ...solution, converged: false, escape: undefined, onEdge };
  }
  return solution;
}

export function defaultLinkFix({ family }: Likelihood): Fix {
  return { title: `Use the ${family.links[0].link.name} link`, patch: { link: null } };
}
