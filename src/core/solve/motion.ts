import type { Checkpoint } from '../base/checkpoint';
import { assembleGram } from '../linalg/assemble';
import { Cholesky } from '../linalg/cholesky';
import { CrossProducts } from '../linalg/cross-products';
import { gramEntry, maskGram } from '../linalg/gram';
import { multiplyInto, transposeMultiply } from '../linalg/multiply';
import { dot, largest, product, sum } from '../linalg/vector';
import type { Coordinates } from './coordinates';
import type { RowPoint } from './loss';
import type { Response } from './response';

/** What a step does to the rows, where the deviance has all but stopped falling. */
export interface Motion {
  /** The most that a row's predictor moves, relative to that predictor if it is over 1. */
  size: number;
  /** Newton's step for the rows that stand still, and what it would gain. */
  bold: () => { step: Float64Array; gain: number };
  /** Whether the rows that move all run to an end of the range, and the others leave some direction undetermined. */
  isEscape: () => boolean;
}

/** A row that moves by less stands still. */
export const leastMove = 1e-4;

export function relativeMoves(moves: Float64Array, predictor: Float64Array): Float64Array {
  return moves.map((move, row) => move / Math.max(1, Math.abs(predictor[row])));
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
  const moves = relativeMoves(multiplyInto(new Float64Array(matrix.rowCount), matrix.columns, step), predictor);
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
