import type { Checkpoint } from '../../base/checkpoint';
import type { Scored } from '../../inference/scored';
import type { Split } from '../../inference/split';
import { selectRows } from '../../linalg/block-matrix';
import { addGram } from '../../linalg/gram';
import { addScaled, sum } from '../../linalg/vector';
import { basisCoordinates, type Coordinates } from '../../solve/coordinates';
import { type Loss, type Moments, quadraticLoss } from '../../solve/loss';
import { newton } from '../../solve/newton';
import { tolerances } from '../../solve/tolerances';
import { fittedValues, type Regression, type Solution } from './regression';
import { constantPredictor, isLeastSquares, type Response, rowWeights, selectResponse, splitLayers } from './response';
import { momentsOf, quickLoss, rowLoss } from './row-loss';

/** Fits along a path of penalties, in some coordinates. Without a penalty the path has one point. */
export interface Path {
  coordinates: Coordinates;

  /** The working weights at each point. `weights` are those of the rows, and 0 in those that are left out. */
  solve(loss: Loss, weights: Float64Array | undefined, checkpoint: Checkpoint): Float64Array[];
}

/** One fold's test rows, with the path that was fitted on its training rows. */
export interface FoldFit {
  coordinates: Coordinates;
  response: Response;
  path: Float64Array[];
}

export function unpenalizedPath({ rank, response, checkpoint }: Regression): Path {
  const start = new Float64Array(rank.recipes.length);
  return {
    coordinates: basisCoordinates(rank, constantPredictor(response)),
    solve: (loss) => [newton(loss, start, { flatShare: tolerances.emptyPivot }, checkpoint).working],
  };
}

/** Every fold's Gram matrix is kept, if it has no more entries. */
const mostKeptEntries = 3e6;

export function* fitFolds({ design, response, checkpoint }: Regression, split: Split, path: Path): Generator<FoldFit> {
  const { coordinates } = path;
  const { rowCount } = design.rowSet;

  const on = (rows: Uint32Array): [Coordinates, Response] => [
    { ...coordinates, matrix: selectRows(coordinates.matrix, rows) },
    selectResponse(response, rows),
  ];
  const { columns, run } = coordinates.matrix;
  // A sum of the other folds, unlike a difference from the whole, leaves exactly empty what only this fold has.
  const isSummed =
    isLeastSquares(response.likelihood) &&
    columns.length * (columns.length - run.count) <= mostKeptEntries &&
    split.every(({ train, test }) => train.length + test.length === rowCount) &&
    sum(split.map(({ test }) => test.length)) === rowCount;
  const parts = isSummed ? split.map(({ test }) => momentsOf(...on(test), checkpoint)) : undefined;
  for (const [index, { train, test }] of split.entries()) {
    const progress: Checkpoint = () => checkpoint('Cross-validating', index / split.length);
    const heldOut = on(test);
    const training = parts
      ? quadraticLoss(parts.toSpliced(index, 1).reduce(addMoments))
      : quickLoss(...on(train), progress);
    const weights = new Float64Array(rowCount);
    for (const row of train) weights[row] = response.weights?.[row] ?? 1;
    yield { coordinates: heldOut[0], response: heldOut[1], path: path.solve(training, weights, progress) };
  }
}

function addMoments(a: Moments, b: Moments): Moments {
  return { gram: addGram(a.gram, b.gram, 1), cross: addScaled(a.cross.slice(), b.cross), total: a.total + b.total };
}

export function scoreFolds(regression: Regression, split: Split, path: Path): Scored[] {
  return Array.from(fitFolds(regression, split, path), ({ coordinates, response, path: [working] }) =>
    scoredOf(response, rowLoss(coordinates, response, regression.checkpoint).at(working)),
  );
}

export function scoredOf(response: Response, { rows, deviance }: Pick<Solution, 'rows' | 'deviance'>): Scored {
  const { likelihood, y, offset, layers } = response;
  const isPlain = isLeastSquares(likelihood);
  const observed = isPlain && offset ? addScaled(y.slice(), offset) : y;
  const predictor = isPlain ? fittedValues(response, rows()) : rows().predictor;
  const predictors = splitLayers(predictor, layers?.length);
  const outcomes = splitLayers(observed, layers?.length).map((own, at) => ({
    observed: own,
    predictor: predictors[at],
  }));
  return { outcomes, link: likelihood.link, weights: rowWeights(response), deviance };
}
