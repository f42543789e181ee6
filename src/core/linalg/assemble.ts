import type { Checkpoint } from '../base/checkpoint';
import { memoize } from '../base/memoize';
import type { Block, BlockColumn, BlockMatrix } from './block-matrix';
import type { BlockProduct, CrossProducts } from './cross-products';
import { densePosition, emptyGram, isInRun, setGramEntry, type Gram } from './gram';
import { unit, type Sparse } from './vector';

/** The columns that one block gives a matrix. */
interface Group {
  block: Block;
  members: number[];
  /** If each is a single cell: that cell, and its dense position or the complement of its place in the run. */
  plain?: { cells: Int32Array; places: Int32Array };
}

/** XᵀWX, from the cross products of the matrix's blocks. */
export function assembleGram(matrix: BlockMatrix, products: CrossProducts, checkpoint: Checkpoint): Gram {
  const { columns } = matrix;
  const groups = groupByBlock(matrix);
  products.prepare(
    groups.map(({ block }) => block),
    checkpoint,
  );
  const gram = emptyGram(columns.length, matrix.run);
  for (const a of groups) {
    checkpoint('Fitting');
    for (const b of groups) {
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
  const byBlock = new Map<Block, number[]>();
  const start = (): number[] => [];
  columns.forEach(({ block }, column) => memoize(byBlock, block, start).push(column));
  return [...byBlock].map(([block, members]) => {
    const [cells, places] = [new Int32Array(members.length), new Int32Array(members.length)];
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

function copyDiagonal({ width, diagonal, dense }: Gram, table: Float64Array, { cells, places }: Plain): void {
  for (let at = 0; at < cells.length; at++) {
    const i = places[at];
    if (i < 0) diagonal[~i] = table[cells[at]];
    else dense[i * width + i] = table[cells[at]];
  }
}

function copyTable(
  { width, cross, dense }: Gram,
  table: Float64Array,
  tableWidth: number,
  rows: Plain,
  { cells, places }: Plain,
): void {
  for (let s = 0; s < rows.cells.length; s++) {
    const i = rows.places[s];
    const offset = rows.cells[s] * tableWidth;
    for (let t = 0; t < cells.length; t++) {
      const j = places[t];
      const value = table[offset + cells[t]];
      if (i < 0) cross[~i * width + j] = value;
      else if (j < 0) cross[~j * width + i] = value;
      else dense[i * width + j] = dense[j * width + i] = value;
    }
  }
}

/** XᵀWv, where v is a block of one cell. */
export function crossWith(
  columns: BlockColumn[],
  v: Block,
  products: CrossProducts,
  checkpoint: Checkpoint,
): Float64Array {
  products.prepare([...columns.map(({ block }) => block), v], checkpoint);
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
