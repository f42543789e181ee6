import { memoize } from '../base/memoize';
import type { Block } from './block-matrix';
import { allocateCodes, type Codes } from './codes';

/** A block, with a weight and a total for each of its cells. */
export interface WeighedBlock {
  block: Block;
  weights: Float64Array;
  totals: Float64Array;
}

export function weighedBlockOf(block: Block): WeighedBlock {
  return { block, weights: new Float64Array(block.size), totals: new Float64Array(block.size) };
}

/** The cells must stay in the cache, and be far fewer than the rows. */
const mostCells = 4096;
const leastRowsPerCell = 16;
/** On fewer rows the joining costs more than it saves. */
const leastRows = 8000;

/**
 * Joins the smallest sets of indicators in pairs, so that a pass over the rows looks up fewer codes. A joint cell
 * weighs the sum of its two cells. `spread` adds the joint totals back into those that were given.
 */
export function joinSmallest(given: WeighedBlock[]): { joined: WeighedBlock[]; spread: () => void } {
  const joined = [...given];
  const merges: [WeighedBlock, WeighedBlock, WeighedBlock][] = [];
  const bySize = (x: WeighedBlock, y: WeighedBlock): number => x.block.size - y.block.size;
  while (joined.length > 1 && (given[0].block.codes?.length ?? 0) > leastRows) {
    const [a, b] = joined.sort(bySize);
    const size = a.block.size * b.block.size;
    if (size > mostCells || size * leastRowsPerCell > (a.block.codes?.length ?? 0)) break;
    const joint = weighedBlockOf(
      memoize((a.block.joints ??= new Map<Block, Block>()), b.block, () => joinBlocks(a.block, b.block)),
    );
    for (let i = 0, cell = 0; i < a.block.size; i++)
      for (let j = 0; j < b.block.size; j++) joint.weights[cell++] = a.weights[i] + b.weights[j];
    joined.splice(0, 2, joint);
    merges.unshift([joint, a, b]);
  }
  const spread = (): void => {
    for (const [joint, a, b] of merges) {
      for (let i = 0, cell = 0; i < a.block.size; i++) {
        for (let j = 0; j < b.block.size; j++, cell++) {
          a.totals[i] += joint.totals[cell];
          b.totals[j] += joint.totals[cell];
        }
      }
    }
  };
  return { joined, spread };
}

function joinBlocks(first: Block, second: Block): Block {
  const a = first.codes as Codes;
  const b = second.codes as Codes;
  const width = second.size;
  const size = first.size * width;
  const codes = allocateCodes(a.length, size);
  for (let row = 0; row < codes.length; row++) codes[row] = a[row] * width + b[row];
  return { size, codes, shift: 0 };
}
