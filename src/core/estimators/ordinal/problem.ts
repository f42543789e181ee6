import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import type { Design } from '../../design/design';
import { cloglogLink, type Link } from '../../family/links';
import { type BlockMatrix, vectorColumn } from '../../linalg/block-matrix';
import { type Grouping, sumByCode } from '../../linalg/codes';
import { addGram, denseGram, type Gram, gramColumn, gramEntry } from '../../linalg/gram';
import { transposeMultiply } from '../../linalg/multiply';
import { addScaled, concatenate, product, range, sum } from '../../linalg/vector';
import { weightedGram } from '../../solve/coordinates';
import type { Point } from '../../solve/loss';
import type { Drift } from '../likelihood/likelihood-fit';
import { type Maximum, motionAlong, predictorOf, type Problem, weightsOf } from '../likelihood/maximum';

// The cumulative link model: P(answer ≤ k) = F(θₖ − η). A row's chance is F(upper) − F(lower).

/** The derivatives of each row's log chance by its upper and its lower end, and minus its second ones. All are times its weight. */
export interface Derivatives {
  upper: Float64Array;
  lower: Float64Array;
}

export interface Curvatures extends Derivatives {
  across: Float64Array;
}

export interface OrdinalPoint extends Point {
  slopes: Derivatives;
  bends: () => Curvatures;
}

/** From the nearer tail, so that it keeps its digits. */
export function chanceBetween(link: Link, lower: number, upper: number): number {
  const above = (end: number): number => (link === cloglogLink ? Math.exp(-Math.exp(end)) : link.mean(-end));
  if (upper === Infinity) return above(lower);
  if (lower === -Infinity) return link.mean(upper);
  return lower > 0 ? above(lower) - above(upper) : link.mean(upper) - link.mean(lower);
}

export function ordinalProblem(design: Design, answers: Grouping, checkpoint: Checkpoint): Problem<OrdinalPoint> {
  const { link } = design.model.likelihood;
  const { codes, size: count } = answers;
  const weights = weightsOf(design);
  const blank = (): Float64Array => new Float64Array(codes.length);
  const totals = sumByCode(weights ?? blank().fill(1), answers);
  const pointAt = (matrix: BlockMatrix, working: Float64Array): OrdinalPoint => {
    checkpoint('Fitting');
    const width = matrix.columns.length;
    const predictor = predictorOf(design, matrix.columns, working);
    const ends = [-Infinity, ...working.subarray(width), Infinity];
    const [chances, upper, lower] = [0, 1, 2].map(blank);
    let deviance = 0;
    for (let row = 0; row < codes.length; row++) {
      const answer = codes[row];
      const weight = weights ? weights[row] : 1;
      chances[row] = chanceBetween(link, ends[answer] - predictor[row], ends[answer + 1] - predictor[row]);
      deviance -= 2 * weight * Math.log(chances[row]);
      if (answer < count - 1) upper[row] = (weight * link.slope(ends[answer + 1] - predictor[row])) / chances[row];
      if (answer > 0) lower[row] = (-weight * link.slope(ends[answer] - predictor[row])) / chances[row];
    }
    const bends = once(() => {
      const [ofUpper, ofLower, across] = [0, 1, 2].map(blank);
      for (let row = 0; row < codes.length; row++) {
        const answer = codes[row];
        const weight = weights ? weights[row] : 1;
        if (answer < count - 1)
          ofUpper[row] =
            upper[row] ** 2 / weight - (weight * link.bend(ends[answer + 1] - predictor[row])) / chances[row];
        if (answer > 0)
          ofLower[row] = lower[row] ** 2 / weight + (weight * link.bend(ends[answer] - predictor[row])) / chances[row];
        across[row] = (upper[row] * lower[row]) / weight;
      }
      return { upper: ofUpper, lower: ofLower, across };
    });
    const slopes = { upper, lower };
    return {
      deviance,
      slopes,
      bends,
      score: once(() =>
        concatenate([transposeMultiply(matrix.columns, byPredictor(slopes)), byThreshold(slopes, answers)]),
      ),
      curvature: once(() => curvatureOf(matrix, bends(), answers, checkpoint)),
      motion: (step) => motionAlong(matrix, step),
    };
  };
  return {
    ownStart: totals.slice(0, -1).map((_, at) => link.predictor(sum(totals.subarray(0, at + 1)) / sum(totals))),
    pointAt,
    scoresAt({ slopes }, { columns }) {
      const scores = byPredictor(slopes).map((score) => score || 1e-60);
      const own = range(count - 1).map((at) =>
        vectorColumn(atThreshold(slopes, answers, at).map((value, row) => value / scores[row])),
      );
      return { columns: [...columns, ...own], scores };
    },
  };
}

