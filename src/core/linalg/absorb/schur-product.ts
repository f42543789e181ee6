import { Arena, roundUp } from '../dense/arena';
import type { Panel } from './panel';

/** The entries that go through the kernels' memory at a time, unless one mover has more. */
const runLength = 2000;

/** Products with what eliminating a panel's first grouping leaves. It is void once the next arena is opened. */
export interface SchurProduct {
  /** An effect for each node, at first zero. */
  effects: Float64Array;
  /** Each entry's effect less its mover's mean, summed by node. The next call writes over it. */
  multiply(): Float64Array;
}

export function schurProduct({ starts, nodes, firstNodes }: Panel, entryWeights: Float64Array): SchurProduct {
  const [nodeCount, moverCount] = [firstNodes[firstNodes.length - 1], starts.length - 1];
  let room = runLength;
  for (let mover = 0; mover < moverCount; mover++) room = Math.max(room, starts[mover + 1] - starts[mover]);
  room = roundUp(room, 2);
  const arena = new Arena(2 * nodeCount + (3 + nodes.length) * room);
  const { kernels } = arena;
  const [effects, image] = [arena.numbers(nodeCount).fill(0), arena.numbers(nodeCount)];
  const [weights, sums] = [arena.numbers(room), arena.numbers(room)];
  const [runNodes, runStarts] = [nodes.map(() => arena.codes(room).fill(0)), arena.codes(room + 1)];

  const addRun = (first: number, last: number): void => {
    const count = starts[last] - starts[first];
    runStarts.set(starts.subarray(first, last + 1));
    weights.set(entryWeights.subarray(starts[first], starts[last]));
    sums.fill(0, 0, count);
    runNodes.forEach((own, way) => {
      own.set(nodes[way].subarray(starts[first], starts[last]));
      kernels.addCells(sums.byteOffset, own.byteOffset, effects.byteOffset, roundUp(count, 2));
    });
    kernels.weighDeviations(sums.byteOffset, weights.byteOffset, runStarts.byteOffset, last - first);
    for (const own of runNodes) kernels.totalCells(sums.byteOffset, own.byteOffset, image.byteOffset, count);
  };
  return {
    effects,
    multiply() {
      image.fill(0);
      for (let first = 0, last = 0; first < moverCount; first = last) {
        while (last < moverCount && starts[last + 1] - starts[first] <= room) last++;
        addRun(first, last);
      }
      return image;
    },
  };
}
