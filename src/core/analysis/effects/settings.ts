import type { Design } from '../../design/design';
import { categorical, relevel } from '../../design/transforms/categories';
import { type Factor, isFactor, missingLevel, sourcesOf, type Variable } from '../../design/variable';
import type { Expression } from '../../formula/syntax';
import { gather } from '../../linalg/codes';
import { type CategoryColumn, type Column, isNumeric, type NumberColumn } from '../../table/column';
import { formatDate } from '../../table/grammar/dates';
import { columnNamed } from '../../table/table';

/** A value that a column is set to in all rows. */
export interface LevelSetting {
  name: string;
  /** A number, or the code of a level. */
  cell: number;
  count: number;
}

/** The columns of the file that the model's terms are made from. An absorbed one has no effect that could be told. */
export function effectColumns({ roles }: Design): string[] {
  const absorbed = sourcesOf(roles.absorbed);
  return sourcesOf(roles.predictors).filter((name) => !absorbed.includes(name));
}

/** A column's levels in the rows used, and its reference. Undefined for a number, unless the model takes it only as a category. */
export function levelSettings(design: Design, name: string): { levels: LevelSetting[]; reference: number } | undefined {
  const { store, rowSet, roles, model } = design;
  const column = columnNamed(store.table, name);
  const readers = [...roles.predictors, ...roles.offsets, ...roles.absorbed].filter(({ atom }) =>
    atom.sources.includes(name),
  );
  const isRelabelling = (variable: Variable): variable is Factor => {
    const { expression } = variable.atom;
    const inner = (each: Expression): Expression =>
      each.kind === 'call' && [categorical.name, relevel.name].includes(each.name) ? inner(each.inputs[0]) : each;
    return isFactor(variable) && inner(expression).kind === 'column';
  };
  if (isNumeric(column) && !readers.every(isRelabelling)) return undefined;
  const cells = isNumeric(column) ? column.values : column.codes;
  const factor = readers.find(isRelabelling);
  const isLone = factor && readers.length === 1;
  // With several readers, or one that bands the levels, the column's own levels are what can be set.
  const keys =
    isLone || (factor && isNumeric(column)) ? factor.codes : rowSet.rows ? gather(cells, rowSet.rows) : cells;
  const names = keys === factor?.codes ? factor.levels : [...(column as CategoryColumn).levels, missingLevel];
  const firstRows = new Int32Array(names.length);
  const counts = new Float64Array(names.length);
  for (let row = keys.length - 1; row >= 0; row--) {
    firstRows[keys[row]] = row;
    counts[keys[row]]++;
  }
  const levels = names.flatMap((level, at) =>
    counts[at] ? { name: level, cell: cells[rowSet.tableRow(firstRows[at])], count: counts[at] } : [],
  );
  const dropped = factor?.levels[model.droppedLevels.get(factor) ?? 0];
  return {
    levels,
    reference: Math.max(
      0,
      levels.findIndex((level) => level.name === dropped),
    ),
  };
}

/** A number's values in the rows used. */
export function usedValues({ rowSet }: Design, { values }: NumberColumn): Float64Array {
  return rowSet.rows ? gather(values, rowSet.rows) : values;
}

/** A number splits an effect at its quartiles. */
export function splitSettings(design: Design, column: Column): LevelSetting[] {
  const levels = levelSettings(design, column.name)?.levels;
  if (levels || !isNumeric(column)) return levels ?? [];
  const sorted = usedValues(design, column).filter(Number.isFinite).sort();
  const quartiles = new Set([0.25, 0.5, 0.75].map((share) => sorted[Math.round(share * (sorted.length - 1))]));
  const cells = quartiles.size > 1 ? [...quartiles] : [...new Set([sorted[0], sorted[sorted.length - 1]])];
  return cells.map((cell) => ({ name: formatValue(column, cell), cell, count: sorted.length }));
}

export function formatValue({ type }: NumberColumn, value: number): string {
  return Number.isNaN(value) ? '' : type === 'date' && Number.isFinite(value) ? formatDate(value) : String(value);
}
