import { indicesBy, memoize, once } from '../../base/memoize';
import { inLayer, layerCount, selectRows } from '../../linalg/block-matrix';
import { gather, type Groups } from '../../linalg/codes';
import { chiSquaredTail } from '../../linalg/distributions';
import { multiplyInto } from '../../linalg/multiply';
import { addScaled, dot, product, range, sum, unit } from '../../linalg/vector';
import { copyCount, type Equations } from '../errors/equations';
import { takesRowsApart } from '../errors/kinds';
import { sumByGroup } from '../errors/meat';
import type { Fit } from '../fit';

// How far each row moves some of the coefficients, on a sample of the rows. The checks of the errors share it.

export const mostSampledRows = 8000;
/** Each watched coefficient costs a solve, so a design of many columns has fewer watched. */
const watchedLimits = { least: 3, most: 40, work: 6000 };

/** One watched coefficient on the sampled rows. */
export interface Influence {
  column: number;
  /** What each row's score adds to the estimate. Its squares sum to the robust variance. */
  moves: Float64Array;
  /** The variance that the family gives each of those, before any dispersion. */
  expected: Float64Array;
  /** How many times the robust variance the model's errors have already. */
  allowed: number;
}

export type InfluenceOn = (rows: Uint32Array) => Influence[];

/** Gives the influence of any rows on the first coefficients of each term. */
export function influenceOnRows({ columns, rank, covariance }: Fit, equations: Equations): InfluenceOn {
  const { basis, information, informationWeights, design } = equations;
  const count = Math.max(watchedLimits.least, Math.min(watchedLimits.most, watchedLimits.work / columns.length));
  const directions = once(() =>
    [...indicesBy(columns, ({ piece }) => (piece.term < 0 ? undefined : piece)).values()]
      .flatMap((members) => members.slice(0, count).map((column, place) => ({ column, place })))
      .filter(({ column }) => rank.estimable[column])
      .sort((a, b) => a.place - b.place)
      .slice(0, count)
      .map(({ column }) => ({
        column,
        variance: takesRowsApart(design) ? undefined : covariance?.variance(unit(column)),
        direction: information.solveSparse(basis.coefficientRows()[column]),
      })),
  );
  const copies = copyCount(equations);
  const byRow = (values: Float64Array): Float64Array =>
    range(copies)
      .map((index) => inLayer(values, { index, count: copies }))
      .reduce((total, own) => addScaled(total, own));
  const influenceOn = (rows: Uint32Array): Influence[] => {
    const inCopies = new Uint32Array(copies * rows.length).map(
      (_, at) => rows[at % rows.length] + design.rowSet.rowCount * Math.floor(at / rows.length),
    );
    const sample = selectRows(basis.matrix, layerCount(basis.matrix.columns) > 1 ? rows : inCopies);
    const scores = gather(equations.scores(), inCopies);
    const weights = informationWeights && gather(informationWeights, inCopies);
    return directions().map(({ column, variance, direction }) => {
      const leverage = multiplyInto(new Float64Array(inCopies.length), sample.columns, direction);
      const moves = byRow(product(leverage, scores));
      const robust = (dot(moves, moves) * design.rowSet.rowCount) / rows.length;
      const allowed = variance === undefined ? 1 : Math.max(1, variance / robust);
      return { column, moves, allowed, expected: byRow(product(product(leverage, leverage), weights)) };
    });
  };
  // Most checks draw the same sample.
  const known = new Map<string, Influence[]>();
  return (rows) => memoize(known, rows.join(), () => influenceOn(rows));
}

/** A pattern in the residuals that would widen one coefficient's error. */
export interface Widening {
  column: number;
  /** Of the error. */
  factor: number;
}

/** A notice comes only where an error would grow by about a third, and chance would do that once in so many tables. */
const leastFactor = 1.3;
const falseAlarms = 0.005;

/** A variance over the one that the model assumes. Where the model holds, `seen` is about χ²(df) / df. */
export interface VarianceRatio {
  column: number;
  seen: number;
  df: number;
  /** In all rows, if that is not the same as in the sample. */
  whole?: number;
}

/** The largest widening that matters and is not chance, by Bonferroni's bound over all that were looked at. */
export function worstWidening(ratios: VarianceRatio[], looks = 1): Widening | undefined {
  return ratios
    .filter(
      ({ seen, df }) => df > 0 && df < Infinity && chiSquaredTail(seen * df, df) * ratios.length * looks < falseAlarms,
    )
    .map(({ column, seen, whole = seen }) => ({ column, factor: Math.sqrt(whole) }))
    .filter(({ factor }) => factor >= leastFactor)
    .sort((a, b) => b.factor - a.factor)
    .at(0);
}

/**
 * The variance with the products of some pairs of rows, over that which the model has. `blocks` are sets of rows that may move
 * together, and `pairShare` is the share of such pairs that the sample has, against its share of the rows.
 */
export function blockRatio({ column, moves, allowed }: Influence, blocks: Groups, pairShare = 1): VarianceRatio {
  const squares = product(moves, moves);
  const totals = sumByGroup(moves, blocks);
  const own = sumByGroup(squares, blocks);
  const seen = dot(totals, totals) / sum(squares);
  return {
    column,
    seen: seen / (1 + (allowed - 1) * pairShare),
    df: sum(squares) ** 2 / (dot(own, own) - dot(squares, squares)),
    whole: (1 + (seen - 1) / pairShare) / allowed,
  };
}
