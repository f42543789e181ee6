import { vectorColumn, type BlockColumn } from '../linalg/block-matrix';
import { multiplyInto } from '../linalg/multiply';
import { SparseSum } from '../linalg/sparse-sum';
import { noEntries, transpose, type Sparse } from '../linalg/vector';
import type { Basis, Rank } from '../rank/rank';

/** A relation is broken where its sum exceeds this share of the sizes of its terms. */
export const relationTolerance = 1e-11;

// What the data say of a combination of design columns, such as a new row or a difference of two means.

/** Tells whether a combination breaks a relation that holds in the rows used, so that the data do not determine it. */
export function relationCheck({ nullVectors, estimable }: Rank): (combination: Sparse) => boolean {
  const relationsOf = transpose(nullVectors, estimable.length);
  const sizesOf = relationsOf.map(({ indices, values }) => ({ indices, values: values.map(Math.abs) }));
  const totals = new SparseSum(nullVectors.length);
  const sizes = new SparseSum(nullVectors.length);
  return ({ indices, values }) => {
    for (let at = 0; at < indices.length; at++) {
      totals.add(relationsOf[indices[at]], values[at]);
      sizes.add(sizesOf[indices[at]], Math.abs(values[at]));
    }
    const bounds = sizes.take().values;
    return totals.take().values.some((total, at) => Math.abs(total) > relationTolerance * bounds[at]);
  };
}

/** Writes a combination in working columns. Entries are summed, so that a large value and its shift cancel before anything is squared. */
export function inWorkingBasis({ coefficientRows }: Pick<Basis, 'coefficientRows'>): (combination: Sparse) => Sparse {
  const rows = coefficientRows();
  const total = new SparseSum(rows.length);
  return ({ indices, values }) => {
    for (let at = 0; at < indices.length; at++) total.add(rows[indices[at]], values[at]);
    return total.take();
  };
}

/** Some design columns in the working basis, unless many of those would have to be written out. */
export function workingColumns(
  { coefficientRows }: Basis,
  columns: BlockColumn[],
  rowCount: number,
): BlockColumn[] | undefined {
  const rows = coefficientRows();
  const working = rows.map((): BlockColumn[] => []);
  columns.forEach(({ block, cells }, column) =>
    rows[column].indices.forEach((index, at) =>
      working[index].push({
        block,
        cells: { ...cells, values: cells.values.map((weight) => weight * rows[column].values[at]) },
      }),
    ),
  );
  if (working.filter((parts) => parts.length > 1).length > 16) return undefined;
  const zero = { block: columns[0].block, cells: noEntries };
  // A working column of several parts, such as the intercept less each shift, is summed before anything is squared.
  const summed = (parts: BlockColumn[]): BlockColumn =>
    asShifted(parts) ??
    vectorColumn(multiplyInto(new Float64Array(rowCount), parts, new Float64Array(parts.length).fill(1)));
  return working.map((parts) => (parts.length > 1 ? summed(parts) : (parts[0] ?? zero)));
}

/** A constant and a plain number need no new values. */
function asShifted([constant, number, ...others]: BlockColumn[]): BlockColumn | undefined {
  const { block, cells } = number;
  const isConstant = !constant.block.codes && !constant.block.values;
  if (others.length > 0 || !isConstant || block.codes || !block.values || block.shift !== 0 || cells.values[0] !== 1)
    return undefined;
  return { block: { ...block, shift: -constant.cells.values[0] }, cells };
}
