import type { Checkpoint } from '../../base/checkpoint';
import type { Split } from '../../inference/split';
import { gramEntry } from '../../linalg/gram';
import { range, sum } from '../../linalg/vector';
import type { CrossValidated } from '../../report/fit';
import { type Coordinates, ridgeCoordinates, toCoefficients } from '../../solve/coordinates';
import { netPenalty, solveNetPath } from '../../solve/lasso/lasso';
import { firstPoint, type Loss } from '../../solve/loss';
import { newton } from '../../solve/newton';
import { penaltyScales } from '../../solve/penalty-scales';
import { ridgeIn } from '../../solve/ridge';
import { plainCoordinates } from '../regression/design-coordinates';
import { fitFolds, type FoldFit, type Path } from '../regression/held-out';
import type { Regression } from '../regression/regression';
import { constantPredictor, rowWeights, totalWeight } from '../regression/response';
import { quickLoss } from '../regression/row-loss';

const pathLength = 50;

export interface AlphaSearch {
  curve: CrossValidated[];
  best: number;
  /** The largest α whose error is within one standard error of the least. */
  oneStandardError: number;
  /** The coefficients at each α, on all rows. */
  path: Float64Array[];
}

/** Chooses α by the least held-out deviance on a grid, as `cv.glmnet` does. */
export function searchAlpha(regression: Regression, split: Split): AlphaSearch {
  const { response, checkpoint } = regression;
  const coordinates = penalizedCoordinates(regression);
  const loss = quickLoss(coordinates, response, checkpoint);
  const alphas = alphaGrid(regression, loss);
  const path = penalizedPath(regression, alphas, coordinates);
  const curve = errorCurve(alphas, fitFolds(regression, split, path), checkpoint);
  const best = curve.reduce((a, b) => (b.error < a.error ? b : a));
  const simplest = curve.find(({ error }) => error <= best.error + best.stdError) ?? best;
  const estimates = path.solve(loss, rowWeights(response), checkpoint).map((own) => toCoefficients(coordinates, own));
  return { curve, best: best.alpha, oneStandardError: simplest.alpha, path: estimates };
}

/** The held-out error at each α. It is infinite where a mean leaves its range. */
function errorCurve(alphas: number[], folds: Iterable<FoldFit>, checkpoint: Checkpoint): CrossValidated[] {
  const results = Array.from(folds, ({ coordinates, response, path }) => {
    const testing = quickLoss(coordinates, response, checkpoint);
    const weight = totalWeight(response);
    const deviances = path.map((working) => testing.at(working).deviance);
    const errors = deviances.map((deviance) => (Number.isNaN(deviance) ? Infinity : Math.max(0, deviance) / weight));
    return { weight, errors };
  });
  const total = sum(results.map(({ weight }) => weight));
  return alphas.map((alpha, at) => {
    const error = sum(results.map(({ weight, errors }) => weight * errors[at])) / total;
    const variance = sum(results.map(({ weight, errors }) => weight * (errors[at] - error) ** 2)) / total;
    return { alpha, error, stdError: Math.sqrt(variance / (results.length - 1)) };
  });
}

function penalizedCoordinates({ design, rank, response, checkpoint }: Regression): Coordinates {
  const { penalty } = design.model;
  const scales = penaltyScales(design, penalty, rowWeights(response));
  return penalty.lassoShare === 0
    ? ridgeCoordinates(rank, constantPredictor(response), scales, checkpoint)
    : plainCoordinates(design, constantPredictor(response), scales[0] === 0);
}

/** Solves at each α in turn, each from the last solution. Scales are learned from the rows that are fitted. */
export function penalizedPath(
  regression: Regression,
  alphas: number[],
  coordinates = penalizedCoordinates(regression),
): Path {
  const { design } = regression;
  const { penalty } = design.model;
  const solve: Path['solve'] = (loss, weights, checkpoint) => {
    const scales = penaltyScales(design, penalty, weights);
    const weight = weights ? sum(weights) : design.rowSet.rowCount;
    const share = penalty.lassoShare;
    if (share > 0) return solveNetPath(loss, alphas, (alpha) => netPenalty(alpha, share, scales, weight), checkpoint);
    const addRidge = ridgeIn(coordinates, scales);
    let working: Float64Array = new Float64Array(scales.length);
    return alphas.map((alpha) => {
      checkpoint('Cross-validating');
      const objective = addRidge(loss, penalty.isPerRow ? alpha * weight : alpha);
      return (working = newton(objective, working, {}, checkpoint).working);
    });
  };
  return { coordinates, solve };
}

/** From an α that shrinks every coefficient to about nothing, down to one that hardly shrinks any. */
function alphaGrid({ design, response }: Regression, loss: Loss): number[] {
  const { penalty } = design.model;
  const scales = penaltyScales(design, penalty, rowWeights(response));
  const [, point] = firstPoint(loss, new Float64Array(scales.length));
  const share = penalty.lassoShare;
  const perAlpha = penalty.isPerRow ? totalWeight(response) : 1;
  const biteOf = (scale: number, j: number): number =>
    share > 0 ? Math.abs(point.score()[j]) / (share * scale) : gramEntry(point.curvature(), j, j) / scale ** 2;
  const bites = scales
    .map((scale, j) => biteOf(scale, j) / perAlpha)
    .filter((bite) => bite > 0 && bite < Infinity)
    .sort();
  const top = (bites.at(-1) ?? 1) * (share > 0 ? 1.01 : 100);
  const bottom = Math.max((bites[Math.floor(bites.length / 4)] ?? 1) / 1000, top / 1e16);
  return range(pathLength).map((at) => Number((top * (bottom / top) ** (at / (pathLength - 1))).toPrecision(3)));
}
