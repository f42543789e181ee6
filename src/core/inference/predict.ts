import type { Checkpoint } from '../base/checkpoint';
import { isRefusal, type Refusal } from '../base/refusal';
import { type AppliedDesign, applyDesign } from '../design/apply';
import { byLayer, rowReader } from '../linalg/block-matrix';
import { multiplyInto } from '../linalg/multiply';
import { repeat } from '../linalg/vector';
import { type Regression, singleLayer } from '../solve/regression';
import type { Solution } from '../solve/solution';
import type { Table } from '../table/table';
import type { Covariance } from './errors/covariance';
import { relationCheck, workingRowReader } from './estimable';

export interface NewRows extends Omit<AppliedDesign, 'columns' | 'offset'> {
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
  const predictor = multiplyInto(
    layers ? repeat(applied.offset, layers.length) : applied.offset,
    applied.columns,
    solution.coefficients,
  );
  for (const row of applied.missing.keys()) predictor[row] = NaN;
  const values = likelihood.isLeastSquares ? predictor : likelihood.means(predictor);

  const { rank } = singleLayer(regression);
  const columns = layers ? byLayer(applied.columns)[0].columns : applied.columns;
  const [read, breaksRelation, undetermined] = [rowReader(columns), relationCheck(rank), new Set<number>()];
  const readWorking = covariance && !layers ? workingRowReader(rank, columns, rowCount) : undefined;
  const variances = readWorking && new Float64Array(rowCount);
  for (let row = 0; row < rowCount && (variances || rank.dependent.length > 0); row++) {
    if (row % 1024 === 0) checkpoint('Predicting', row / rowCount);
    if (Number.isNaN(values[row])) continue;
    if (rank.dependent.length > 0 && breaksRelation(read(row))) undetermined.add(row);
    if (covariance && variances) variances[row] = covariance.variance(readWorking(row));
  }
  return { ...applied, values, predictor, variances, undetermined };
}
