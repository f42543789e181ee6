import type { Checkpoint } from '../../base/checkpoint';
import type { BlockMatrix } from '../../linalg/block-matrix';
import { type Cholesky, choleskyAbove } from '../../linalg/cholesky';
import { multiplyInto, transposeMultiply } from '../../linalg/multiply';
import { addScaled, dot, largest, mean, product, repeat, sum } from '../../linalg/vector';
import { type Coordinates, toCoefficients, weightedGram } from '../../solve/coordinates';
import type { Motion } from '../../solve/loss';
import { tolerances } from '../../solve/tolerances';
import type { Escape, RowPoint } from './regression';
import type { Response } from './response';

const { leastMove } = tolerances;
/** A row with a smaller score has a mean within a few roundings of its outcome. */
const certainScore = 1e-14;

/** What a step adds to each row's predictor. Among classes, what it adds beyond the row's own class. */
function movesOf({ rowCount, columns }: BlockMatrix, { y, layers }: Response, step: Float64Array): Float64Array {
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
  const factorize = (weights: Float64Array, share: number): Cholesky =>
    choleskyAbove(share, weightedGram({ matrix, kept }, weights, checkpoint), checkpoint);
  return {
    size: largest(moves),
    bold() {
      const ofStanding = (value: number, row: number): number => (stands(row) ? value : 0);
      const slope = transposeMultiply(matrix.columns, product(scores, response.weights).map(ofStanding), kept);
      const weights = (point.products().weights as Float64Array).map(ofStanding);
      const bold = factorize(weights, tolerances.rounding / 10).solve(slope);
      return { step: bold, gain: dot(bold, slope) };
    },
    isEscape() {
      if (moves.some((move, row) => gainOf(response, scores, row, move) <= -leastMove)) return false;
      const counts = moves.map((_, row) => Number(stands(row) && !isCertain(response, scores, row)));
      return factorize(counts, tolerances.rounding).rank < (kept ? sum(kept) : matrix.columns.length);
    },
  };
}

/** Whether a row lies on an end of the family's range, and is fitted there as nearly as can be told. */
function isCertain({ likelihood, y }: Response, scores: Float64Array, row: number): boolean {
  return likelihood.family.range.includes(y[row]) && Math.abs(scores[row]) < certainScore;
}

/** A row's move, counted positive if it runs to the end of the family's range on which the row lies. */
export function gainOf(response: Response, scores: Float64Array, row: number, move: number): number {
  if (!response.likelihood.family.range.includes(response.y[row])) return -Math.abs(move);
  // A row that is already certain weighs nothing in the step, which may then move it either way.
  return isCertain(response, scores, row) ? Math.abs(move) : Math.sign(scores[row]) * move;
}

export function escapeAlong(coordinates: Coordinates, response: Response, step: Float64Array): Escape {
  return {
    coefficients: toCoefficients({ ...coordinates, centre: 0 }, step),
    predictor: movesOf(coordinates.matrix, response, step),
  };
}
