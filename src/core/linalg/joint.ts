import { memoize } from '../base/memoize';
import type { Block } from './block-matrix';
import { allocateCodes, type Codes } from './codes';

/** Indicators, with a weight or a total for each cell. */
export interface Coded {
  block: Block;
  cells: Float64Array;
}

/** The cells must stay in the cache, and be far fewer than the rows. */
const mostCells = 4096;
const leastRowsPerCell = 16;

/**
 * Joins the smallest sets of indicators in pairs, down to three, so that a pass over the rows looks up fewer codes.
 * A joint cell starts with the sum of its two cells. `spread` adds the joint cells back into those that were given.
 */
export function joinSmallest(given: Coded[]): { joined: Coded[]; spread: () => void } {
  const joined = [...given];
  const merges: [Coded, Coded, Coded][] = [];
  while (joined.length > 3) {
    const [a, b] = joined.sort((x, y) => x.cells.length - y.cells.length);
    const width = b.cells.length;
    const size = a.cells.length * width;
    if (size > mostCells || size * leastRowsPerCell > (a.block.codes?.length ?? 0)) break;
    const block = memoize((a.block.joints ??= new Map<Block, Block>()), b.block, () => joinBlocks(a.block, b.block));
    const joint = {
      block,
      cells: new Float64Array(size).map((_, cell) => a.cells[Math.floor(cell / width)] + b.cells[cell % width]),
    };
    joined.splice(0, 2, joint);
    merges.unshift([joint, a, b]);
  }
  const spread = (): void => {
    for (const [joint, a, b] of merges) {
      joint.cells.forEach((total, cell) => {
        a.cells[Math.floor(cell / b.cells.length)] += total;
        b.cells[cell % b.cells.length] += total;
      });
    }
  };
  return { joined, spread };
}

function joinBlocks(first: Block, second: Block): Block {
  const [a, b, width] = [first.codes as Codes, second.codes as Codes, second.size];
  const size = first.size * width;
  const codes = allocateCodes(a.length, size);
  for (let row = 0; row < codes.length; row++) codes[row] = a[row] * width + b[row];
  return { size, codes, shift: 0 };
}
