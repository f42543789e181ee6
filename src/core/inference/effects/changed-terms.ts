import { memoize } from '../../base/memoize';
import { isRefusal, type Refusal } from '../../base/refusal';
import { applySpecs, twinIn, type Twins } from '../../design/apply';
import type { DesignColumn } from '../../design/columns/columns';
import type { Piece } from '../../design/columns/pieces';
import type { Design } from '../../design/design';
import { copyRows, filled, withColumn } from '../../design/rows/made-up-rows';
import { buildBlock } from '../../design/rows/row-set';
import type { VariableSpec } from '../../design/spec';
import { isFactor, partsOf, wholeKey, type Factor, type NumberVariable, type Variable } from '../../design/variable';
import type { Block, BlockColumn } from '../../linalg/block-matrix';
import { transposeMultiply } from '../../linalg/multiply';
import {
  addScaled,
  dot,
  noEntries,
  product,
  range,
  sparseDot,
  sum,
  toSparse,
  transpose,
  unit,
  type SparseDraft,
} from '../../linalg/vector';
import { columnsByPiece } from '../../rank/structure';
import type { Column } from '../../table/column';
import type { Table } from '../../table/table';
import type { Averaging } from '../fit';
import { derivativeOf } from './derivative';
import type { Estimand } from './estimand';

// The terms that hold some columns of the file, when those are set to other values.

/** Some columns of the file, and for each scenario the cell that each of them has in all rows: a number or a level's code. */
export interface Scenarios {
  columns: Column[];
  cells: number[][];
}

/** A fit's columns and coefficients, with each row's share of an average. */
export interface Averaged {
  design: Design;
  columns: DesignColumn[];
  coefficients: Float64Array;
  shares: Float64Array;
}

/** The variables that are made from any of these columns. */
export function readersOf({ spec }: Design, names: string[]): VariableSpec[] {
  return spec.variables.filter(({ atom }) => atom.sources.some((name) => names.includes(name)));
}

export function holdsAny({ variables }: Piece, specs: VariableSpec[]): boolean {
  return variables.some((variable) => specs.some(({ atom }) => atom.key === wholeKey(variable)));
}

/** The table in which these columns have, in each row, the cells given for it. */
export function withCells(table: Table, columns: Column[], cellsIn: (row: number) => number[]): Table {
  return columns
    .map((column, at) => filled(column, table.rowCount, (row) => cellsIn(row)[at]))
    .reduce(withColumn, table);
}

export function offsetUnder({ roles }: Design, twins: Twins, rowCount: number): Float64Array {
  const twinOf = twinIn(twins);
  return roles.offsets.reduce<Float64Array>(
    (total, own) => addScaled(total, twinOf(own).values),
    new Float64Array(rowCount),
  );
}

/** Under the identity link the design row is averaged once, and a scenario only moves the averages of its own terms. */
export function linearMeans(
  fit: Averaged,
  { columns: set, cells }: Scenarios,
  averageRow: Float64Array,
): Estimand[] | Refusal {
  const { columns, coefficients, shares, design } = fit;
  const names = set.map(({ name }) => name);
  const specs = readersOf(design, names);
  const grid = withCells(copyRows(design, new Uint32Array(cells.length), names), set, (row) => cells[row]);
  const twins = applySpecs(specs, grid);
  if (isRefusal(twins)) return twins;

  const shared = toSparse(averageRow.map((value, column) => (holdsAny(columns[column].piece, specs) ? 0 : value)));
  const offsets = design.roles.offsets.map(
    ({ atom, values }) => (twins.get(atom.key)?.variable as NumberVariable | undefined)?.values ?? dot(values, shares),
  );
  const adders = [...columnsByPiece(columns)].flatMap(([piece, members]) =>
    holdsAny(piece, specs) ? pieceAverage(fit, piece, members, twins) : [],
  );
  const broken = new Set([...twins.values()].flatMap(({ missing, unseen }) => [...missing, ...unseen]));
  const base = sparseDot(shared, coefficients);
  return cells.map((_, scenario) => {
    const own: SparseDraft = { indices: [], values: [] };
    for (const add of adders) add(scenario, own);
    const offset = sum(offsets.map((each) => (typeof each === 'number' ? each : each[scenario])));
    return { value: broken.has(scenario) ? NaN : base + offset + sparseDot(own, coefficients), shared, own };
  });
}

