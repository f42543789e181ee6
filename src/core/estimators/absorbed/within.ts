// The within regression: by Frisch, Waugh and Lovell, a fit on what the absorbed factors leave of the columns.
import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import { isRefusal, type Refusal } from '../../base/refusal';
import { assembleGram } from '../../linalg/assemble';
import { vectorColumn, type BlockColumn, type BlockMatrix } from '../../linalg/block-matrix';
import { Cholesky } from '../../linalg/cholesky';
import { CrossProducts } from '../../linalg/cross-products';
import { maskGram, type Gram } from '../../linalg/gram';
import { multiplyInto, transposeMultiply } from '../../linalg/multiply';
import { addScaled, combine, concatenate, largest, mean, product } from '../../linalg/vector';
import { leastNorm } from '../../solve/coordinates';
import { newton } from '../../solve/newton';
import { relativeMoves } from '../regression/motion';
import type { Regression, Solution } from '../regression/regression';
import { devianceUnit, isLeastSquares } from '../regression/response';
import { curvatureWeights } from '../regression/row-loss';
import type { RowPoint } from '../regression/row-point';
import { solveSmooth } from '../regression/smooth';
import { Absorption } from './absorption';

type Found = { regression: Regression; solution: Solution };

export function solveWithin(whole: Regression, absorption: Absorption, checkpoint: Checkpoint): Found | Refusal {
  return isLeastSquares(whole.response.likelihood)
    ? byLeastSquares(whole, absorption, checkpoint)
    : byNewton(whole, absorption, checkpoint);
}

/** The absorbed part of the target becomes an offset. */
function byLeastSquares(whole: Regression, absorption: Absorption, checkpoint: Checkpoint): Found | Refusal {
  const { response } = whole;
  const y = absorption.residualOf(response.y, checkpoint);
  const offset = addScaled(
    response.offset ? addScaled(response.y.slice(), response.offset) : response.y.slice(),
    y,
    -1,
  );
  const { block } = vectorColumn(y);
  const regression = {
    ...whole,
    response: { ...response, y, offset, blocks: { plain: block, centred: block }, whole: response },
  };
  const solution = solveSmooth(regression, undefined, checkpoint);
  return isRefusal(solution) ? solution : { regression, solution };
}

/** A point of the loss, with the factors absorbed under its own IRLS weights. */
interface WithinPoint extends RowPoint {
  within: () => { absorption: Absorption; matrix: BlockMatrix };
}

/** A last step that moves a predictor by more than this is running off to infinity. */
const escapingMove = 0.01;

/**
 * Newton's method on the coefficients and the fixed effects together, as in Correia, Guimarães and Zylkin (2020). The
 * vector that it moves holds the working weights, and then each row's predictor less its offset.
 */
function byNewton(whole: Regression, { absorbed }: Absorption, checkpoint: Checkpoint): Found {
  const { design, rank, response } = whole;
  const { likelihood, y, weights, offset = new Float64Array(y.length) } = response;
  const { kept } = rank.cholesky;
  const width = kept.length;
  const gramOf = (matrix: BlockMatrix, products: CrossProducts): Gram =>
    maskGram(assembleGram(matrix, products, checkpoint), kept);
  // The columns as last projected have the same residuals as the design's, and are nearer to them.
  let latest = rank.matrix;

  const at = (vector: Float64Array): WithinPoint => {
    const predictor = addScaled(vector.slice(width), offset);
    const rows = { predictor, scores: new Float64Array(y.length) };
    const deviance = likelihood.measure(y, predictor, weights, rows.scores);
    const products = once(() => new CrossProducts(y.length, curvatureWeights(response, rows)));
    const within = once(() => {
      const absorption = new Absorption(absorbed, products().weights);
      const project = (column: BlockColumn, index: number): BlockColumn =>
        kept[index] ? vectorColumn(absorption.residualOf(column.block.values as Float64Array, checkpoint)) : column;
      latest = { ...latest, columns: latest.columns.map(project) };
      return { absorption, matrix: latest };
    });
    return {
      deviance,
      rows: () => rows,
      products,
      within,
      score: () => concatenate([new Float64Array(width), product(rows.scores, weights)]),
      curvature: () => gramOf(within().matrix, products()),
      motion: (step) => ({
        size: largest(relativeMoves(response, step.subarray(width), predictor)),
        bold: () => ({ step, gain: 0 }),
        isEscape: () => largest(step.subarray(width)) > escapingMove,
      }),
    };
  };

  /** The weighted fit of the working residuals on the columns and the factors. */
  const project = (point: WithinPoint, cholesky: Cholesky, slope: Float64Array): Float64Array => {
    const { absorption, matrix } = point.within();
    const information = point.products().weights as Float64Array;
    const residuals = information.map((weight, row) => (weight > 0 ? slope[width + row] / weight : 0));
    const left = absorption.residualOf(residuals, checkpoint);
    const step = cholesky.solve(transposeMultiply(matrix.columns, product(left, information), kept));
    return concatenate([step, multiplyInto(addScaled(residuals, left, -1), matrix.columns, step)]);
  };

  // IRLS starts from means near the data, which no coefficients give, by a fit of that whole predictor.
  const average = mean(y, weights);
  const near = y.map((value, row) => likelihood.link.predictor((value + average) / 2) - offset[row]);
  const first = at(concatenate([new Float64Array(width), near]));
  const pull = first.score();
  addScaled(pull.subarray(width), product(near, first.products().weights));
  const start = project(first, new Cholesky(first.curvature(), checkpoint), pull);

  const loss = { isQuadratic: false, unit: once(() => devianceUnit(response)), at };
  const { working, point, cholesky, step, outcome } = newton(loss, start, { project }, checkpoint);
  const { absorption, matrix } = point.within();
  const ownStep = step.subarray(0, width);
  // Levels may run off by themselves, and the coefficients are then final all the same.
  const isEscaping = largest(multiplyInto(new Float64Array(y.length), matrix.columns, ownStep)) > escapingMove;
  const particular = combine(rank.recipes, working.subarray(0, width));
  const single = {
    design: { ...design, projection: absorption },
    rank: { ...rank, matrix, cholesky: new Cholesky(gramOf(matrix, rank.products), checkpoint) },
  };
  return {
    regression: { ...whole, ...single, single },
    solution: {
      coefficients: leastNorm(
        rank,
        particular,
        particular.map(() => 1),
        checkpoint,
      ),
      particular,
      deviance: point.deviance,
      rows: point.rows,
      converged: outcome !== 'stalled' && !isEscaping && absorption.absorber().converged,
      method: "Newton's method",
      information: { cholesky, products: point.products() },
      escape: isEscaping
        ? { coefficients: combine(rank.recipes, ownStep), predictor: step.subarray(width) }
        : undefined,
    },
  };
}
