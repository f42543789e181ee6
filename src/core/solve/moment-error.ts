import type { Cholesky } from '../linalg/cholesky';
import { gramEntry } from '../linalg/gram';
import { dot, product } from '../linalg/vector';
import { quadraticLoss, type Moments } from './loss';

/** On fewer rows, in all or for each column, a look at them costs little beside the rest of the fit. */
const leastRows = 200_000;
const leastRowsPerColumn = 50;
/** In standard errors, for every coefficient and every combination of them. */
const mostError = 1e-7;
/** The residual sum of squares is a difference, which may lose this factor of its precision. */
export const mostCancellation = 1e3;

/**
 * The deviance of a least-squares solution from the moments alone, if both are so precise that refining them on the
 * rows would change nothing of note. Then a refit takes no time that grows with the rows.
 *
 * A sum over n rows is taken to be off by √n roundings of its largest possible size. An error δ in the normal equations
 * moves no estimate by more than √(δᵀG⁻¹δ) / σ standard errors, and that is measured on errors of scattered signs.
 */
export function preciseDeviance(
  moments: Moments,
  cholesky: Cholesky,
  working: Float64Array,
  rowCount: number,
): number | undefined {
  if (rowCount < Math.max(leastRows, leastRowsPerColumn * working.length)) return undefined;
  const { gram, total } = moments;
  const { deviance } = quadraticLoss(moments).at(working);
  const lengths = working.map((_, column) => Math.sqrt(gramEntry(gram, column, column)));
  const parts = product(lengths, working);
  const squaredSize = total + dot(parts, parts);
  if (!(squaredSize < mostCancellation * deviance)) return undefined;
  const rounding = Number.EPSILON * Math.sqrt(rowCount * squaredSize);
  const errors = lengths.map((length, column) => rounding * length * Math.SQRT2 * Math.sin(column ** 2 + 1));
  return dot(errors, cholesky.solve(errors)) <= (mostError ** 2 * deviance) / rowCount ? deviance : undefined;
}
