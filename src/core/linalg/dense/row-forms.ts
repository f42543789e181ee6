import type { Checkpoint } from '../../base/checkpoint';
import { type BlockColumn, usersOfCells } from '../block-matrix';
import { minus, range, type Sparse, sum } from '../vector';
import { Arena, loadChunk, chunkLengthFor, addressesOf } from './arena';

/** Gives the entries of CᵀMC, where C has these columns and M is symmetric. */
export type FormsAmong = (combinations: Sparse[]) => (a: number, b: number) => number;

/**
 * xᵀMx for each row x of some columns, from a table for each pair of their blocks. Undefined if those tables would have
 * more entries than there are rows.
 */
export function rowForms(
  columns: BlockColumn[],
  rowCount: number,
  among: FormsAmong,
  checkpoint: Checkpoint,
): Float64Array | undefined {
  const cellCount = sum([...new Set(columns.map(({ block }) => block))].map(({ size }) => size));
  if (cellCount ** 2 > rowCount) return undefined;
  const users = usersOfCells(columns);
  const entry = among([...users.values()].flat());
  const length = chunkLengthFor(rowCount);
  const arena = new Arena(cellCount ** 2 + (1 + 2 * users.size) * length);
  const chunk = arena.numbers(length);
  let cell = 0;
  const tiles = [...users.keys()].map((block) => ({
    block,
    firstCell: (cell += block.size) - block.size,
    codes: arena.codes(length).fill(0),
    values: arena.numbers(length).fill(1),
  }));
  // Each pair of different cells counts twice, and stands once.
  const table = arena.numbers(cellCount ** 2);
  for (const a of range(cellCount))
    for (let b = 0; b <= a; b++) table[a * cellCount + b] = (a === b ? 1 : 2) * entry(a, b);

  const forms = new Float64Array(rowCount);
  for (let start = 0; start < rowCount; start += length) {
    checkpoint('Predicting', start / rowCount);
    chunk.fill(0);
    tiles.forEach(({ block, firstCell, codes, values }, at) => {
      if (block.codes) loadChunk(codes, block.codes, start, 0);
      if (block.values) loadChunk(values, block.values, start, 0);
      if (block.values && block.shift !== 0) minus(values, block.shift, values);
      for (const other of tiles.slice(0, at + 1)) {
        const corner = table.byteOffset + 8 * (firstCell * cellCount + other.firstCell);
        const operands = addressesOf(codes, other.codes, values, other.values);
        arena.kernels.addPairCells(chunk.byteOffset, corner, cellCount, ...operands, length);
      }
    });
    forms.set(chunk.subarray(0, rowCount - start), start);
  }
  return forms;
}
