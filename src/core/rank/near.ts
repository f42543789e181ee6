import type { Checkpoint } from '../base/checkpoint';
import type { Columns, DesignColumn } from '../design/columns/columns';
import { sourcesOf } from '../design/variable';
import { multiplyInto, transposeMultiply } from '../linalg/multiply';
import { centredSquares, combine, dot, type Sparse, sparseDot, sum, toSparse } from '../linalg/vector';
import { type Basis, basisOf } from './rank';

/** A number column is nearly dependent when the others leave less than 1/1000 of its variance. */
const nearInflation = 1000;

/** A relation must hold on this many more rows than it has free weights. */
export const spareRows = 5;

export interface NearRelation {
  weights: Sparse;
  /** The share of the column's variance that the others explain. */
  rSquared: number;
  sources: string[];
}

/** Relations among different columns of the file that almost hold, such as a total rounded to cents. */
export function findNearRelations(design: Columns, basis: Basis, checkpoint: Checkpoint): NearRelation[] {
  const { columns, rowSet, projection } = design;
  const projectedRank = sum(projection?.factors.map(({ size }) => size) ?? []);
  if (rowSet.rowCount < projectedRank + basis.cholesky.rank + spareRows) return [];
  const rows = basis.coefficientRows();
  const found: NearRelation[] = [];
  const covered = new Set<number>();
  let counts: Float64Array | undefined;
  for (let column = columns.length - 1; column >= 0; column--) {
    const { piece, block } = columns[column];
    if (piece.variables.length !== 1 || !block.values || !basis.cholesky.kept[column] || covered.has(column)) continue;
    const variance = basis.cholesky.inverseForm(rows[column]);
    if (variance * spreadOf(design, columns[column], checkpoint) < nearInflation) continue;
    // A column of G⁻¹ is the regression of that design column on all the others.
    const weights = combine(basis.recipes, basis.cholesky.solveSparse(rows[column]));
    const spread = (index: number): number =>
      columns[index].block.values
        ? spreadOf(design, columns[index], checkpoint)
        : (counts ??= transposeMultiply(columns, new Float64Array(rowSet.rowCount).fill(1)))[index];
    const matters = (index: number): boolean =>
      columns[index].piece.term < 0 || weights[index] ** 2 * Math.abs(spread(index)) > 25 * variance;
    const support = toSparse(weights).indices.filter((index) => index === column || matters(index));
    for (const index of support) covered.add(index);
    const plain = support.map((index) => columns[index].piece.variables);
    const sources = sourcesOf(plain.flat());
    // Powers of one column, and a column with its own interactions, are collinear by construction.
    if (sources.length < 2 || plain.some((variables) => variables.length > 1)) continue;
    const relation = regress(design, column, support, checkpoint);
    if (relation.rSquared > 1 - 2 / nearInflation) found.push({ ...relation, sources });
  }
  return found;
}

/** The sum of squares about the mean of a number column, or of what a projection leaves of it. */
export function spreadOf({ rowSet, projection }: Columns, column: DesignColumn, checkpoint: Checkpoint): number {
  if (projection) return rowSet.products.square(projection.columnOf(column, checkpoint).column.block, checkpoint);
  const { block, cells } = column;
  const { centred } = rowSet.shift(block);
  if (!centred.codes) return rowSet.products.square(centred, checkpoint);
  rowSet.products.prepare([centred], checkpoint);
  return Math.abs(sparseDot(cells, rowSet.products.get(centred, centred) as Float64Array));
}

function regress(
  design: Columns,
  column: number,
  support: number[],
  checkpoint: Checkpoint,
): Omit<NearRelation, 'sources'> {
  const others = support.filter((index) => index !== column);
  const { matrix, cholesky, recipes } = basisOf(design, (index) => others.includes(index), checkpoint);
  const own = design.columns[column];
  const values = (design.projection?.columnOf(own, checkpoint).column ?? own).block.values as Float64Array;
  const working = cholesky.solve(transposeMultiply(matrix.columns, values));
  const residual = multiplyInto(values.slice(), matrix.columns, working, -1);
  const weights = { indices: [column], values: [1] };
  const noise = Math.sqrt(dot(residual, residual) / values.length);
  combine(recipes, working).forEach((weight, at) => {
    // A constant within the rounding of the columns is not worth a mention.
    if (design.columns[others[at]].piece.term < 0 && Math.abs(weight) < 3 * noise) return;
    weights.indices.push(others[at]);
    weights.values.push(-weight);
  });
  return { weights, rSquared: 1 - dot(residual, residual) / centredSquares(values) };
}
