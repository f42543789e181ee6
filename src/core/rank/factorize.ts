import type { Checkpoint } from '../base/checkpoint';
import type { Columns } from '../design/columns/columns';
import { shiftColumns, type Shifted } from '../design/columns/shift';
import { assembleGram } from '../linalg/assemble';
import { type Block, type BlockMatrix, vectorColumn } from '../linalg/block-matrix';
import { Cholesky } from '../linalg/cholesky';
import { copyGram, type Gram, gramColumn, gramEntry, quadraticForm } from '../linalg/gram';
import { multiplyInto, transposeMultiply } from '../linalg/multiply';
import { addScaled, combine, norm, product, type Sparse, toSparse, unit } from '../linalg/vector';

/** Of a column's squared length: a part that adds nothing to it, and a pivot that is likely an exact dependency. */
const squaredShares = { negligible: 1e-16, suspect: 1e-10 };

/** A column is a suspect when less than this share of its sum of squares is left after the columns before it. */
const suspectShare = 1e-3;
/** Indicators have exact counts, and beside a large factor the intercept is left with one level's share of the rows. */
const suspectShareOfCounts = 1e-6;
/** A residual this small, against the sizes that went into it, is rounding noise in the data. */
const exactTolerance = 1e-13;

/** A combination of shifted columns that is zero on every row, with weight 1 on the column that was found dependent. */
export interface Relation {
  weights: Sparse;
  /** The length of the rounding noise that was left, and the most that would have passed. Both 0 if shown from counts. */
  noise: number;
  allowed: number;
}

export interface Factorization {
  shifted: Shifted;
  /** The lengths of the shifted columns. */
  lengths: Float64Array;
  /** The shifted columns, with a stand-in for each that is nearly dependent. */
  matrix: BlockMatrix;
  /** Each column of `matrix` as a combination of shifted columns. */
  standIns: Sparse[];
  cholesky: Cholesky;
  relations: Map<number, Relation>;
}

/** Factorises the Gram matrix. That squares the condition number, so it only raises suspicion: the rows decide. */
export function factorize(design: Columns, checkpoint: Checkpoint, alongside: Block[] = []): Factorization {
  const shifted = shiftColumns(design, checkpoint);
  const matrix = { ...shifted.matrix, columns: [...shifted.matrix.columns] };
  const { columns, rowCount } = matrix;
  const gram = assembleGram(matrix, design.rowSet.products, checkpoint, alongside);
  const lengths =
    shifted.before?.lengths ??
    new Float64Array(columns.length).map((_, column) => Math.sqrt(gramEntry(gram, column, column)));
  const standIns = columns.map((_, column) => unit(column));
  const relations = new Map<number, Relation>();
  /** The Gram matrix as it was before the first stand-in. */
  let original = gram;
  let sizes: Float64Array | undefined;
  const standInSizes = new Float64Array(columns.length);

  const judge = (column: number, pivot: number, cholesky: Cholesky): boolean => {
    if (pivot > (columns[column].block.values ? suspectShare : suspectShareOfCounts) * lengths[column] ** 2)
      return true;
    if (lengths[column] === 0 && !columns[column].block.values) return false;
    checkpoint('Checking dependencies');
    const weights = addScaled(new Float64Array(columns.length), cholesky.solve(gramColumn(gram, column)), -1);
    weights[column] = 1;
    const counted = !columns[column].block.values && countedRelation(design, original, combine(standIns, weights));
    if (counted) {
      relations.set(column, { weights: counted, noise: 0, allowed: 0 });
      return false;
    }

    const measure = (found: Float64Array, residual: Float64Array): Relation & { left: number } => {
      const expanded = combine(standIns, found);
      sizes ??= shifted.before?.sizes ?? roundingSizes(design, matrix, lengths);
      const size = weightedLength(expanded, sizes);
      // A stand-in carries the rounding error of its own making.
      const inherited = weightedLength(found, standInSizes);
      const left = norm(residual);
      const noise = Math.max(left, Number.EPSILON * (size + inherited));
      const allowed = exactTolerance * size + 4 * Number.EPSILON * inherited;
      return { weights: toSparse(expanded), left, noise, allowed };
    };
    // Most relations are among a few columns, and then show without a pass over the others.
    const leads = (weight: number, index: number): boolean =>
      index === column || weight ** 2 * gramEntry(gram, index, index) > squaredShares.negligible * lengths[column] ** 2;
    const isSaturated = cholesky.rank >= rowCount;
    const quick = !isSaturated && pivot <= squaredShares.suspect * lengths[column] ** 2;
    const leading = quick && weights.map((weight, index) => (leads(weight, index) ? weight : 0));
    const short = leading && measure(leading, multiplyInto(new Float64Array(rowCount), columns, leading));
    if (short && short.left <= short.allowed / 16) {
      relations.set(column, short);
      return false;
    }

    const residual = multiplyInto(new Float64Array(rowCount), columns, weights);
    for (let step = 0; step < 2 && norm(residual) > Number.EPSILON * lengths[column]; step++) {
      const correction = cholesky.solve(transposeMultiply(columns, residual, cholesky.kept));
      multiplyInto(residual, columns, correction, -1);
      addScaled(weights, correction, -1);
    }
    const relation = measure(weights, residual);
    if (relation.left <= relation.allowed || isSaturated) {
      relations.set(column, relation);
      return false;
    }

    if (original === gram) original = copyGram(gram);
    columns[column] = vectorColumn(residual);
    standInSizes[column] = weightedLength(combine(standIns, weights), lengths) + weightedLength(weights, standInSizes);
    standIns[column] = relation.weights;
    cholesky.replaceColumn(column, transposeMultiply(columns, residual));
    return true;
  };

  const cholesky = new Cholesky(gram, checkpoint, judge);
  cholesky.kept.forEach((isKept, column) => {
    if (!isKept && !relations.has(column)) relations.set(column, { weights: unit(column), noise: 0, allowed: 0 });
  });
  return { shifted, lengths, matrix, standIns, cholesky, relations };
}

/** Among indicators the Gram matrix holds exact counts, so whole weights with vᵀGv = 0 need no look at the rows. */
function countedRelation({ columns }: Columns, gram: Gram, weights: Float64Array): Sparse | undefined {
  const whole = toSparse(weights.map((weight, index) => (columns[index].block.values ? 0 : Math.round(weight))));
  const isSmall = whole.values.every((weight) => Math.abs(weight) < 1000);
  return isSmall && quadraticForm(gram, whole) === 0 ? whole : undefined;
}

/** The size that each column's rounding error is relative to: its length before the shift, unless it holds whole numbers. */
function roundingSizes({ rowSet, columns }: Columns, matrix: BlockMatrix, lengths: Float64Array): Float64Array {
  return lengths.map((length, index) => {
    const { block, cells, piece, levels } = columns[index];
    const { shift } = matrix.columns[index].block;
    if (shift === 0 || rowSet.shift(block).isWhole()) return length;
    const counts = cells.indices.length > 1 ? [] : piece.factors.map((factor, at) => factor.counts[levels[at]]);
    return length + Math.abs(shift) * Math.sqrt(Math.min(rowSet.rowCount, ...counts));
  });
}

function weightedLength(weights: Float64Array, sizes: Float64Array): number {
  return norm(product(weights, sizes));
}
