import { LuDecomposition, Matrix } from 'ml-matrix';
import type { Checkpoint } from '../../base/checkpoint';
import type { Columns } from '../../design/columns/columns';
import { gramEntry } from '../../linalg/gram';
import { plainCoordinates } from '../coordinates';
import { momentsOf } from '../loss';
import type { Response } from '../response';

/** ml-matrix cannot be interrupted, and its inverse takes seconds beyond this many columns. */
export const mostNormalColumns = 500;

/** The textbook θ = (XᵀWX + Λ)⁻¹XᵀWy on the columns as they are. Undefined if the matrix has no inverse. */
export function solveNormalEquation(
  design: Columns,
  response: Response,
  strengths: Float64Array,
  checkpoint: Checkpoint,
): Float64Array | undefined {
  const { gram, cross } = momentsOf(plainCoordinates(design, 0, false), response, checkpoint);
  const matrix = new Matrix(
    Array.from(cross, (_, i) => Array.from(cross, (__, j) => gramEntry(gram, i, j) + (i === j ? strengths[i] : 0))),
  );
  const decomposition = new LuDecomposition(matrix);
  if (decomposition.isSingular()) return undefined;
  const inverse = decomposition.solve(Matrix.eye(cross.length));
  return Float64Array.from(inverse.mmul(Matrix.columnVector([...cross])).to1DArray());
}
