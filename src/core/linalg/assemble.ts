import type { Checkpoint } from '../base/checkpoint';
import { indicesBy } from '../base/memoize';
import type { Block, BlockColumn, BlockMatrix } from './block-matrix';
import type { CrossProducts } from './cross-products';
import { isNarrow, type Sheet } from './dense/sheet';
import type { BlockProduct } from './dense/tabulate';
import { densePosition, emptyGram, type Gram, isInRun, setGramEntry } from './gram';
import { layeredGram } from './layered-gram';
import { type Sparse, unit } from './vector';

/** The columns that one block gives a matrix. */
interface Group {
  block: Block;
  members: number[];
  /** If each is a single cell: that cell, and its dense position or the complement of its place in the run. */
  plain?: { cells: Int32Array; places: Int32Array };
}

/** XᵀWX, from the cross products of the matrix's blocks. Those with the blocks `alongside` are taken in the same pass. */
export function assembleGram(
  matrix: BlockMatrix,
  products: CrossProducts,
  checkpoint: Checkpoint,
  alongside: Block[] = [],
): Gram {
  const { columns, run } = matrix;
  if (columns.at(0)?.layer) return layeredGram(matrix, products, (one, under) => assembleGram(one, under, checkpoint));
  const groups = groupByBlock(matrix);
  const narrow = groups.filter(({ members }) => members.every((at) => isNarrow(columns[at]) && !isInRun(run, at)));
  const sheet = products.sheetFor(
    narrow.flatMap(({ members }) => members.map((at) => columns[at])),
    checkpoint,
  );
  const onSheet = new Set(
    narrow.filter(({ block, plain }) => sheet && plain?.cells.every((cell) => sheet.placeOf(block, cell) >= 0)),
  );
  const rest = groups.filter((group) => !onSheet.has(group));
  products.prepare(
    [...rest.map(({ block }) => block), ...alongside],
    checkpoint,
    [...onSheet].map(({ block }) => block),
  );
  const gram = emptyGram(columns.length, run);
  if (sheet) copySheet(gram, sheet, [...onSheet]);
  for (const a of groups) {
    checkpoint('Fitting');
    for (const b of onSheet.has(a) ? rest : groups) {
      const table = products.get(a.block, b.block);
      if (table === undefined) continue;
      if (a.plain && b.plain && typeof table !== 'number') {
        if (a === b) copyDiagonal(gram, table, a.plain);
        else copyTable(gram, table, b.block.size, a.plain, b.plain);
        continue;
      }
      const width = a === b ? 0 : b.block.size;
      for (const i of a.members)
        for (const j of b.members)
          setGramEntry(gram, i, j, weighTable(table, width, columns[i].cells, columns[j].cells));
    }
  }
  return gram;
}

function groupByBlock({ columns, run }: BlockMatrix): Group[] {
  return [...indicesBy(columns, ({ block }) => block)].map(([block, members]) => {
    const cells = new Int32Array(members.length);
    const places = new Int32Array(members.length);
    for (let at = 0; at < members.length; at++) {
      const column = members[at];
      const { indices } = columns[column].cells;
      if (indices.length > 1) return { block, members };
      cells[at] = indices[0];
      places[at] = isInRun(run, column) ? ~(column - run.start) : densePosition(run, column);
    }
    return { block, members, plain: { cells, places } };
  });
}

type Plain = NonNullable<Group['plain']>;

function copySheet({ width, dense }: Gram, sheet: Sheet, groups: Group[]): void {
  const to = Int32Array.from(groups.flatMap(({ plain }) => [...(plain as Plain).places]));
  const from = Int32Array.from(
    groups.flatMap(({ block, plain }) => Array.from((plain as Plain).cells, (cell) => sheet.placeOf(block, cell))),
  );
  const { values } = sheet;
  for (let s = 0; s < to.length; s++) {
    const row = to[s] * width;
    const source = from[s] * sheet.width;
    for (let t = 0; t < to.length; t++) dense[row + to[t]] = values[source + from[t]];
  }
}

function copyDiagonal({ width, diagonal, dense }: Gram, table: ArrayLike<number>, { cells, places }: Plain): void {
  for (let at = 0; at < cells.length; at++) {
    const i = places[at];
    if (i < 0) diagonal[~i] = table[cells[at]];
    else dense[i * width + i] = table[cells[at]];
  }
}

function copyTable(
  { width, cross, dense }: Gram,
  table: ArrayLike<number>,
  tableWidth: number,
  rows: Plain,
  { cells, places }: Plain,
): void {
  for (let s = 0; s < rows.cells.length; s++) {
    const i = rows.places[s];
    if (i < 0) continue;
    const offset = rows.cells[s] * tableWidth;
    for (let t = 0; t < cells.length; t++) {
      const j = places[t];
      const value = table[offset + cells[t]];
      if (j < 0) cross.values[~j * width + i] = value;
      else dense[i * width + j] = dense[j * width + i] = value;
    }
  }
  const runStart = rows.places.indexOf(~0);
  if (runStart >= 0)
    cross.add((band, start) =>
      copyBand(band, width, table, tableWidth, rows.cells.subarray(runStart + start), { cells, places }),
    );
}

function copyBand(
  band: Float64Array,
  width: number,
  table: ArrayLike<number>,
  tableWidth: number,
  rowCells: Int32Array,
  { cells, places }: Plain,
): void {
  for (let s = 0, row = 0; row < band.length; s++, row += width) {
    const offset = rowCells[s] * tableWidth;
    for (let t = 0; t < cells.length; t++) band[row + places[t]] = table[offset + cells[t]];
  }
}

/** XᵀWv, where v is a block of one cell. */
export function crossWith(
  columns: BlockColumn[],
  v: Block,
  products: CrossProducts,
  checkpoint: Checkpoint,
): Float64Array {
  products.prepare(
    [v],
    checkpoint,
    columns.map(({ block }) => block),
  );
  return new Float64Array(columns.length).map((_, column) => {
    const { block, cells } = columns[column];
    // With one cell on one side, a table reads the same in either orientation.
    return weighTable(products.get(block, v) ?? products.get(v, block) ?? 0, 1, cells, unit(0));
  });
}

/** aᵀ · table · b, where a width of 0 marks a diagonal table. */
function weighTable(table: BlockProduct, width: number, a: Sparse, b: Sparse): number {
  if (typeof table === 'number') return a.values[0] * b.values[0] * table;
  let total = 0;
  for (let s = 0; s < a.indices.length; s++) {
    for (let t = 0; t < b.indices.length; t++) {
      if (width > 0 || a.indices[s] === b.indices[t])
        total += a.values[s] * b.values[t] * table[a.indices[s] * width + b.indices[t]];
    }
  }
  return total;
}
