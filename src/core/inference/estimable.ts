import { SparseSum } from '../linalg/sparse-sum';
import { transpose, type Sparse } from '../linalg/vector';
import type { Basis, Rank } from '../rank/rank';

// What the data say of a combination of design columns, such as a new row or a difference of two means.

/** Tells whether a combination breaks a relation that holds in the rows used, so that the data do not determine it. */
export function relationCheck({ nullVectors, estimable }: Rank): (combination: Sparse) => boolean {
  const relationsOf = transpose(nullVectors, estimable.length);
  const sizesOf = relationsOf.map(({ indices, values }) => ({ indices, values: values.map(Math.abs) }));
  const [totals, sizes] = [new SparseSum(nullVectors.length), new SparseSum(nullVectors.length)];
  return ({ indices, values }) => {
    for (let at = 0; at < indices.length; at++) {
      totals.add(relationsOf[indices[at]], values[at]);
      sizes.add(sizesOf[indices[at]], Math.abs(values[at]));
    }
    const bounds = sizes.take().values;
    return totals.take().values.some((total, at) => Math.abs(total) > 1e-11 * bounds[at]);
  };
}

/** Writes a combination in working columns. Entries are summed, so that a large value and its shift cancel before anything is squared. */
export function inWorkingBasis({ coefficientRows }: Basis): (combination: Sparse) => Sparse {
  const rows = coefficientRows();
  const total = new SparseSum(rows.length);
  return ({ indices, values }) => {
    for (let at = 0; at < indices.length; at++) total.add(rows[indices[at]], values[at]);
    return total.take();
  };
}
