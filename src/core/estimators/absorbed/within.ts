// The within regression: by Frisch, Waugh and Lovell, a fit on what the absorbed factors leave of the columns.
import { once } from '../../base/memoize';
import type { Refusal } from '../../base/refusal';
import { type BlockColumn, type BlockMatrix, vectorColumn } from '../../linalg/block-matrix';
import { Cholesky } from '../../linalg/cholesky';
import { CrossProducts } from '../../linalg/cross-products';
import { multiplyInto, transposeMultiply } from '../../linalg/multiply';
import { addScaled, combine, concatenate, largest, mean, product } from '../../linalg/vector';
import { gramUnder, leastNorm } from '../../solve/coordinates';
import { newton } from '../../solve/newton';
import { relativeMoves } from '../regression/motion';
import type { Regression, RowPoint, Solved } from '../regression/regression';
import { devianceUnit } from '../regression/response';
import { curvatureWeights } from '../regression/row-loss';
import { solveSmooth } from '../regression/smooth';
import { Absorption } from './absorption';

/** For least squares. The absorbed part of the target becomes an offset. */
export function withinBySquares(whole: Regression, absorption: Absorption): Solved | Refusal {
  const { response, checkpoint } = whole;
  const y = absorption.residualOf(response.y, checkpoint);
  const observed = response.offset ? addScaled(response.y.slice(), response.offset) : response.y.slice();
  const offset = addScaled(observed, y, -1);
  const { block } = vectorColumn(y);
  const blocks = { plain: block, centred: block };
  return solveSmooth({ ...whole, response: { ...response, y, offset, blocks, whole: response } });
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
export function withinByNewton(whole: Regression, { absorbed }: Absorption): Solved {
  const { design, rank, response, checkpoint } = whole;
  const { likelihood, y, weights, offset = new Float64Array(y.length) } = response;
  const { kept } = rank.cholesky;
  const width = kept.length;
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
      curvature: () => gramUnder({ matrix: within().matrix, kept }, products(), checkpoint),
      motion: (step) => ({
        size: largest(relativeMoves(response, step.subarray(width), predictor)),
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
  const unweighted = new Cholesky(gramUnder({ matrix, kept }, rank.products, checkpoint), checkpoint);
  const projected = { ...rank, matrix, cholesky: unweighted };
  const single = { design: { ...design, projection: absorption }, rank: projected, checkpoint };
  return {
    ...whole,
    ...single,
    single,
    solution: {
      coefficients: leastNorm(rank, particular, checkpoint),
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
