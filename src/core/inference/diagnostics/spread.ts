import { gather } from '../../linalg/codes';
import { spreadRows } from '../../linalg/shuffle';
import { centredSquares, dot, mean, minus, sum } from '../../linalg/vector';
import type { Equations } from '../errors/equations';
import { type InfluenceOn, mostSampledRows, type Widening, worstWidening } from './influence';

/**
 * Whether the spread follows the design: White's variance of a coefficient over the classical one. Its degrees of
 * freedom are Satterthwaite's, with the residuals' own kurtosis as in Koenker (1981), so heavy tails raise no alarm.
 */
export function unequalSpread(equations: Equations, influenceOn: InfluenceOn): Widening | undefined {
  const rows = spreadRows(equations.design.rowSet.rowCount, mostSampledRows);
  const squares = squaredResiduals(equations, rows);
  const average = mean(squares);
  const squaresSpread = centredSquares(squares) / rows.length / average ** 2;
  return worstWidening(
    influenceOn(rows).map(({ column, expected }) => {
      const deviations = minus(expected, mean(expected));
      const seen = dot(expected, squares) / sum(expected) / average;
      return { column, seen, df: (2 * sum(expected) ** 2) / (dot(deviations, deviations) * squaresSpread) };
    }),
  );
}

/** Pearson's, with their weights: of some rows, or of all. */
export function squaredResiduals({ scores, informationWeights }: Equations, rows?: Uint32Array): Float64Array {
  const squares = rows ? gather(scores(), rows) : scores().slice();
  for (let at = 0; at < squares.length; at++)
    if (squares[at] !== 0)
      squares[at] *= squares[at] / (informationWeights ? informationWeights[rows ? rows[at] : at] : 1);
  return squares;
}
