import type { FittedModel } from '../../analysis/fit';
import { type Design, usedColumns } from '../../design/design';
import { allOf } from '../../design/roles';
import { lostRows } from '../../design/rows/row-filter';
import { isFactor, isPresent, type Variable } from '../../design/variable';
import { linesOfRows } from '../../table/table';
import { planSources, type SourceColumn } from './source-plan';

/** How a script gets from the file's columns to the rows that the model uses. */
export interface DataPlan {
  sources: SourceColumn[];
  /** The rows of the table that go by their position, counted from 0, and their lines in the file. */
  removed: { rows: number[]; lines: number[] };
  where?: Variable;
  /** The variables that some row lacks, and whether that can be by an infinite value. */
  required: { variable: Variable; mayBeInfinite: boolean }[];
  /** The weights that are zero in some row. */
  positive: Variable[];
  rowCount: number;
  /** The level of the target that counts as 1. */
  positiveClass?: string;
  /** The level that stands for a predictor's gaps. */
  gapLevelOf: (variable: Variable) => string | undefined;
}

export function planData({ design, report }: FittedModel): DataPlan {
  const { roles, unrestricted, rowSet, store } = design;
  const { where } = design.model.filter;
  const removed = removedRows(design);
  const gappy = new Map(allOf(unrestricted).flatMap((each) => (each.hasGaps ? [[each.atom.key, each]] : [])));
  const filled = [...roles.predictors, ...roles.absorbed, ...roles.pooled];
  const gapLevels = new Map(
    [...unrestricted.predictors, ...unrestricted.absorbed, ...unrestricted.pooled].flatMap((each, at) =>
      isFactor(each) && each.hasGapLevel ? [[filled[at], each.levels.at(-1)]] : [],
    ),
  );
  return {
    sources: planSources(design, [...new Set([...usedColumns(design), ...design.spec.timeline])]),
    removed: { rows: removed, lines: linesOfRows(store.table, removed) },
    where,
    required: [...gappy.values()].map((variable) => ({
      variable,
      mayBeInfinite:
        variable.atom.expression.kind !== 'column' || (!isFactor(variable) && variable.values.some(isInfinite)),
    })),
    positive: [unrestricted.weights, unrestricted.frequency].flatMap((each) => (each?.values.includes(0) ? each : [])),
    rowCount: rowSet.rowCount,
    positiveClass: report.model.positive,
    gapLevelOf: (variable) => (isFactor(variable) && !variable.hasGapLevel ? undefined : gapLevels.get(variable)),
  };
}

/**
 * Those left out by their line, those of an absorbed level whose effect is infinite, and those that were gaps only until
 * a figure such as a mean was learned from the rest.
 */
function removedRows({ model: { filter }, unrestricted, rowSet, store: { table } }: Design): number[] {
  const all = allOf(unrestricted);
  const weights = [unrestricted.weights, unrestricted.frequency];
  const unexplained = lostRows(table, rowSet, filter).filter(
    (row) => all.every((variable) => isPresent(variable, row)) && weights.every((weight) => weight?.values[row] !== 0),
  );
  return [...new Set([...filter.excluded.flatMap(({ row }) => row ?? []), ...unexplained])].sort((a, b) => a - b);
}

function isInfinite(value: number): boolean {
  return Math.abs(value) === Infinity;
}
