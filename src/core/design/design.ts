import type { Checkpoint } from '../base/checkpoint';
import { limits } from '../base/limits';
import { suggestName } from '../base/names';
import { isRefusal, type Refusal, refuse } from '../base/refusal';
import { listOf, plural } from '../base/wording';
import { largest, range, sum } from '../linalg/vector';
import { linesShown } from '../table/split/part-reader';
import { type Columns, createColumns, type DesignColumn, labelOf } from './columns/columns';
import { splitTerms } from './columns/pieces';
import type { Projection } from './columns/projection';
import { checkWidth } from './columns/width';
import type { ModelFrame } from './model-frame';
import type { Resolved, ResolvedModel } from './resolve';
import { allOf, type Roles } from './roles';
import { learnSpec, type Spec } from './spec';
import { isNumber, partsOf, sourcesOf, type Variable } from './variable';
import type { VariableStore } from './variable-store';

/** A model after it has met the data. */
export interface Design extends Columns, ModelFrame {
  store: VariableStore;
  model: ResolvedModel;
  spec: Spec;
  terms: Variable[][];
  omitted: DesignColumn[];
  /** So many first columns stand for what the kind of model has in their place, such as thresholds. They take part in the rank decision, and no report shows them. */
  hidden?: number;
}

export function shownDesignColumns({ columns, hidden = 0 }: Design): DesignColumn[] {
  return hidden ? columns.slice(hidden) : columns;
}

/** The design's columns. A projection takes the intercept's place. */
export function layOut(store: VariableStore, { model, frame }: Resolved, projection?: Projection): Design | Refusal {
  const { formula, coding, droppedLevels } = model;
  const setting = { ...frame, projection, eliminateAbove: store.eliminateAbove };
  const byKey = new Map(frame.roles.predictors.map((variable) => [variable.atom.key, variable]));
  const terms = formula.terms.map((term) => term.map(({ key }) => byKey.get(key) as Variable));
  const partCount = sum(terms.map((term) => term.reduce((count, variable) => count * partsOf(variable).length, 1)));
  const tooMany = `The curves and tags would make over ${plural(limits.denseColumns, 'column')}. Cross fewer of them.`;
  if (partCount > Math.max(limits.denseColumns, terms.length)) return refuse('too-wide', tooMany);
  const pieces = splitTerms(terms, formula.intercept, coding).filter(({ term }) => term >= 0 || !projection);
  const refusal = checkWidth(pieces, model, setting) ?? checkMagnitudes(frame.roles, terms);
  if (refusal) return refusal;
  const all = createColumns(frame.rowSet, pieces, coding, (factor) => droppedLevels.get(factor) ?? 0);
  const omitted = findOmitted(all, model);
  if (isRefusal(omitted)) return omitted;
  const columns = omitted.size ? all.filter((column) => !omitted.has(column)) : all;
  const advice = `Add a term${projection ? ' before the bar' : ', or keep the intercept'}`;
  if (columns.length === 0) return refuse('empty-design', `The model has no columns. ${advice}.`);
  const spec = learnSpec(store.table, model, frame.roles);
  return { ...setting, store, model, spec, terms, columns, omitted: [...omitted] };
}

function findOmitted(columns: DesignColumn[], { omit }: ResolvedModel): Set<DesignColumn> | Refusal {
  if (omit.length === 0) return new Set();
  const byName = new Map(columns.map((column) => [column.name, column]));
  const unknown = omit.filter((name) => !byName.has(name));
  if (unknown.length === 0) return new Set(omit.map((name) => byName.get(name) as DesignColumn));
  const patch = { omit: omit.filter((name) => byName.has(name)) };
  const fixes = [{ title: `Stop omitting ${listOf(unknown, 2)}`, patch }];
  const message = `The design has no column ${unknown[0]} to omit. ${suggestName([...byName.keys()], unknown[0])}`;
  return refuse('unknown-design-column', message, { fixes });
}

function checkMagnitudes({ target, offsets }: Roles, terms: Variable[][]): Refusal | undefined {
  for (const term of [[target], ...terms, ...offsets.map((offset) => [offset])]) {
    const sizes = term
      .filter(isNumber)
      .map((number) => largest((number.parts ?? [number]).flatMap(({ extent }) => [extent.low, extent.high])));
    const size = sizes.reduce((a, b) => a * b, 1);
    if (sizes.includes(0) || (size < limits.magnitude && size > 1 / limits.magnitude)) continue;
    const message = `${labelOf(term)} has values too ${size > 1 ? 'large (past 1e70)' : 'small (all under 1e-70)'} to fit. Rescale it, or take its logarithm.`;
    return refuse('extreme-values', message);
  }
  return undefined;
}

/** The lines in the file of the first few of some rows used, for a message. */
export function firstLines(design: Design, rows: ArrayLike<number>): number[] {
  return range(Math.min(rows.length, linesShown)).map((at) => lineOf(design, rows[at]));
}

/** Some values on the rows, as the design's columns are: less what its projection takes, if it has one. */
export function projected({ projection }: Design, values: Float64Array, checkpoint: Checkpoint): Float64Array {
  return projection?.residualOf(values, checkpoint) ?? values;
}

/** The line in the file of one of the rows used. */
export function lineOf({ store, rowSet }: Design, row: number): number {
  return store.table.lines[rowSet.tableRow(row)] + 1;
}

/** The columns of the file that a model reads in any role. */
export function usedColumns({ unrestricted, model }: Design): string[] {
  return sourcesOf([allOf(unrestricted), model.filter.where ?? []].flat());
}