function byPredictor({ upper, lower }: Derivatives): Float64Array {
  return addScaled(addScaled(new Float64Array(upper.length), upper, -1), lower, -1);
}

function byThreshold({ upper, lower }: Derivatives, answers: Grouping): Float64Array {
  return addScaled(sumByCode(upper, answers).slice(0, -1), sumByCode(lower, answers).subarray(1));
}

function atThreshold({ upper, lower }: Derivatives, { codes }: Grouping, at: number): Float64Array {
  const values = new Float64Array(codes.length);
  for (let row = 0; row < values.length; row++)
    values[row] = codes[row] === at ? upper[row] : codes[row] === at + 1 ? lower[row] : 0;
  return values;
}

function againstThresholds({ columns }: BlockMatrix, ends: Derivatives, answers: Grouping): Float64Array[] {
  return range(answers.size - 1).map((at) => transposeMultiply(columns, atThreshold(ends, answers, at)));
}

/** The information between a move of each row's two ends by so much, and each of those ends. */
function against({ upper, lower, across }: Curvatures, move: Derivatives): Derivatives {
  return {
    upper: addScaled(product(upper, move.upper), product(across, move.lower)),
    lower: addScaled(product(lower, move.lower), product(across, move.upper)),
  };
}

function curvatureOf(matrix: BlockMatrix, bends: Curvatures, answers: Grouping, checkpoint: Checkpoint): Gram {
  const width = matrix.columns.length;
  const both = {
    upper: addScaled(bends.upper.slice(), bends.across),
    lower: addScaled(bends.lower.slice(), bends.across),
  };
  const ofColumns = weightedGram({ matrix }, addScaled(both.upper.slice(), both.lower).map(Math.abs), checkpoint);
  const crosses = againstThresholds(matrix, both, answers);
  const own = byThreshold(bends, answers);
  const neighbours = sumByCode(bends.across, answers);
  return denseGram(width + answers.size - 1, (a, b) => {
    const low = Math.min(a, b);
    const high = Math.max(a, b) - width;
    if (high < 0) return gramEntry(ofColumns, a, b);
    return low < width ? -crosses[high][low] : a === b ? own[high] : Math.abs(a - b) === 1 ? neighbours[high] : 0;
  });
}

/** Each coefficient may change by the same amount from one threshold to the next. */
export function driftOverThresholds(maximum: Maximum<OrdinalPoint>, answers: Grouping): Drift {
  const { matrix, point, checkpoint } = maximum;
  const place = {
    upper: Float64Array.from(answers.codes, (answer) => answer + 1),
    lower: Float64Array.from(answers.codes),
  };
  const moved = against(point.bends(), place);
  const along = ({ upper, lower }: Derivatives): Float64Array =>
    addScaled(product(upper, place.upper), product(lower, place.lower));
  // A Gram matrix takes no negative weights, so these are a difference of two.
  const partOf = (sign: number): Float64Array => byPredictor(moved).map((weight) => Math.max(0, sign * weight));
  const [rising, falling] = [1, -1].map((sign) => weightedGram({ matrix }, partOf(sign), checkpoint));
  const withColumns = addGram(rising, falling, -1);
  const withThresholds = againstThresholds(matrix, moved, answers);
  return {
    score: transposeMultiply(matrix.columns, along(point.slopes)),
    own: weightedGram({ matrix }, along(moved).map(Math.abs), checkpoint),
    across: (column) =>
      concatenate([gramColumn(withColumns, column), Float64Array.from(withThresholds, (cross) => cross[column])]),
  };
}
