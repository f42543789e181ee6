import { once } from '../../base/memoize';
import { sourcesOfColumns } from '../../design/columns/columns';
import type { Design } from '../../design/design';
import { categorical, relevel } from '../../design/transforms/categories';
import { type Factor, isFactor, missingLevel, sourcesOf, type Variable } from '../../design/variable';
import { VariableStore } from '../../design/variable-store';
import { type Atom, columnAtom } from '../../formula/atom';
import type { Expression } from '../../formula/syntax';
import type { Scenarios } from '../../inference/effects/changed-terms';
import { allocateCodes, type Codes, recodeInto } from '../../linalg/codes';
import { type Extent, extentOf, range } from '../../linalg/vector';
import { type Column, isNumeric, type NumberColumn } from '../../table/column';
import { formatDate } from '../../table/grammar/dates';
import { asIndicator } from '../../table/one-hot/indicators';
import { columnNamed } from '../../table/table';

/** A value that a column is set to in all rows. */
export interface LevelSetting {
  name: string;
  /** A number, or the code of a level. */
  cell: number;
  count: number;
}

/** The columns of the file that the model's terms are made from. An absorbed one has no effect that could be told. */
export function effectColumns({ roles, columns, hidden = 0 }: Design): string[] {
  const absorbed = [...sourcesOf(roles.absorbed), ...sourcesOfColumns(columns, range(hidden))];
  return sourcesOf(roles.predictors).filter((name) => !absorbed.includes(name));
}

export interface LevelSettings {
  levels: LevelSetting[];
  reference: number;
  /** Each row's place among the levels. */
  places: () => Codes;
}

/** A column's levels in the rows used. A number has them if it is only 0 and 1, or if the model takes it only as a category. */
export function levelSettings(design: Design, name: string): LevelSettings | undefined {
  const { store, rowSet, roles, model } = design;
  const column = columnNamed(store.table, name);
  const readers = [...roles.predictors, ...roles.offsets, ...roles.absorbed].filter(({ atom }) =>
    atom.sources.includes(name),
  );
  const cells = isNumeric(column) ? column.values : column.codes;
  const factor = readers.find(isRelabelling);
  const coded = (): { keys: Codes; names: string[] } | undefined => {
    // With several readers, or one that bands the levels, the column's own levels are what can be set.
    if (factor && (isNumeric(column) ? readers.every(isRelabelling) : readers.length === 1))
      return { keys: factor.codes, names: factor.levels };
    if (!isNumeric(column)) return { keys: rowSet.pick(column.codes), names: [...column.levels, missingLevel] };
    if (column.extent.low !== 0 || column.extent.high !== 1 || !asIndicator(name, column)) return undefined;
    const keys = Uint8Array.from(usedValues(design, column), (value) => (Number.isNaN(value) ? 2 : value));
    return { keys, names: ['0', '1'] };
  };
  const { keys, names } = coded() ?? {};
  if (!keys || !names) return undefined;
  const firstRows = new Int32Array(names.length);
  const counts = new Float64Array(names.length);
  for (let row = keys.length - 1; row >= 0; row--) {
    firstRows[keys[row]] = row;
    counts[keys[row]]++;
  }
  const present = range(names.length).filter((at) => counts[at] > 0);
  const levels = present.map((at) => ({
    name: names[at],
    cell: cells[rowSet.tableRow(firstRows[at])],
    count: counts[at],
  }));
  const dropped = factor?.levels[model.droppedLevels.get(factor) ?? 0];
  const placeOf = new Uint32Array(names.length + 1).fill(levels.length);
  present.forEach((key, place) => (placeOf[key] = place));
  const reference = levels.findIndex((level) => level.name === dropped);
  const places = once(() => recodeInto(allocateCodes(keys.length, levels.length + 1), keys, placeOf));
  return { levels, reference: Math.max(0, reference), places };
}

function isRelabelling(variable: Variable): variable is Factor {
  const inner = (each: Expression): Expression =>
    each.kind === 'call' && [categorical.name, relevel.name].includes(each.name) ? inner(each.inputs[0]) : each;
  return isFactor(variable) && inner(variable.atom.expression).kind === 'column';
}

