import { LuDecomposition, Matrix } from 'ml-matrix';
import type { Checkpoint } from '../../base/checkpoint';
import { refuse, type Refusal } from '../../base/refusal';
import { formatCount, listOf, plural } from '../../base/wording';
import { autoSolverFix } from '../../design/common-fixes';
import { modelDependencies } from '../../findings/dependencies';
import { gramEntry } from '../../linalg/gram';
import { plainCoordinates } from '../regression/design-coordinates';
import type { Regression } from '../regression/regression';
import { momentsOf } from '../regression/row-loss';

/** ml-matrix cannot be interrupted, and its inverse takes seconds beyond this many columns. */
const mostColumns = 500;

/** The textbook θ = (XᵀWX + Λ)⁻¹XᵀWy on the columns as they are. Undefined if the matrix has no inverse. */
export function normalEquation(
  { design, rank, response }: Regression,
  strengths: Float64Array,
  checkpoint: Checkpoint,
): Float64Array | Refusal | undefined {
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
  if (decomposition.isSingular()) return undefined;
  const inverse = decomposition.solve(Matrix.eye(cross.length));
  return Float64Array.from(inverse.mmul(Matrix.columnVector([...cross])).to1DArray());
}
