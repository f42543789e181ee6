import { memoize } from '../base/memoize';
import { isRefusal, type Refusal } from '../base/refusal';
import type { Block, BlockColumn } from '../linalg/block-matrix';
import { indicesWhere } from '../linalg/codes';
import { addScaled } from '../linalg/vector';
import type { Table } from '../table/table';
import type { DesignColumn } from './columns/columns';
import type { Piece } from './columns/pieces';
import type { Design } from './design';
import { withUsualCells } from './rows/made-up-rows';
import { buildBlock } from './rows/row-set';
import { type Applied, applySpec, type VariableSpec } from './spec';
import { isFactor, type NumberVariable, partsOf, type Variable } from './variable';

/** A design's columns on the rows of another table. An unseen level has all its indicators at 0. */
export interface AppliedDesign {
  columns: BlockColumn[];
  offset: Float64Array;
  twins: Twins;
  /** For each row that has one, a predictor that is missing or not finite. */
  missing: Map<number, string>;
  /** For each row that has one, a level that the training rows lack, as `factor[level]`. */
  unseen: Map<number, string>;
  /** For each row that has one, a spline beyond whose outer knots it lies. */
  beyond: Map<number, string>;
}

/** Variables of the training rows on other rows, by their keys and those of their parts. */
export type Twins = Map<string, Applied>;

/** `table` has the model's predictors, under the same names and types. */
export function applyDesign(design: Design, table: Table): AppliedDesign | Refusal {
  const twins = applySpecs(design.spec.variables, withUsualCells(design, table));
  if (isRefusal(twins)) return twins;
  const [missing, unseen, beyond] = [0, 1, 2].map(() => new Map<number, string>());
  for (const { atom } of design.spec.variables) {
    const applied = twins.get(atom.key) as Applied;
    for (const row of applied.missing) missing.set(row, atom.label);
    const isBeyond = isFactor(applied.variable) ? undefined : applied.variable.isBeyond;
    for (const row of isBeyond ? indicesWhere(table.rowCount, isBeyond) : []) beyond.set(row, atom.label);
    for (const row of applied.unseen) unseen.set(row, `${atom.label}[${applied.levelAt(row)}]`);
  }
  const offset = new Float64Array(table.rowCount);
  for (const { atom } of design.roles.offsets)
    addScaled(offset, (twins.get(atom.key)?.variable as NumberVariable).values);
  return { columns: twinColumns(design.columns, twins), offset, twins, missing, unseen, beyond };
}

export function applySpecs(specs: VariableSpec[], table: Table): Twins | Refusal {
  const twins: Twins = new Map();
  for (const spec of specs) {
    const applied = applySpec(spec, table);
    if (isRefusal(applied)) return applied;
    for (const variable of [applied.variable, ...partsOf(applied.variable)])
      twins.set(variable.atom.key, { ...applied, variable });
  }
  return twins;
}

/** Design columns with the twins in the place of their variables. A variable that has no twin stays. */
export function twinColumns(columns: DesignColumn[], twins: Twins): BlockColumn[] {
  const blocks = new Map<Piece, Block>();
  return columns.map(({ piece, cells, layer }) => ({
    cells,
    layer,
    block: memoize(blocks, piece, () => twinBlock(piece, twins)),
  }));
}

/** Gives a variable's twin, or the variable itself if it has none. */
export function twinIn(twins: Twins): <Kind extends Variable>(own: Kind) => Kind {
  return (own) => (twins.get(own.atom.key)?.variable as typeof own | undefined) ?? own;
}

function twinBlock({ factors, numbers }: Piece, twins: Twins): Block {
  const twinOf = twinIn(twins);
  const block = buildBlock(factors.map(twinOf), numbers.map(twinOf));
  const unseen = factors.flatMap(({ atom }) => [...(twins.get(atom.key)?.unseen ?? [])]);
  if (unseen.length === 0) return block;
  const values = block.values?.slice() ?? new Float64Array(twinOf(factors[0]).codes.length).fill(1);
  for (const row of unseen) values[row] = 0;
  return { ...block, values };
}