/** The categories that the formula makes of numbers or dates, such as month(day) and bands. */
function madeFactors({ roles, store }: Design): Factor[] {
  const isOfNumbers = ({ atom }: Factor): boolean =>
    atom.sources.some((name) => isNumeric(columnNamed(store.table, name)));
  return roles.predictors.filter(isFactor).filter((factor) => isOfNumbers(factor) && !isRelabelling(factor));
}

/** The same design, in which those are columns of the table, so that they can be set to a level as any other is. */
export function withMadeFactors(design: Design): Design {
  const { store, roles, spec, model, rowSet } = design;
  const made = new Map(madeFactors(design).map((factor) => [factor.atom.key, factor]));
  const asColumn = <Holder extends { atom: Atom }>(holder: Holder): Holder =>
    made.has(holder.atom.key)
      ? { ...holder, atom: { ...columnAtom(holder.atom.label), key: holder.atom.key } }
      : holder;
  const added = [...made.values()].map(({ atom, codes: used, levels, counts }): Column => {
    const codes = allocateCodes(store.table.rowCount, levels.length + 1);
    used.forEach((code, row) => (codes[rowSet.tableRow(row)] = code));
    const gaps = { missing: 0, meansMissing: [], missingTokens: [], hasBlankLevel: false };
    return { name: atom.label, type: 'category', codes, levels, counts, ...gaps };
  });
  const columns = [...store.table.columns, ...added];
  const predictors = roles.predictors.map(asColumn);
  const dropped = [...model.droppedLevels].map(
    ([factor, level]) => [predictors[roles.predictors.indexOf(factor)] as Factor, level] as const,
  );
  return {
    ...design,
    store: new VariableStore({ ...store.table, columns, names: columns.map(({ name }) => name) }),
    roles: { ...roles, predictors },
    model: { ...model, droppedLevels: new Map(dropped) },
    spec: { ...spec, variables: spec.variables.map(asColumn) },
  };
}

/** A number's values in the rows used. */
export function usedValues({ rowSet }: Design, { values }: NumberColumn): Float64Array {
  return rowSet.pick(values);
}

export function usedExtent({ rowSet }: Design, { values, extent }: NumberColumn): Extent {
  return rowSet.rows ? extentOf(rowSet.pick(values)) : extent;
}

/** A column that splits an effect: at its levels or, for a number, at its quartiles. */
export interface Splitting extends Partial<Pick<LevelSettings, 'places'>> {
  column: Column;
  levels: LevelSetting[];
}

export function splitting(design: Design, column: Column): Splitting {
  const settings = levelSettings(design, column.name);
  if (settings || !isNumeric(column)) return { column, levels: [], ...settings };
  const sorted = usedValues(design, column).filter(Number.isFinite).sort();
  const quartiles = new Set([0.25, 0.5, 0.75].map((share) => sorted[Math.round(share * (sorted.length - 1))]));
  const cells = quartiles.size > 1 ? [...quartiles] : [...new Set([sorted[0], sorted[sorted.length - 1]])];
  return { column, levels: cells.map((cell) => ({ name: formatValue(column, cell), cell, count: sorted.length })) };
}

export function formatValue({ type }: NumberColumn, value: number): string {
  return Number.isNaN(value) ? '' : type === 'date' && Number.isFinite(value) ? formatDate(value) : String(value);
}

/** Every one of some cells of a column, under each level of the splitting one in turn. */
export function scenariosOf(column: Column | undefined, cells: number[], split: Splitting | undefined): Scenarios {
  const own = column ? cells.map((cell) => [cell]) : [[]];
  return {
    columns: [column ?? [], split?.column ?? []].flat(),
    cells: split ? split.levels.flatMap(({ cell }) => own.map((first) => [...first, cell])) : own,
  };
}

export function effectNames(design: Design): string[] {
  return [...effectColumns(design), ...madeFactors(design).map(({ atom }) => atom.label)];
}
