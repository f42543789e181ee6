import type { Checkpoint } from '../base/checkpoint';
import { memoize } from '../base/memoize';
import { isRefusal, type Refusal } from '../base/refusal';
import type { Piece } from '../design/pieces';
import { buildBlock } from '../design/row-set';
import { applySpec, type Applied } from '../design/spec';
import type { NumberVariable, Variable } from '../design/variable';
import { rowReader, type Block } from '../linalg/block-matrix';
import { sparseDot, transpose, type Sparse } from '../linalg/vector';
import type { Regression, Solution } from '../solve/solution';
import type { Table } from '../table/table';
import type { Covariance } from './covariance';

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
  };
  const twins = new Map<string, Applied>();
  for (const spec of design.spec.variables) {
    const applied = applySpec(spec, table);
    if (isRefusal(applied)) return applied;
    twins.set(spec.atom.key, applied);
    for (const row of applied.missing) result.missing.set(row, spec.atom.label);
    for (const row of applied.unseen) result.unseen.set(row, `${spec.atom.label}[${applied.levelAt(row)}]`);
  }
  const blocks = new Map<Piece, Block>();
  const read = rowReader(
    design.columns.map(({ piece, cells }) => ({ cells, block: memoize(blocks, piece, () => twinBlock(piece, twins)) })),
  );
  const relationsOf = transpose(rank.nullVectors, design.columns.length);
  const working = rank.coefficientRows();
  const offsets = design.roles.offsets.map((offset) => (twins.get(offset.atom.key)?.variable as NumberVariable).values);
  if (covariance) result.variances = new Float64Array(table.rowCount);
  for (let row = 0; row < table.rowCount; row++) {
    if (row % 1024 === 0) checkpoint('Predicting', row / table.rowCount);
    if (result.missing.has(row)) {
      result.values[row] = NaN;
      continue;
    }
    const entries = read(row);
    result.values[row] = response.likelihood.link.mean(
      offsets.reduce((sum, values) => sum + values[row], sparseDot(entries, solution.coefficients)),
    );
    if (breaksRelation(entries, relationsOf)) result.undetermined.add(row);
    if (covariance && result.variances) result.variances[row] = covariance.variance(inWorkingBasis(entries, working));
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
  const values = block.values?.slice() ?? new Float64Array(factors[0].codes.length).fill(1);
  for (const row of unseen) values[row] = 0;
  return { ...block, values };
}

function breaksRelation({ indices, values }: Sparse, relationsOf: Sparse[]): boolean {
  const sums = new Map<number, { total: number; size: number }>();
  indices.forEach((column, at) => {
    relationsOf[column].indices.forEach((relation, entry) => {
      const sum = memoize(sums, relation, () => ({ total: 0, size: 0 }));
      const part = values[at] * relationsOf[column].values[entry];
      sum.total += part;
      sum.size += Math.abs(part);
    });
  });
  return [...sums.values()].some(({ total, size }) => Math.abs(total) > 1e-11 * size);
}

/** Entries are summed first, so that a large value and its shift cancel before anything is squared. */
function inWorkingBasis({ indices, values }: Sparse, working: Sparse[]): Sparse {
  const sums = new Map<number, number>();
  indices.forEach((column, at) =>
    working[column].indices.forEach((index, entry) =>
      sums.set(index, (sums.get(index) ?? 0) + values[at] * working[column].values[entry]),
    ),
  );
  return { indices: [...sums.keys()], values: [...sums.values()] };
}
