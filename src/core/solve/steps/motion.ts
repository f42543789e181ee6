import type { Checkpoint } from '../../base/checkpoint';
import { assembleGram } from '../../linalg/assemble';
import type { BlockMatrix } from '../../linalg/block-matrix';
import { Cholesky } from '../../linalg/cholesky';
import { CrossProducts } from '../../linalg/cross-products';
import { gramEntry, maskGram } from '../../linalg/gram';
import { multiplyInto, transposeMultiply } from '../../linalg/multiply';
import { addScaled, dot, largest, mean, product, repeat, sum } from '../../linalg/vector';
import type { Coordinates } from '../coordinates';
import type { RowPoint } from '../loss';
import type { Response } from '../response';

/** What a step does to the rows, where the deviance has all but stopped falling. */
export interface Motion {
  /** The most that a row's predictor moves, relative to that predictor if it is large. */
  size: number;
  /** Newton's step for the rows that stand still, and what it would gain. */
  bold: () => { step: Float64Array; gain: number };
  /** Whether the rows that move all run to an end of the range, and the others leave some direction undetermined. */
  isEscape: () => boolean;
}

/** A row that moves by less stands still. */
export const leastMove = 1e-4;

/** What a step adds to each row's predictor. Among classes, what it adds beyond the row's own class. */
export function movesOf({ rowCount, columns }: BlockMatrix, { y, layers }: Response, step: Float64Array): Float64Array {
  const moves = multiplyInto(new Float64Array(rowCount), columns, step);
  if (!layers) return moves;
  const own = new Float64Array(rowCount / layers.length);
  y.forEach((isOwn, at) => isOwn && (own[at % own.length] = moves[at]));
  return addScaled(moves, repeat(own, layers.length), -1);
}

export function relativeMoves({ likelihood }: Response, moves: Float64Array, predictor: Float64Array): Float64Array {
  const least = likelihood.link.hasUnits ? mean(predictor.map(Math.abs)) : 1;
  return moves.map((move, row) => move / Math.max(least, Math.abs(predictor[row])));
}

/**
 * A tiny gain does not show that a fit is done. A row that runs towards its own outcome takes ever less off the
 * deviance, whether it is separated or only far out, and while its weight lasts it holds the other rows back.
 */
export function motionOf(
  { matrix, kept }: Coordinates,
  response: Response,
  point: RowPoint,
  step: Float64Array,
  checkpoint: Checkpoint,
): Motion {
  const { predictor, scores } = point.rows();
  const moves = relativeMoves(response, movesOf(matrix, response, step), predictor);
  const stands = (row: number): boolean => Math.abs(moves[row]) < leastMove;
  const factorize = (weights: Float64Array, share: number): Cholesky => {
    const gram = maskGram(assembleGram(matrix, new CrossProducts(weights.length, weights), checkpoint), kept);
    return new Cholesky(gram, checkpoint, (column, pivot) => pivot > share * gramEntry(gram, column, column));
  };
  return {
    size: largest(moves),
    bold() {
      const ofStanding = (value: number, row: number): number => (stands(row) ? value : 0);
      const slope = transposeMultiply(matrix.columns, product(scores, response.weights).map(ofStanding), kept);
      const bold = factorize((point.products().weights as Float64Array).map(ofStanding), 1e-12).solve(slope);
      return { step: bold, gain: dot(bold, slope) };
    },
    isEscape() {
      if (moves.some((move, row) => gainOf(response, scores, row, move) <= -leastMove)) return false;
      const counts = moves.map((_, row) => Number(stands(row) && !isCertain(response, scores, row)));
      return factorize(counts, 1e-11).rank < (kept ? sum(kept) : matrix.columns.length);
    },
  };
}

/** Whether a row lies on an end of the family's range, and is fitted there as nearly as can be told. */
function isCertain({ likelihood, y }: Response, scores: Float64Array, row: number): boolean {
  return likelihood.family.range.includes(y[row]) && Math.abs(scores[row]) < 1e-14;
}

/** A row's move, counted positive if it runs to the end of the family's range on which the row lies. */
export function gainOf(response: Response, scores: Float64Array, row: number, move: number): number {
  if (!response.likelihood.family.range.includes(response.y[row])) return -Math.abs(move);
  // A row that is already certain weighs nothing in the step, which may then move it either way.
  return isCertain(response, scores, row) ? Math.abs(move) : Math.sign(scores[row]) * move;
}
