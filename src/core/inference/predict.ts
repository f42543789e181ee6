import type { Checkpoint } from '../base/checkpoint';
import { isRefusal, type Refusal } from '../base/refusal';
import { type AppliedDesign, applyDesign } from '../design/apply';
import type { Design } from '../design/design';
import type { Applied } from '../design/spec';
import type { Factor } from '../design/variable';
import { type BlockColumn, byLayer, rowReader } from '../linalg/block-matrix';
import { indicesWhere } from '../linalg/codes';
import { multiplyInto } from '../linalg/multiply';
import { addScaled, repeat, type Sparse } from '../linalg/vector';
import type { Basis } from '../rank/rank';
import { type Regression, singleLayer } from '../solve/regression';
import type { Solution } from '../solve/solution';
import type { Table } from '../table/table';
import type { Covariance } from './errors/covariance';
import { inWorkingBasis, relationCheck, workingColumns } from './estimable';

export interface NewRows extends Omit<AppliedDesign, 'columns' | 'offset' | 'twins'> {
  /** On the scale of the target, with a layer for each class if the model has those. NaN where a predictor is missing. */
  values: Float64Array;
  predictor: Float64Array;
  /** The variance of each linear predictor, if a covariance was given. */
  variances?: Float64Array;
  /** The rows that break a relation that held in training, so that the data alone do not determine their value. */
  undetermined: Set<number>;
}

/** Applies a fit to a table that has the model's predictors, under the same names and types. */
export function predictRows(
  regression: Regression,
  solution: Solution,
  table: Table,
  covariance: Covariance | undefined,
  checkpoint: Checkpoint,
): NewRows | Refusal {
  const applied = applyDesign(regression.design, table);
  if (isRefusal(applied)) return applied;
  const { likelihood, layers } = regression.response;
  const { rowCount } = table;
  const absorbed = absorbedRows(regression.design, solution, applied);
  if (absorbed) addScaled(applied.offset, absorbed.effects);
  const predictor = multiplyInto(
    layers ? repeat(applied.offset, layers.length) : applied.offset,
    applied.columns,
    solution.coefficients,
  );
  for (const row of applied.missing.keys()) predictor[row] = NaN;
  const values = likelihood.isLeastSquares ? predictor : likelihood.means(predictor);

  const { rank } = singleLayer(regression);
  const columns = layers ? byLayer(applied.columns)[0].columns : applied.columns;
  const undetermined = new Set(absorbed?.undetermined);
  if (rank.dependent.length > 0 && !absorbed) {
    const [read, breaksRelation] = [rowReader(columns), relationCheck(rank)];
    forEachKnown(values.subarray(0, rowCount), checkpoint, (row) => breaksRelation(read(row)) && undetermined.add(row));
  }
  const variances =
    covariance && !layers && !absorbed ? variancesOf(rank, columns, values, covariance, checkpoint) : undefined;
  return { ...applied, values, predictor, variances, undetermined };
}

function forEachKnown(values: Float64Array, checkpoint: Checkpoint, visit: (row: number) => unknown): void {
  for (let row = 0; row < values.length; row++) {
    if (row % 1024 === 0) checkpoint('Predicting', row / values.length);
    if (!Number.isNaN(values[row])) visit(row);
  }
}

function variancesOf(
  basis: Basis,
  columns: BlockColumn[],
  values: Float64Array,
  covariance: Covariance,
  checkpoint: Checkpoint,
): Float64Array {
  const working = workingColumns(basis, columns, values.length);
  const atOnce = working && covariance.variances?.(working, values.length, checkpoint);
  if (atOnce) return atOnce;
  const read = rowReader(working ?? columns);
  const toWorking = working ? (row: Sparse): Sparse => row : inWorkingBasis(basis);
  const variances = new Float64Array(values.length);
  forEachKnown(values, checkpoint, (row) => (variances[row] = covariance.variance(toWorking(read(row)))));
  return variances;
}

/** What the absorbed levels add to new rows, and the rows whose levels the training rows do not tie together. */
function absorbedRows(
  { absorption }: Design,
  { absorbed }: Solution,
  { twins, columns, offset, unseen }: AppliedDesign,
): { effects: Float64Array; undetermined: Uint32Array } | undefined {
  if (!absorption || !absorbed) return undefined;
  const freedom = absorbed.freedom();
  const effects = new Float64Array(offset.length);
  const moves = multiplyInto(new Float64Array(offset.length), columns, freedom.coefficients);
  absorption.absorbed.factors.forEach((factor, at) => {
    const [own, free] = [absorbed.byLevel()[at], freedom.byLevel[at]];
    const applied = factor.variables.map(({ atom }) => twins.get(atom.key) as Applied);
    const codes = applied.map(({ variable }) => (variable as Factor).codes);
    for (let row = 0; row < effects.length; row++) {
      const level = factor.levelOf(codes.map((each) => each[row]));
      if (level === undefined && !unseen.has(row)) unseen.set(row, `this ${factor.label}`);
      effects[row] += own[level ?? 0];
      moves[row] += level === undefined ? Infinity : free[level];
    }
    // An absorbed factor has no reference level that an unseen one could stand in for.
    for (const row of applied.flatMap((each) => [...each.unseen])) moves[row] = Infinity;
  });
  return { effects, undetermined: indicesWhere(moves.length, (row) => Math.abs(moves[row]) > 1e-6) };
}
