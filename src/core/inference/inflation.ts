import type { Checkpoint } from '../base/checkpoint';
import { once } from '../base/memoize';
import { shiftColumns } from '../design/columns/shift';
import { assembleGram } from '../linalg/assemble';
import { Cholesky } from '../linalg/cholesky';
import { denseGram, maskGram } from '../linalg/gram';
import { spreadOf } from '../rank/near';
import { type Basis, basisOf } from '../rank/rank';
import type { Regression } from '../solve/regression';
import type { Solution } from '../solve/solution';
import { classicalCovariance } from './errors/covariance';

/** Beyond this many columns, a factorisation without them is cheaper than their block of the inverse. */
const mostInverted = 40;

/**
 * The generalised VIF of Fox and Monette: det(G of the term, centred) · det(its block of G⁻¹). The working basis has
 * determinant 1, so determinants come straight from the pivots. Null where it is infinite.
 */
export function varianceInflation(
  { design, rank, response }: Regression,
  solution: Solution,
  without: (columns: number[]) => Basis,
  checkpoint: Checkpoint,
): (own: number[]) => number | null {
  const products = solution.information?.products ?? response.products;
  const weighted = ({ matrix, cholesky }: Basis): Cholesky =>
    products.weights
      ? new Cholesky(maskGram(assembleGram(matrix, products, checkpoint), cholesky.kept), checkpoint)
      : cholesky;
  const whole = once(() => solution.information?.cholesky ?? weighted(rank));
  const rows = rank.coefficientRows();
  const intercept = design.columns[0].piece.term < 0 ? [0] : [];
  const logDeterminant = (kept: number[]): number => {
    const part = { ...design, columns: kept.map((column) => design.columns[column]) };
    const [, number] = part.columns;
    if (kept.length === 2 && intercept.length > 0 && !number.block.codes && !products.weights)
      return Math.log(design.rowSet.rowCount) + Math.log(spreadOf(design, number, checkpoint));
    // Counts are exact, so indicators need no check on the rows.
    if (part.columns.some(({ block }) => block.values))
      return weighted(basisOf(part, () => true, checkpoint)).logDeterminant;
    return new Cholesky(assembleGram(shiftColumns(part).matrix, products, checkpoint), checkpoint).logDeterminant;
  };
  const base = logDeterminant(intercept);
  return (own) => {
    if (own.length === 0 || !own.every((column) => rank.estimable[column])) return null;
    const entry =
      own.length <= mostInverted && classicalCovariance(whole(), 1, 0).among(own.map((column) => rows[column]));
    const inverted = entry
      ? new Cholesky(denseGram(own.length, entry), checkpoint).logDeterminant
      : weighted(without(own)).logDeterminant - whole().logDeterminant;
    const vif = Math.exp(logDeterminant([...intercept, ...own]) - base + inverted);
    return Number.isFinite(vif) ? vif : null;
  };
}