/** A piece is the product of its variables that are set, and of the rest, whose average in each cell stays as it is. */
function pieceAverage(
  { columns, shares, design }: Averaged,
  { factors, numbers }: Piece,
  members: number[],
  twins: Twins,
): (scenario: number, row: SparseDraft) => void {
  const stays = ({ atom }: Variable): boolean => !twins.has(atom.key);
  const strideOf = (factor: Factor, among: Factor[]): number =>
    among.slice(0, among.indexOf(factor)).reduce((stride, { levels }) => stride * levels.length, 1);
  const others = factors.filter(stays);
  const block = design.rowSet.block(others, numbers.filter(stays));
  const cells = range(block.size).map((cell) => ({ block, cells: unit(cell) }));
  const totals = transposeMultiply(cells, shares);
  const levelIn = (cell: number, factor: Factor): number =>
    Math.floor(cell / strideOf(factor, others)) % factor.levels.length;
  const places = range(block.size).map((cell) =>
    sum(others.map((factor) => levelIn(cell, factor) * strideOf(factor, factors))),
  );
  const users = transpose(
    members.map((column) => columns[column].cells),
    columns[members[0]].block.size,
  );
  const setFactors = factors
    .filter((factor) => !stays(factor))
    .map((factor) => ({
      codes: (twins.get(factor.atom.key)?.variable as Factor).codes,
      stride: strideOf(factor, factors),
    }));
  const setNumbers = numbers
    .filter((number) => !stays(number))
    .map(({ atom }) => (twins.get(atom.key)?.variable as NumberVariable).values);
  return (scenario, row) => {
    const first = sum(setFactors.map(({ codes, stride }) => codes[scenario] * stride));
    const size = setNumbers.reduce((total, values) => total * values[scenario], 1);
    places.forEach((place, cell) => {
      const { indices, values } = users[first + place];
      indices.forEach((member, at) => {
        row.indices.push(members[member]);
        row.values.push(values[at] * size * totals[cell]);
      });
    });
  };
}

/** The derivative of each design column, and of the offset, by one column of the table. Undefined if nothing has one. */
export function slopeColumnsOf(
  { columns, design }: Averaged,
  twins: Twins,
  moving: VariableSpec[],
  table: Table,
  name: string,
): { columns: BlockColumn[]; offset: Float64Array } | undefined {
  const slopes = new Map<string, Float64Array>();
  for (const variable of [...design.roles.predictors, ...design.roles.offsets]) {
    const spec = moving.find(({ atom }) => atom.key === variable.atom.key);
    const parts = spec && derivativeOf(spec, table, name);
    if (parts) partsOf(variable).forEach(({ atom }, at) => slopes.set(atom.key, parts[at]));
  }
  if (slopes.size === 0) return undefined;

  const twinOf = twinIn(twins);
  const blocks = new Map<Piece, Block | null>();
  const blockOf = ({ factors, numbers }: Piece): Block | null => {
    const terms = numbers.flatMap((number) => {
      const own = slopes.get(number.atom.key);
      return own
        ? [numbers.reduce((total, other) => (other === number ? total : product(total, twinOf(other).values)), own)]
        : [];
    });
    if (terms.length === 0) return null;
    return {
      ...buildBlock(factors.map(twinOf), []),
      values: terms.reduce((total, term) => addScaled(total.slice(), term)),
    };
  };
  const still: Block = { size: 1, shift: 0 };
  return {
    columns: columns.map(({ piece, cells, layer }) => {
      const block = memoize(blocks, piece, () => blockOf(piece));
      return block ? { block, cells, layer } : { block: still, cells: noEntries, layer };
    }),
    offset: design.roles.offsets
      .flatMap(({ atom }) => [slopes.get(atom.key)].filter((own) => own !== undefined))
      .reduce((total, own) => addScaled(total, own), new Float64Array(table.rowCount)),
  };
}

/** The derivative of each row's own effects by a column. They are linear in each number that has a random slope. */
export function ownSlopes(
  design: Design,
  ownEffects: NonNullable<Averaging['ownEffects']>,
  twinOf: (own: Variable) => Variable,
  table: Table,
  name: string,
): Float64Array {
  const slopes = new Float64Array(table.rowCount);
  for (const variable of design.roles.pooled) {
    const spec = readersOf(design, [name]).find(({ atom }) => atom.key === variable.atom.key);
    const [change] = (spec && derivativeOf(spec, table, name)) ?? [];
    const twin = twinOf(variable);
    if (!change || isFactor(twin)) continue;
    const moved = { ...twin, values: addScaled(change.slice(), twin.values) };
    const after = ownEffects((each) => (each === variable ? moved : twinOf(each)));
    addScaled(addScaled(slopes, after), ownEffects(twinOf), -1);
  }
  return slopes;
}
