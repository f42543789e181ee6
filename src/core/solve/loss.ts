import { multiplyGram, type Gram } from '../linalg/gram';
import { addScaled, dot } from '../linalg/vector';

/** The deviance at some working weights. */
export interface Point {
  deviance: number;
  /** Where that holds a ridge term: the deviance without it. */
  unpenalized?: number;
  /** Minus half the gradient: ZᵀW(y − μ). */
  score: () => Float64Array;
  /** Half the Hessian. */
  curvature: () => Gram;
  /** For a loss that is not quadratic. */
  motion?: (step: Float64Array) => Motion;
}

/** What a step does to the rows, where the deviance has all but stopped falling. */
export interface Motion {
  /** The most that a row's predictor moves, relative to that predictor if it is large. */
  size: number;
  /** Newton's step for the rows that stand still, and what it would gain. */
  bold?: () => { step: Float64Array; gain: number };
  /** Whether the rows that move all run to an end of the range, and the others leave some direction undetermined. */
  isEscape?: () => boolean;
}

export interface Loss<Result extends Point = Point> {
  isQuadratic: boolean;
  /** A deviance far below this is as good as none. */
  unit: () => number;
  /** Working weights that keep every mean in its range, for when the first ones do not. */
  inRange?: () => Float64Array | undefined;
  /** Given its deviance, a point puts off all other work until it is asked for. */
  at(working: Float64Array, deviance?: number): Result;
}

/** All that least squares needs of the rows: ZᵀWZ, ZᵀWy and yᵀWy. */
export interface Moments {
  gram: Gram;
  cross: Float64Array;
  total: number;
}

/** The residual sum of squares, without a look at the rows. */
export function quadraticLoss({ gram, cross, total }: Moments): Loss {
  return {
    isQuadratic: true,
    unit: () => 0,
    at(working) {
      const score = addScaled(cross.slice(), multiplyGram(gram, working), -1);
      return { deviance: total - dot(working, cross) - dot(working, score), score: () => score, curvature: () => gram };
    },
  };
}

/** The loss at `start` or, if a mean is out of its range there, at some weights where none is. */
export function firstPoint<Result extends Point>(loss: Loss<Result>, start: Float64Array): [Float64Array, Result] {
  const point = loss.at(start);
  const other = Number.isFinite(point.deviance) ? undefined : loss.inRange?.();
  return other ? [other, loss.at(other)] : [start, point];
}
