import { once } from '../../base/memoize';
import { isRefusal, type Refusal, refuse } from '../../base/refusal';
import { plural } from '../../base/wording';
import { type Design, layOut } from '../../design/design';
import type { Resolved } from '../../design/resolve';
import type { VariableStore } from '../../design/variable-store';
import type { Term } from '../../formula/terms';
import { offsetUnder } from '../../inference/effects/changed-terms';
import { ofCoefficients } from '../../inference/errors/covariance';
import type { Equations } from '../../inference/errors/equations';
import { covarianceOf } from '../../inference/errors/kinds';
import { confinedDirections } from '../../inference/errors/withheld';
import { inWorkingBasis } from '../../inference/estimable';
import { type BlockColumn, type BlockMatrix, noRun } from '../../linalg/block-matrix';
import { Cholesky } from '../../linalg/cholesky';
import { multiplyInto } from '../../linalg/multiply';
import { concatenate, largest, range, type Sparse, sparseDot, sum, transpose, unit } from '../../linalg/vector';
import type { Basis } from '../../rank/rank';
import { leastNorm } from '../../solve/coordinates';
import type { Loss, Motion, Point } from '../../solve/loss';
import { newton } from '../../solve/newton';
import { tolerances } from '../../solve/tolerances';
import type { Estimated } from '../common-fit';
import type { Posed } from '../estimator';
import type { Optimum } from '../restriction';

// What ordinal and Cox models share: a likelihood in one predictor without a constant, and perhaps in parameters of its own.

const mostColumns = 2000;
/** Newton's steps take a separated row about 1 further each time, and the others next to nowhere. */
const escapingMove = 0.1;

/** The working weights are those of the matrix's columns, and then the kind's own parameters. */
export interface Problem<Result extends Point> {
  ownStart: Float64Array;
  pointAt(matrix: BlockMatrix, working: Float64Array): Result;
  /** Columns and a factor for each row, whose product is that row's gradient. */
  scoresAt(point: Result, matrix: BlockMatrix): { columns: BlockColumn[]; scores: Float64Array };
  isUncorrected?: true;
}

/** Its combinations and its covariance are of the coefficients, and then of the own parameters. */
export interface Maximum<Result extends Point> extends Estimated, Optimum<Result> {
  problem: Problem<Result>;
  /** The working columns that are fitted, by their place in the rank decision. */
  free: number[];
  matrix: BlockMatrix;
  point: Result;
  /** Newton's last. */
  step: Float64Array;
  /** With all coefficients at 0. */
  startDeviance: number;
  runsOff: (combination: Sparse) => boolean;
  equations: Equations;
}

/** The design with its intercept, and the terms that `isBaseline`, hidden. */
export function withBaseline(
  store: VariableStore,
  { model, frame }: Resolved,
  isBaseline: (term: Term) => boolean = () => false,
): Design | Refusal {
  const { terms } = model.formula;
  const first = terms.filter(isBaseline);
  const formula = { ...model.formula, terms: [...first, ...terms.filter((term) => !isBaseline(term))] };
  const design = layOut(store, { model: { ...model, formula: { ...formula, intercept: true } }, frame });
  if (isRefusal(design)) return design;
  const hidden = design.columns.filter(({ piece }) => piece.term < first.length).length;
  const count = design.columns.length - hidden;
  if (count === 0 || design.columns[0].piece.term >= 0)
    return refuse('empty-design', `${model.likelihood.title} has no intercept to fit or omit. Add a term.`);
  if (count <= mostColumns) return { ...design, model: { ...design.model, formula }, hidden };
  const message = `${model.likelihood.title} takes up to ${plural(mostColumns, 'column')}. Merge rare levels, or remove a term.`;
  return refuse('too-wide', message);
}

export function freeColumns({ matrix, cholesky }: Basis, hidden = 0): { free: number[]; matrix: BlockMatrix } {
  const free = range(matrix.columns.length).filter((column) => column >= hidden && cholesky.kept[column]);
  const columns = free.map((column) => matrix.columns[column]);
  return { free, matrix: { rowCount: matrix.rowCount, columns, run: noRun } };
}

/** With nothing left to gain, a step that still moves some row's predictor runs off to infinity. */
export function motionAlong({ rowCount, columns }: BlockMatrix, step: Float64Array): Motion {
  const moves = multiplyInto(new Float64Array(rowCount), columns, step);
  const size = Math.max(largest(moves), largest(step.subarray(columns.length)));
  return { size, isEscape: () => size > escapingMove };
}

