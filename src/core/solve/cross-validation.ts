import type { Checkpoint } from '../base/checkpoint';
import { selectRows } from '../linalg/block-matrix';
import { gather, indicesWhere } from '../linalg/codes';
import { addGram, gramEntry } from '../linalg/gram';
import { addScaled, range, sum } from '../linalg/vector';
import type { CrossValidated } from '../report/fit';
import { basisCoordinates, type Coordinates, plainCoordinates, ridgeCoordinates, toCoefficients } from './coordinates';
import { foldCount, foldsOf } from './folds';
import { netPenalty, solveNetPath } from './lasso/lasso';
import { firstPoint, type Loss, momentsOf, quadraticLoss, quickLoss, rowLoss } from './loss';
import { penaltyScales, ridgeTerms } from './penalty';
import type { Regression } from './regression';
import { centreOf, inAllLayers, type Response, rowWeights, selectResponse, totalWeight } from './response';
import { newton } from './steps/newton';

const pathLength = 50;

/** One fold's rows, with the fits on the other rows. */
interface HeldOutFold {
  rows: Uint32Array;
  coordinates: Coordinates;
  response: Response;
  /** The working weights at each α. */
  path: Float64Array[];
}

function* fitFolds(regression: Regression, alphas: number[], checkpoint: Checkpoint): Generator<HeldOutFold> {
  const { design, response } = regression;
  const { rowCount } = design.rowSet;
  const coordinates = pathCoordinates(regression, alphas[0] > 0, checkpoint);
  // Without a penalty to fill them, the directions that a fold takes away must be exactly empty, not a difference.
  const whole =
    response.likelihood.isLeastSquares && alphas[0] > 0 ? momentsOf(coordinates, response, checkpoint) : undefined;
  const folds = foldsOf(regression);
  const on = (rows: Uint32Array): [Coordinates, Response] => [
    { ...coordinates, matrix: selectRows(coordinates.matrix, rows) },
    selectResponse(response, rows),
  ];
  for (const fold of range(foldCount)) {
    const progress: Checkpoint = () => checkpoint('Cross-validating', fold / foldCount);
    const rows = indicesWhere(rowCount, (row) => folds[row] === fold);
    if (rows.length === 0) continue;
    const heldOut = on(rows);
    const part = whole && momentsOf(...heldOut, progress);
    const training =
      whole && part
        ? quadraticLoss({
            gram: addGram(whole.gram, part.gram, -1),
            cross: addScaled(whole.cross.slice(), part.cross, -1),
            total: whole.total - part.total,
          })
        : quickLoss(...on(indicesWhere(rowCount, (row) => folds[row] !== fold)), progress);
    const weights = Float64Array.from(folds, (each, row) => (each === fold ? 0 : (response.weights?.[row] ?? 1)));
    const path = solvePath(regression, coordinates, training, alphas, weights, progress);
    yield { rows, coordinates: heldOut[0], response: heldOut[1], path };
  }
}

/** The rows that can be held out, each with its predictor from the fit without its fold. */
export function heldOutRows(
  regression: Regression,
  checkpoint: Checkpoint,
): { response: Response; predictor: Float64Array; deviance: number } {
  const predictor = new Float64Array(regression.response.y.length).fill(NaN);
  let deviance = 0;
  for (const { rows, coordinates, response, path } of fitFolds(regression, [regression.alpha], checkpoint)) {
    const point = rowLoss(coordinates, response, checkpoint).at(path[0]);
    const own = point.rows().predictor;
    inAllLayers(regression.response, rows).forEach((place, at) => (predictor[place] = own[at]));
    deviance += point.deviance;
  }
  const rows = indicesWhere(regression.design.rowSet.rowCount, (row) => !Number.isNaN(predictor[row]));
  return {
    response: selectResponse(regression.response, rows),
    predictor: gather(predictor, inAllLayers(regression.response, rows)),
    deviance,
  };
}

