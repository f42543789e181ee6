import type { Checkpoint } from '../../base/checkpoint';
import type { Cholesky, Decoupled } from '../../linalg/cholesky';
import { addProducts, mirror, rowsOf, type Rows } from '../../linalg/dense/products';
import type { Gram } from '../../linalg/gram';
import { sparseDot } from '../../linalg/vector';
import { covariancesAmong, type DecoupledCovariance } from './covariance';

/** The spread of the scores, in the basis of `Cholesky.decouple`, with what it is multiplied by. */
interface Meat {
  gram: Gram;
  correction: number;
}

/** G⁻¹MG⁻¹. Its dense part is multiplied out, and its part between the run and the rest is left until it is asked for. */
export function sandwich(
  cholesky: Cholesky,
  { gram: meat, correction }: Meat,
  checkpoint: Checkpoint,
): (parts: Decoupled[]) => (a: number, b: number) => number {
  const { width, diagonal } = cholesky.gram;
  const inverse = cholesky.schurInverse();
  const rows = (values: Float64Array): Rows => rowsOf(values, width, width);
  const progress = (fraction: number): void => checkpoint('Standard errors', fraction);
  const half = new Float64Array(width * width);
  const dense = new Float64Array(width * width);
  addProducts({ values: half, width }, rows(inverse), rows(meat.dense), width, { progress });
  addProducts({ values: dense, width }, rows(half), rows(inverse), width, { progress, isLower: true });
  const covariance: DecoupledCovariance = {
    scale: correction,
    inRun: (index) => meat.diagonal[index] / diagonal[index] ** 2,
    dense: mirror(dense, width),
    across(index, other) {
      let total = 0;
      for (let j = 0; j < width; j++) {
        const entry = meat.cross.values[index * width + j];
        if (entry !== 0) total += entry * sparseDot(other, inverse.subarray(j * width, (j + 1) * width));
      }
      return total / diagonal[index];
    },
  };
  return (parts) => covariancesAmong(covariance, parts, width);
}
