import type { FittedModel } from '../../analysis/fit';
import { printable } from '../../base/wording';
import { type Design, usedColumns } from '../../design/design';
import { allOf } from '../../design/roles';
import { lostRows } from '../../design/rows/row-filter';
import { isFactor, isPresent, type Variable } from '../../design/variable';
import { linesOfRows } from '../../table/table';
import { comment, type Paragraph } from '../literal';
import type { FitPlan } from './fit-plan';
import { planReading, type ReadingPlan, type ScriptFile } from './reading-plan';
import { planSources, type SourceColumn } from './source-plan';

/** A script's steps, in no language yet. */
export interface ScriptPlan {
  heading: Paragraph;
  fitted: FittedModel;
  design: Design;
  reading: ReadingPlan;
  data: DataPlan;
  fit: FitPlan;
  /** Those of the coefficients, in Fullrank's order. */
  names: string[];
}

export function planScript(fitted: FittedModel, fit: FitPlan, file: ScriptFile): ScriptPlan {
  const { design, report } = fitted;
  const data = planData(design);
  return {
    // Python looks for "coding:" in the first two lines, so the formula must come later.
    heading: [`# ${report.fit?.title}, exported by Fullrank.`, '#', comment(`  ${design.model.formulaText}`)],
    fitted,
    design,
    reading: planReading(design.store.table, data.sources, file),
    data,
    fit,
    names: fitted.fit.columns.slice(design.hidden).map(({ name }) => name),
  };
}

/** How a script gets from the file's columns to the rows that the model uses. */
interface DataPlan {
  sources: SourceColumn[];
  /** The rows of the table that go by their position, counted from 0, and their lines in the file. */
  removed: { rows: number[]; lines: number[] };
  /** The variables that some row lacks. */
  required: Variable[];
  /** The weights that are zero in some row. */
  positive: Variable[];
  /** The level that stands for a predictor's gaps. */
  gapLevelOf: (variable: Variable) => string | undefined;
}

function planData(design: Design): DataPlan {
  const { roles, unrestricted, store } = design;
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
    required: [...gappy.values()],
    positive: [unrestricted.weights, unrestricted.frequency].flatMap((each) => (each?.values.includes(0) ? each : [])),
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

/** Where the `wanted` names are among the `labels`, counted from 0; nothing if they are the labels themselves. */
export function positionsIn(labels: string[], wanted: string[]): number[] | undefined {
  const places = new Map(labels.map((label, at) => [label, at]));
  const positions = wanted.map((name) => places.get(name) as number);
  return positions.length === labels.length && positions.every((position, at) => position === at)
    ? undefined
    : positions;
}

/** The names that hold control characters. */
export function unprintable(names: string[]): string[] {
  return names.filter((name) => printable(name) !== name);
}
