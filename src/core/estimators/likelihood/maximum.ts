import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import { isRefusal, type Refusal, refuse } from '../../base/refusal';
import { plural } from '../../base/wording';
import { type Design, layOut } from '../../design/design';
import type { Resolved } from '../../design/resolve';
import type { VariableStore } from '../../design/variable-store';
import type { Term } from '../../formula/terms';
import { offsetUnder } from '../../inference/effects/changed-terms';
import { type Covariance, ofCoefficients } from '../../inference/errors/covariance';
import type { Equations } from '../../inference/errors/equations';
import { covarianceOf } from '../../inference/errors/kinds';
import { confinedDirections } from '../../inference/errors/withheld';
import { inWorkingBasis } from '../../inference/estimable';
import type { BlockColumn, BlockMatrix } from '../../linalg/block-matrix';
import { Cholesky } from '../../linalg/cholesky';
import { multiplyInto } from '../../linalg/multiply';
import { concatenate, largest, range, type Sparse, sparseDot, sum, transpose, unit } from '../../linalg/vector';
import type { Basis, Rank } from '../../rank/rank';
import { leastNorm } from '../../solve/coordinates';
import type { Loss, Motion, Point } from '../../solve/loss';
import { newton } from '../../solve/newton';

// What ordinal and Cox models share: a likelihood in one predictor without a constant, and perhaps in parameters of its own.

const mostColumns = 2000;
/** Newton's steps take a separated row about 1 further each time, and the others next to nowhere. */
const escapingMove = 0.1;

/** The working weights are those of the matrix's columns, and then the kind's own parameters. */
export interface Problem<Result extends Point> {
  ownStart: Float64Array;
  lossOn(matrix: BlockMatrix): Loss<Result>;
  /** Columns and a factor for each row, whose product is that row's gradient. */
  scoresAt(point: Result, matrix: BlockMatrix): { columns: BlockColumn[]; scores: Float64Array };
  isUncorrected?: true;
}

export interface Maximum<Result extends Point> {
  design: Design;
  rank: Rank;
  /** The working columns that are fitted, by their place in the rank decision. */
  free: number[];
  matrix: BlockMatrix;
  working: Float64Array;
  point: Result;
  information: Cholesky;
  /** Each coefficient, and then each own parameter, in the working weights. */
  basis: Pick<Basis, 'recipes' | 'coefficientRows'>;
  basicSolution: Float64Array;
  estimates: Float64Array;
  nullDeviance: number;
  converged: boolean;
  /** Whether a combination of the coefficients and own parameters runs off to infinity. */
  isUnbounded: (combination: Sparse) => boolean;
  /** How many rows those that do so set apart from the rest. */
  separatedCount: () => number;
  equations: Equations;
  /** Of the coefficients, and then the own parameters. */
  covariance?: Covariance;
}

/** The design with its intercept, and the terms that `isBaseline`, hidden. */
export function withBaseline(
  store: VariableStore,
  { model, frame }: Resolved,
  isBaseline: (term: Term) => boolean = () => false,
): Design | Refusal {
  const { terms } = model.formula;
  const first = terms.filter(isBaseline);
  const formula = {
    ...model.formula,
    intercept: true,
    terms: [...first, ...terms.filter((term) => !isBaseline(term))],
  };
  const design = layOut(store, { model: { ...model, formula }, frame });
  if (isRefusal(design)) return design;
  const hidden = design.columns.filter(({ piece }) => piece.term < first.length).length;
  const count = design.columns.length - hidden;
  if (count === 0 || design.columns[0].piece.term >= 0)
    return refuse('empty-design', `${model.likelihood.title} has no intercept to fit or omit. Add a term.`);
  return count > mostColumns
    ? refuse(
        'too-wide',
        `${model.likelihood.title} takes up to ${plural(mostColumns, 'column')}. Merge rare levels, or remove a term.`,
      )
    : { ...design, model: { ...design.model, formula: { ...formula, intercept: model.formula.intercept } }, hidden };
}

export function freeColumns({ matrix, cholesky }: Basis, hidden = 0): { free: number[]; matrix: BlockMatrix } {
  const free = range(matrix.columns.length).filter((column) => column >= hidden && cholesky.kept[column]);
  return {
    free,
    matrix: {
      rowCount: matrix.rowCount,
      columns: free.map((column) => matrix.columns[column]),
      run: { start: 0, count: 0 },
    },
  };
}

