import { type Codes, groupByCode } from '../codes';

/** A category, by its code in each row. Every level occurs. */
export interface Grouping {
  codes: Codes;
  size: number;
}

/**
 * The rows under several groupings. The first, which is the largest, is eliminated exactly; the levels of the others
 * are the nodes of what is left. Only a first level whose rows differ in the others, a mover, ties nodes together.
 */
export interface Panel {
  groupings: Grouping[];
  /** Where each later grouping's nodes start, and then how many there are in all. */
  firstNodes: number[];
  /** Mover m has the entries from `starts[m]` up to `starts[m + 1]`. */
  starts: Int32Array;
  /** For each later grouping, each entry's node. */
  nodes: Int32Array[];
  /** Each row's entry, or −1 if it is no mover's. */
  entryOfRow: Int32Array;
}

/** The groupings come largest first. */
export function arrangePanel(groupings: Grouping[]): Panel {
  const [first, ...others] = groupings;
  const firstNodes = others.reduce((sums, { size }) => [...sums, sums[sums.length - 1] + size], [0]);
  const rowCount = others.length ? first.codes.length : 0;
  const nodes = others.map(() => new Int32Array(rowCount));
  const [starts, entryOfRow] = [new Int32Array(first.size + 1), new Int32Array(rowCount)];
  let movers = 0;
  if (others.length > 0) {
    const { rows, starts: firstRows } = groupByCode(first.codes, first.size);
    const [second, secondNodes] = [others[0].codes, nodes[0]];
    // With two groupings, a mover's rows at one level of the second are one entry.
    const latest = new Int32Array(others[0].size).fill(-1);
    const merges = others.length === 1;
    for (let level = 0; level < first.size; level++) {
      const start = starts[movers];
      let end = start;
      for (let at = firstRows[level]; at < firstRows[level + 1]; at++) {
        const row = rows[at];
        const known = latest[second[row]];
        if (merges && known >= start && known < end && secondNodes[known] === second[row]) entryOfRow[row] = known;
        else {
          for (let k = 0; k < others.length; k++) nodes[k][end] = firstNodes[k] + others[k].codes[row];
          entryOfRow[row] = latest[second[row]] = end++;
        }
      }
      if (end - start > 1) starts[++movers] = end;
      else for (let at = firstRows[level]; at < firstRows[level + 1]; at++) entryOfRow[rows[at]] = -1;
    }
  }
  return {
    groupings,
    firstNodes,
    starts: starts.subarray(0, movers + 1),
    nodes: nodes.map((own) => own.subarray(0, starts[movers])),
    entryOfRow,
  };
}

/** Sets of nodes that grow together. */
export class Components {
  private readonly parents: Int32Array;

  constructor(public count: number) {
    this.parents = new Int32Array(count).map((_, node) => node);
  }

  find(node: number): number {
    const { parents } = this;
    let at = node;
    while (parents[at] !== at) {
      parents[at] = parents[parents[at]];
      at = parents[at];
    }
    return at;
  }

  /** Returns whether they were apart. */
  join(a: number, b: number): boolean {
    const first = this.find(a);
    const second = this.find(b);
    if (first === second) return false;
    this.parents[Math.max(first, second)] = Math.min(first, second);
    this.count--;
    return true;
  }
}

/** Each level's sum of the values, which may be weighted. */
export function totalsBy({ codes, size }: Grouping, values: Float64Array, weights?: Float64Array): Float64Array {
  const totals = new Float64Array(size);
  if (weights) for (let row = 0; row < codes.length; row++) totals[codes[row]] += weights[row] * values[row];
  else for (let row = 0; row < codes.length; row++) totals[codes[row]] += values[row];
  return totals;
}
