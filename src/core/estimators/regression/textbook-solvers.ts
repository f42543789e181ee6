import { LuDecomposition, Matrix } from 'ml-matrix';
import { type Refusal, refuse } from '../../base/refusal';
import { formatCount, listOf, plural } from '../../base/wording';
import { autoSolverFix } from '../../design/common-fixes';
import { modelDependencies } from '../../findings/dependencies';
import { gramEntry } from '../../linalg/gram';
import { dot, largest } from '../../linalg/vector';
import { leastNorm, toCoefficients } from '../../solve/coordinates';
import { descend } from '../../solve/descent';
import { ridgeIn } from '../../solve/ridge';
import { tolerances } from '../../solve/tolerances';
import { centredCoordinates, plainCoordinates } from './design-coordinates';
import type { Shrinkage, Solution, Solved } from './regression';
import { constantPredictor, isLeastSquares } from './response';
import { momentsOf, quickLoss, rowLoss } from './row-loss';

// The solvers that a model can name. Neither can tell that it has arrived, so the exact solution is the judge of that.

export function solveByDescent(exact: Solved, { strength, scales }: Shrinkage): Solution {
  const { design, rank, response, solution, checkpoint } = exact;
  const coordinates = centredCoordinates(design, constantPredictor(response));
  const loss = ridgeIn(coordinates, scales)(quickLoss(coordinates, response, checkpoint), strength);
  const { working, ...descent } = descend(loss, scales.length, checkpoint);
  const coefficients = leastNorm(rank, toCoefficients(coordinates, working), checkpoint, scales);
  const converged = solution.converged && agrees(exact, coefficients, tolerances.descentAgreement);
  if (converged) return { ...solution, coefficients, descent };
  const { deviance, rows } = rowLoss(coordinates, response, checkpoint).at(working);
  return { ...solution, deviance, rows, coefficients, descent, converged, optimum: undefined };
}

/** ml-matrix cannot be interrupted, and its inverse takes seconds beyond this many columns. */
const mostColumns = 500;

/** θ = (XᵀWX + Λ)⁻¹XᵀWy on the columns as they are. */
export function solveNormalEquation(exact: Solved, { strength, scales }: Shrinkage): Solution | Refusal {
  const { design, rank, response, checkpoint } = exact;
  const strengths = scales.map((scale) => strength * scale ** 2);
  if (rank.dependent.length > 0 && strengths.every((strength) => strength === 0)) {
    const dependencies = modelDependencies(design, rank, checkpoint).map(({ describe }) => describe());
    const message = `The normal equation needs independent columns, and these are not: ${listOf(dependencies.map(({ title }) => title))}. Fix them, or use the auto solver, which does not need that.`;
    return refuse('singular-design', message, { fixes: [dependencies[0].fixes[0], autoSolverFix], settings: ['fix'] });
  }
  if (design.columns.length > mostColumns) {
    const message = `The normal equation takes up to ${plural(mostColumns, 'column')}, and this design has ${formatCount(design.columns.length)}. Use the auto solver.`;
    return refuse('too-wide', message, { fixes: [autoSolverFix] });
  }
  const { gram, cross } = momentsOf(plainCoordinates(design, 0, false), response, checkpoint);
  const matrix = new Matrix(
    Array.from(cross, (_, i) => Array.from(cross, (__, j) => gramEntry(gram, i, j) + (i === j ? strengths[i] : 0))),
  );
  const decomposition = new LuDecomposition(matrix);
  if (!decomposition.isSingular()) {
    const inverse = decomposition.solve(Matrix.eye(cross.length));
    const coefficients = Float64Array.from(inverse.mmul(Matrix.columnVector([...cross])).to1DArray());
    if (agrees(exact, coefficients, tolerances.normalEquationAgreement)) return { ...exact.solution, coefficients };
  }
  const message =
    'The normal equation loses most of its digits on this design, because its columns are nearly dependent or far from zero. Use the auto solver, which does not.';
  return refuse('ill-conditioned', message, { fixes: [autoSolverFix] });
}

/** Whether each coefficient is right to the tolerance, or too small for its column to matter. */
function agrees({ design, response, solution }: Solved, found: Float64Array, tolerance: number): boolean {
  const size = isLeastSquares(response.likelihood) ? Math.sqrt(dot(response.y, response.y) / response.y.length) : 1;
  return solution.coefficients.every((exact, column) => {
    const { values } = design.columns[column].block;
    const error = Math.abs(found[column] - exact);
    return error <= tolerance * Math.abs(exact) || error * (values ? largest(values) : 1) <= (tolerance * size) / 1000;
  });
}