/** With nothing left to gain, a step that still moves some row's predictor runs off to infinity. */
export function motionAlong({ rowCount, columns }: BlockMatrix, step: Float64Array): Motion {
  const size = Math.max(
    largest(multiplyInto(new Float64Array(rowCount), columns, step)),
    largest(step.subarray(columns.length)),
  );
  return { size, bold: () => ({ step, gain: 0 }), isEscape: () => size > escapingMove };
}

export function startOn({ ownStart }: Pick<Problem<Point>, 'ownStart'>, { columns }: BlockMatrix): Float64Array {
  return concatenate([new Float64Array(columns.length), ownStart]);
}

export function maximize<Result extends Point>(
  design: Design,
  rank: Rank,
  problem: Problem<Result>,
  checkpoint: Checkpoint,
): Maximum<Result> | Refusal {
  const { columns, roles, rowSet, hidden = 0 } = design;
  const { free, matrix } = freeColumns(rank, hidden);
  const loss = problem.lossOn(matrix);
  const start = startOn(problem, matrix);
  const first = loss.at(start);
  const atStart = new Cholesky(first.curvature(), checkpoint);
  const {
    working,
    point,
    cholesky: information,
    step,
    outcome,
  } = newton(loss, start, { point: first, cholesky: atStart }, checkpoint);
  const recipes = [
    ...free.map((column) => rank.recipes[column]),
    ...range(problem.ownStart.length).map((at) => unit(columns.length + at)),
  ];
  const coefficientRows = once(() => transpose(recipes, columns.length + problem.ownStart.length));
  const basicSolution = Float64Array.from(coefficientRows().slice(0, columns.length), (row) => sparseDot(row, working));
  const nullVectors = rank.nullVectors.filter(({ indices }) => indices.some((column) => column >= hidden));
  const estimates = leastNorm(
    { ...rank, nullVectors },
    basicSolution,
    basicSolution.map((_, column) => Number(column >= hidden)),
    checkpoint,
  );
  // An estimate that runs off has far less information than it had at the start.
  const toWorking = inWorkingBasis({ coefficientRows });
  const isUnbounded = (combination: Sparse): boolean => {
    const row = toWorking(combination);
    return (
      row.indices.some((at) => !information.kept[at]) ||
      (outcome !== 'converged' && information.inverseForm(row) > 1e4 * atStart.inverseForm(row))
    );
  };
  const unbounded = coefficientRows().map((_, at) => isUnbounded(unit(at)));
  const scored = once(() => problem.scoresAt(point, matrix));
  const equations: Equations = {
    design,
    basis: {
      get matrix(): BlockMatrix {
        return { ...matrix, columns: scored().columns };
      },
      recipes,
      coefficientRows,
      cholesky: information,
      products: rank.products,
    },
    information,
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
  const found = outcome === 'converged' || unbounded.includes(true) ? covarianceOf(equations, checkpoint) : undefined;
  if (isRefusal(found)) return found;
  // Without an offset, the start is the maximum of the model with no terms.
  const hasOwnFit = roles.offsets.length > 0 && problem.ownStart.length > 0;
  const basis = { recipes, coefficientRows };
  const converged = outcome === 'converged' && !unbounded.includes(true);
  return {
    design,
    rank,
    free,
    matrix,
    working,
    point,
    information,
    basis,
    basicSolution,
    estimates,
    nullDeviance: hasOwnFit
      ? newton(problem.lossOn({ ...matrix, columns: [] }), problem.ownStart, {}, checkpoint).point.deviance
      : first.deviance,
    converged,
    isUnbounded,
    separatedCount() {
      const moves = multiplyInto(new Float64Array(rowSet.rowCount), matrix.columns, step).sort();
      return moves.filter((move) => Math.abs(move - moves[moves.length >> 1]) > escapingMove).length;
    },
    equations,
    covariance: found && ofCoefficients(found, basis),
  };
}

export function weightsOf({ rowSet, roles }: Design): Float64Array | undefined {
  return rowSet.weightedBy([roles.weights, roles.frequency].filter((weight) => weight !== undefined)).weights;
}

/** Each row's predictor under some coefficients or working weights. */
export function predictorOf(design: Design, columns: BlockColumn[], weights: Float64Array): Float64Array {
  return multiplyInto(offsetUnder(design, new Map(), design.rowSet.rowCount), columns, weights);
}