/** How many rows the last step sets apart from the usual row. */
export function separatedCount({ matrix, step }: Maximum<Point>): number {
  const moves = multiplyInto(new Float64Array(matrix.rowCount), matrix.columns, step).sort();
  return moves.filter((move) => Math.abs(move - moves[moves.length >> 1]) > escapingMove).length;
}

/** The loss on some columns, and where to start. */
export function lossOn<Result extends Point>(
  problem: Problem<Result>,
  matrix: BlockMatrix,
): [Loss<Result>, Float64Array] {
  const loss = { isQuadratic: false, unit: () => 1, at: (working: Float64Array) => problem.pointAt(matrix, working) };
  return [loss, concatenate([new Float64Array(matrix.columns.length), problem.ownStart])];
}

export function maximize<Result extends Point>(posed: Posed, problem: Problem<Result>): Maximum<Result> | Refusal {
  const { design, rank, checkpoint } = posed;
  const { columns, roles, rowSet, model, hidden = 0 } = design;
  const { free, matrix } = freeColumns(rank, hidden);
  const [loss, start] = lossOn(problem, matrix);
  const first = loss.at(start);
  const atStart = new Cholesky(first.curvature(), checkpoint);
  const found = newton(loss, start, { point: first, cholesky: atStart }, checkpoint);
  const { working, point, cholesky, outcome } = found;

  const own = range(problem.ownStart.length).map((at) => unit(columns.length + at));
  const recipes = [...free.map((column) => rank.recipes[column]), ...own];
  const rows = transpose(recipes, columns.length + own.length);
  const basis = { recipes, coefficientRows: () => rows, cholesky, products: rank.products };
  const coefficients = Float64Array.from(rows.slice(0, columns.length), (row) => sparseDot(row, working));
  const nullVectors = rank.nullVectors.filter(({ indices }) => indices.some((column) => column >= hidden));
  const scales = coefficients.map((_, column) => Number(column >= hidden));
  const toWorking = inWorkingBasis(basis);
  // An estimate that runs off has far less information than it had at the start.
  const runsOff = (combination: Sparse): boolean => {
    const row = toWorking(combination);
    if (row.indices.some((at) => !cholesky.kept[at])) return true;
    return outcome !== 'converged' && cholesky.inverseForm(row) > tolerances.lostInformation * atStart.inverseForm(row);
  };
  const unbounded = rows.map((_, at) => runsOff(unit(at)));

  const scored = once(() => problem.scoresAt(point, matrix));
  const equations: Equations = {
    design,
    basis: {
      ...basis,
      get matrix(): BlockMatrix {
        return { ...matrix, columns: scored().columns };
      },
    },
    information: cholesky,
    scores: () => scored().scores,
    observations: roles.frequency ? sum(roles.frequency.values) : rowSet.rowCount,
    parameterCount: () => recipes.length,
    isUncorrected: problem.isUncorrected,
    confined: (blocks) =>
      confinedDirections(design, rank, blocks, checkpoint).map(({ working: all, length }) => ({
        length,
        working: working.map((_, at) => all[free[at]] ?? 0),
      })),
  };
  const errors = outcome === 'converged' || unbounded.includes(true) ? covarianceOf(equations, checkpoint) : undefined;
  if (isRefusal(errors)) return errors;
  return {
    ...posed,
    ...found,
    target: { likelihood: model.likelihood, weights: weightsOf(design) },
    problem,
    free,
    matrix,
    loss,
    coefficients,
    coefficientRows: basis.coefficientRows,
    basicSolution: coefficients,
    estimates: leastNorm({ nullVectors }, coefficients, checkpoint, scales),
    parameterCount: recipes.length,
    converged: outcome === 'converged' && !unbounded.includes(true),
    isUnbounded: (column) => column >= hidden && unbounded[column],
    runsOff,
    startDeviance: first.deviance,
    equations,
    covariance: errors && ofCoefficients(errors, basis),
  };
}

export function weightsOf({ rowSet, roles }: Design): Float64Array | undefined {
  return rowSet.weightedBy([roles.weights, roles.frequency].filter((weight) => weight !== undefined)).weights;
}

/** Each row's predictor under some coefficients or working weights. */
export function predictorOf(design: Design, columns: BlockColumn[], weights: Float64Array): Float64Array {
  return multiplyInto(offsetUnder(design, new Map(), design.rowSet.rowCount), columns, weights);
}