/** The held-out error at each α, largest first. An α of 0 must stand alone. It is infinite where a mean leaves its range. */
export function crossValidate(regression: Regression, alphas: number[], checkpoint: Checkpoint): CrossValidated[] {
  const results = Array.from(fitFolds(regression, alphas, checkpoint), ({ coordinates, response, path }) => {
    const [testing, weight] = [quickLoss(coordinates, response, checkpoint), totalWeight(response)];
    const deviances = path.map((working) => testing.at(working).deviance);
    return {
      weight,
      errors: deviances.map((deviance) => (Number.isNaN(deviance) ? Infinity : Math.max(0, deviance) / weight)),
    };
  });
  const total = sum(results.map(({ weight }) => weight));
  return alphas.map((alpha, at) => {
    const error = sum(results.map(({ weight, errors }) => weight * errors[at])) / total;
    const variance = sum(results.map(({ weight, errors }) => weight * (errors[at] - error) ** 2)) / total;
    return { alpha, error, stdError: Math.sqrt(variance / (results.length - 1)) };
  });
}

export interface AlphaSearch {
  curve: CrossValidated[];
  best: number;
  /** The largest α whose error is within one standard error of the least. */
  oneStandardError: number;
  /** The coefficients at each α, on all rows. */
  path: Float64Array[];
}

export function searchAlpha(regression: Regression, checkpoint: Checkpoint): AlphaSearch {
  const coordinates = pathCoordinates(regression, true, checkpoint);
  const loss = quickLoss(coordinates, regression.response, checkpoint);
  const alphas = alphaGrid(regression, coordinates, loss);
  const curve = crossValidate(regression, alphas, checkpoint);
  const best = curve.reduce((a, b) => (b.error < a.error ? b : a));
  const simplest = curve.find(({ error }) => error <= best.error + best.stdError) ?? best;
  const path = solvePath(regression, coordinates, loss, alphas, rowWeights(regression.response), checkpoint).map(
    (working) => toCoefficients(coordinates, working),
  );
  return { curve, best: best.alpha, oneStandardError: simplest.alpha, path };
}

function pathCoordinates(
  { design, rank, response }: Regression,
  isPenalized: boolean,
  checkpoint: Checkpoint,
): Coordinates {
  if (!isPenalized) return basisCoordinates(rank, centreOf(response));
  const { penalty } = design.model;
  const scales = penaltyScales(design, penalty, rowWeights(response));
  return penalty.lassoShare === 0
    ? ridgeCoordinates(rank, centreOf(response), scales, checkpoint)
    : plainCoordinates(design, centreOf(response), scales[0] === 0);
}

/** Solves at each α in turn, each from the last solution. Scales are learned from the rows that `weights` keeps. */
function solvePath(
  { design }: Regression,
  coordinates: Coordinates,
  loss: Loss,
  alphas: number[],
  weights: Float64Array | undefined,
  checkpoint: Checkpoint,
): Float64Array[] {
  const { penalty } = design.model;
  const scales = penaltyScales(design, penalty, weights);
  const weight = weights ? sum(weights) : design.rowSet.rowCount;
  const share = penalty.lassoShare;
  if (alphas[0] > 0 && share > 0)
    return solveNetPath(loss, alphas, (alpha) => netPenalty(alpha, share, scales, weight), checkpoint);
  const ridgeAt = ridgeTerms(coordinates, scales);
  let working: Float64Array = new Float64Array(scales.length);
  return alphas.map((alpha) => {
    checkpoint('Cross-validating');
    const options = alpha > 0 ? { ridge: ridgeAt(penalty.isPerRow ? alpha * weight : alpha) } : { flatShare: 1e-10 };
    return (working = newton(loss, working, options, checkpoint).working);
  });
}

/** From an α that shrinks every coefficient to about nothing, down to one that hardly shrinks any. */
function alphaGrid({ design, response }: Regression, { recipes }: Coordinates, loss: Loss): number[] {
  const { penalty } = design.model;
  const scales = penaltyScales(design, penalty, rowWeights(response));
  const [, point] = firstPoint(loss, new Float64Array(recipes.length));
  const share = penalty.lassoShare;
  const perAlpha = penalty.isPerRow ? totalWeight(response) : 1;
  const bites = range(scales.length)
    .map(
      (j) =>
        (share > 0
          ? Math.abs(point.score()[j]) / (share * scales[j])
          : gramEntry(point.curvature(), j, j) / scales[j] ** 2) / perAlpha,
    )
    .filter((bite) => bite > 0 && bite < Infinity)
    .sort((a, b) => a - b);
  const top = (bites.at(-1) ?? 1) * (share > 0 ? 1.01 : 100);
  const bottom = Math.max((bites[Math.floor(bites.length / 4)] ?? 1) / 1000, 1e-16 * top);
  return range(pathLength).map((at) => Number((top * (bottom / top) ** (at / (pathLength - 1))).toPrecision(3)));
}
