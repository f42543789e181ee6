import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import { shiftColumns } from '../../design/columns/shift';
import { classicalCovariance } from '../../inference/errors/covariance';
import type { Submodel } from '../../inference/term-tests';
import { assembleGram } from '../../linalg/assemble';
import type { BlockColumn } from '../../linalg/block-matrix';
import { Cholesky } from '../../linalg/cholesky';
import type { CrossProducts } from '../../linalg/cross-products';
import { denseGram } from '../../linalg/gram';
import { sum } from '../../linalg/vector';
import { spreadOf } from '../../rank/near';
import { type Basis, basisOf } from '../../rank/rank';
import { basisCoordinates, gramUnder } from '../../solve/coordinates';
import type { Solved } from './regression';

/** Beyond this many columns, a factorisation without them is cheaper than their block of the inverse. */
const mostInverted = 40;

/**
 * The generalised VIF of Fox and Monette: det(G of the term, centred) · det(its block of G⁻¹). The working basis has
 * determinant 1, so determinants come straight from the pivots. Null where it is infinite.
 */
export function varianceInflation(solved: Solved): (without: Submodel) => number | null {
  const { design, rank, response, solution, checkpoint } = solved;
  const products = solution.information?.products ?? response.products;
  const weighted = (basis: Basis): Cholesky =>
    products.weights
      ? new Cholesky(gramUnder(basisCoordinates(basis, 0), products, checkpoint), checkpoint)
      : basis.cholesky;
  const whole = once(() => solution.information?.cholesky ?? weighted(rank));
  const rows = rank.coefficientRows();
  const intercept = design.columns.slice(0, 1).filter(({ piece }) => piece.term < 0);
  /** That of the Gram matrix of a term's columns and the intercept. */
  const logDeterminant = (own: number[]): number => {
    const term = own.map((column) => design.columns[column]);
    const first = intercept.length > 0 ? term.at(0) : undefined;
    if (first && term.length === 1 && !first.block.codes && !products.weights)
      return Math.log(design.rowSet.rowCount) + Math.log(spreadOf(design, first, checkpoint));
    if (first && term.every(({ block, cells }) => block === first.block && !block.values && cells.indices.length === 1))
      return logDeterminantOfLevels(term, products, checkpoint);
    const part = { ...design, columns: intercept.concat(term) };
    // Counts are exact, so indicators need no check on the rows.
    if (term.some(({ block }) => block.values)) return weighted(basisOf(part, () => true, checkpoint)).logDeterminant;
    return new Cholesky(assembleGram(shiftColumns(part).matrix, products, checkpoint), checkpoint).logDeterminant;
  };
  const base = logDeterminant([]);
  return ({ lacks: own, basis }) => {
    if (own.length === 0 || !own.every((column) => rank.estimable[column])) return null;
    const entry =
      own.length <= mostInverted && classicalCovariance(whole(), 1, 0).among(own.map((column) => rows[column]));
    const inverted = entry
      ? new Cholesky(denseGram(own.length, entry), checkpoint).logDeterminant
      : weighted(basis()).logDeterminant - whole().logDeterminant;
    const vif = Math.exp(logDeterminant(own) - base + inverted);
    return Number.isFinite(vif) ? vif : null;
  };
}

/** In the intercept's place may stand the indicator of all other levels. It shares no row with these, so the matrix is diagonal. */
function logDeterminantOfLevels(levels: BlockColumn[], products: CrossProducts, checkpoint: Checkpoint): number {
  const [{ block }] = levels;
  products.prepare([block], checkpoint);
  const counts = (products.get(block, block) as Float64Array).slice();
  let total = 0;
  levels.forEach(({ cells: { indices } }) => {
    total += Math.log(counts[indices[0]]);
    counts[indices[0]] = 0;
  });
  return total + Math.log(sum(counts));
}
