import type { Checkpoint } from '../base/checkpoint';
import { memoize } from '../base/memoize';
import { isRefusal, type Refusal } from '../base/refusal';
import type { Piece } from '../design/pieces';
import { buildBlock } from '../design/rows/row-set';
import { applySpec, type Applied } from '../design/spec';
import { isFactor, partsOf, type NumberVariable, type Variable } from '../design/variable';
import { rowReader, type Block } from '../linalg/block-matrix';
import { indicesWhere } from '../linalg/codes';
import { multiplyInto } from '../linalg/multiply';
import { addScaled } from '../linalg/vector';
import type { Regression, Solution } from '../solve/solution';
import type { Table } from '../table/table';
import type { Covariance } from './covariance';
import { relationCheck, workingRowReader } from './estimable';

export interface NewRows {
  /** On the scale of the target; NaN where a predictor is missing. An unseen level has all its indicators at 0. */
  values: Float64Array;
  /** The variance of each linear predictor, if a covariance was given. */
  variances?: Float64Array;
  /** For each row that has one, a predictor that is missing or not finite. */
  missing: Map<number, string>;
  /** For each row that has one, a level that the training rows lack, as `factor[level]`. */
  unseen: Map<number, string>;
  /** The rows that break a relation that held in training, so that the data alone do not determine their value. */
  undetermined: Set<number>;
  /** For each row that has one, a spline beyond whose outer knots it lies. */
  beyond: Map<number, string>;
}

/** Applies a fit to a table that has the model's predictors, under the same names and types. */
export function predictRows(
  { design, rank, response }: Regression,
  solution: Solution,
  table: Table,
  covariance: Covariance | undefined,
  checkpoint: Checkpoint,
): NewRows | Refusal {
  const result: NewRows = {
    values: new Float64Array(table.rowCount),
    missing: new Map(),
    unseen: new Map(),
    undetermined: new Set(),
    beyond: new Map(),
  };
  const twins = new Map<string, Applied>();
  for (const spec of design.spec.variables) {
    const applied = applySpec(spec, table);
    if (isRefusal(applied)) return applied;
    for (const variable of [applied.variable, ...partsOf(applied.variable)])
      twins.set(variable.atom.key, { ...applied, variable });
    for (const row of applied.missing) result.missing.set(row, spec.atom.label);
    const isBeyond = isFactor(applied.variable) ? undefined : applied.variable.isBeyond;
    for (const row of isBeyond ? indicesWhere(table.rowCount, isBeyond) : []) result.beyond.set(row, spec.atom.label);
    for (const row of applied.unseen) result.unseen.set(row, `${spec.atom.label}[${applied.levelAt(row)}]`);
  }
  const blocks = new Map<Piece, Block>();
  const columns = design.columns.map(({ piece, cells }) => ({
    cells,
    block: memoize(blocks, piece, () => twinBlock(piece, twins)),
  }));
  const { values } = result;
  for (const { atom } of design.roles.offsets)
    addScaled(values, (twins.get(atom.key)?.variable as NumberVariable).values);
  multiplyInto(values, columns, solution.coefficients);
  const { link, isLeastSquares } = response.likelihood;
  if (!isLeastSquares) for (let row = 0; row < values.length; row++) values[row] = link.mean(values[row]);
  for (const row of result.missing.keys()) values[row] = NaN;

  const read = rowReader(columns);
  const breaksRelation = relationCheck(rank);
  const readWorking = covariance && workingRowReader(rank, columns, table.rowCount);
  if (covariance) result.variances = new Float64Array(table.rowCount);
  for (let row = 0; row < table.rowCount && (covariance || rank.dependent.length > 0); row++) {
    if (row % 1024 === 0) checkpoint('Predicting', row / table.rowCount);
    if (Number.isNaN(values[row])) continue;

    if (rank.dependent.length > 0 && breaksRelation(read(row))) result.undetermined.add(row);
    if (readWorking && result.variances) result.variances[row] = covariance.variance(readWorking(row));
  }
  return result;
}

/** A piece's block on the new rows. */
function twinBlock({ factors, numbers }: Piece, twins: Map<string, Applied>): Block {
  const twinsOf = <Kind extends Variable>(variables: Kind[]): Kind[] =>
    variables.map(({ atom }) => twins.get(atom.key)?.variable as Kind);
  const block = buildBlock(twinsOf(factors), twinsOf(numbers));
  const unseen = factors.flatMap(({ atom }) => [...(twins.get(atom.key)?.unseen ?? [])]);
  if (unseen.length === 0) return block;
  const values = block.values?.slice() ?? new Float64Array(twinsOf(factors)[0].codes.length).fill(1);
  for (const row of unseen) values[row] = 0;
  return { ...block, values };
}
