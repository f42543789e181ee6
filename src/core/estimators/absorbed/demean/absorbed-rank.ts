import type { Checkpoint } from '../../../base/checkpoint';
import type { Grouping } from '../../../linalg/codes';
import { concatenate, largest, sum } from '../../../linalg/vector';
import { Components } from './components';
import { subtractAndTotal } from './level-totals';
import type { MoverGraph } from './mover-graph';

/** How many independent columns the indicators of some groupings are. */
export interface AbsorbedRank {
  rank: number;
  /** Otherwise it is an upper bound. */
  isExact: boolean;
  /** The groups that the two largest split the rows into, and the rows of the largest such group. */
  groupCount: number;
  mostRows: number;
}

/** Further groupings are counted exactly while their levels, and those times the rows, stay under these. */
const mostLevels = 600;
const mostWork = 2e9;

export function absorbedRank(movers: MoverGraph, checkpoint: Checkpoint): AbsorbedRank {
  const [first, second, ...others] = movers.groupings;
  const rowCount = first.codes.length;
  if (!second) return { rank: first.size, isExact: true, groupCount: 1, mostRows: rowCount };
  const components = tiedByMovers(movers);
  const rows = new Float64Array(second.size);
  for (let level = 0; level < second.size; level++) rows[components.find(level)] += second.counts[level];

  let levels = 0;
  const small = others.toReversed().filter(({ size }) => (levels += size) <= Math.min(mostLevels, mostWork / rowCount));
  const overlapOf = (own: Grouping): number =>
    Math.max(...[first, second].map((large) => spanningForest(large, own).components.count));
  const bounds = others.filter((own) => !small.includes(own)).map((own) => own.size - overlapOf(own));
  return {
    rank: first.size + second.size - components.count + rankBeside(first, second, small, checkpoint) + sum(bounds),
    isExact: sum(bounds) === 0,
    groupCount: components.count,
    mostRows: largest(rows),
  };
}

/** The second grouping's levels, joined wherever a level of the first has rows in both. */
function tiedByMovers({ groupings, moverCount, schur: { starts, nodes } }: MoverGraph): Components {
  const components = new Components(groupings[1].size);
  const own = nodes[0];
  for (let mover = 0; mover < moverCount && components.count > 1; mover++)
    for (let entry = starts[mover] + 1; entry < starts[mover + 1]; entry++) components.join(own[entry - 1], own[entry]);
  return components;
}

/** Of the graph whose nodes are the levels of both, and whose edges are the rows. Its edges number their rank. */
function spanningForest(first: Grouping, second: Grouping): { components: Components; treeRows: Uint32Array } {
  const components = new Components(first.size + second.size);
  const treeRows = new Uint32Array(components.count);
  let count = 0;
  for (let row = 0; row < first.codes.length && components.count > 1; row++)
    if (components.join(first.codes[row], first.size + second.codes[row])) treeRows[count++] = row;
  return { components, treeRows: treeRows.subarray(0, count) };
}

/** Its square fits in a double, so arithmetic modulo it is exact. */
const prime = 67_108_859;

/**
 * The rank that small groupings add. Weights on the rows that sum to zero in every level of the large two are drawn
 * at random, and their sums by the small levels span just what those add.
 */
function rankBeside(first: Grouping, second: Grouping, small: Grouping[], checkpoint: Checkpoint): number {
  if (small.length === 0) return 0;
  const rowCount = first.codes.length;
  const endsOf = (row: number): [number, number] => [first.codes[row], first.size + second.codes[row]];
  const peeled = peelLeaves(first.size + second.size, spanningForest(first, second).treeRows, endsOf);
  const weights = new Float64Array(rowCount);
  const excess = new Float64Array(first.size + second.size);
  const basis: { pivot: number; entries: Float64Array }[] = [];
  let state = 1;
  // A draw may fall in the span by chance, once in 67 million times.
  for (let misses = 0; misses < 2;) {
    checkpoint('Counting degrees of freedom');
    excess.fill(0);
    for (let row = 0; row < rowCount; row++) {
      state ^= state << 13;
      state ^= state >>> 17;
      state ^= state << 5;
      const weight = (weights[row] = state >>> 7);
      excess[first.codes[row]] += weight;
      excess[first.size + second.codes[row]] += weight;
    }
    for (const { leaf, row, parent } of peeled) {
      const change = prime - (excess[leaf] % prime);
      weights[row] += change;
      excess[parent] += change;
    }
    const entries = concatenate(subtractAndTotal(weights, [], small)).map((total) => total % prime);
    for (const { pivot, entries: own } of basis) {
      const lead = prime - entries[pivot];
      const scale = own[pivot];
      if (lead < prime)
        for (let at = 0; at < entries.length; at++) entries[at] = (entries[at] * scale + own[at] * lead) % prime;
    }
    const pivot = entries.findIndex((entry) => entry !== 0);
    if (pivot < 0) misses++;
    else basis.push({ pivot, entries });
  }
  return basis.length;
}

/** A forest's edges, each after all that hang from it. A node knows its last edge as the XOR of those that it has left. */
function peelLeaves(
  nodeCount: number,
  treeRows: Uint32Array,
  endsOf: (row: number) => [number, number],
): { leaf: number; row: number; parent: number }[] {
  const degrees = new Int32Array(nodeCount);
  const edges = new Int32Array(nodeCount);
  const toggle = (row: number, change: number): void =>
    endsOf(row).forEach((node) => {
      degrees[node] += change;
      edges[node] ^= row;
    });
  for (const row of treeRows) toggle(row, 1);
  const peeled: ReturnType<typeof peelLeaves> = [];
  for (let node = 0; node < nodeCount; node++) {
    for (let leaf = node; degrees[leaf] === 1;) {
      const row = edges[leaf];
      const parent = sum(endsOf(row)) - leaf;
      peeled.push({ leaf, row, parent });
      toggle(row, -1);
      leaf = parent;
    }
  }
  return peeled;
}
