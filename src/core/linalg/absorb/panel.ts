import { type Codes, groupByCode } from '../codes';
import { SchurProduct } from './schur-product';

/** A category, by its code in each row. Every level occurs. */
export interface Grouping {
  codes: Codes;
  size: number;
}

export interface CountedGrouping extends Grouping {
  /** The rows of each level. */
  counts: number[] | Float64Array;
}

/**
 * The rows under several groupings. The first, which is the largest, is eliminated exactly; the levels of the others
 * are the nodes of what is left. Only a first level whose rows differ in the others, a mover, ties nodes together.
 */
export interface Panel {
  groupings: CountedGrouping[];
  /** Where each later grouping's nodes start, and then how many there are in all. */
  firstNodes: number[];
  moverCount: number;
  schur: SchurProduct;
  /** Each row's entry, or −1 if it is no mover's. */
  entryOfRow: Int32Array;
  /** Whose weights the entries now have. */
  weighedBy?: object;
}

/** The groupings come largest first. */
export function arrangePanel(groupings: CountedGrouping[]): Panel {
  const [first, ...others] = groupings;
  const firstNodes = others.reduce((sums, { size }) => [...sums, sums[sums.length - 1] + size], [0]);
  const rowCount = others.length ? first.codes.length : 0;
  const schur = new SchurProduct({ movers: first.size, entries: rowCount }, others.length, firstNodes[others.length]);
  const panel = { groupings, firstNodes, moverCount: 0, schur, entryOfRow: new Int32Array(rowCount) };
  if (others.length === 0) return panel;
  const { rows, starts } = groupByCode(first.codes, first.size, first.counts);
  const latest = new Int32Array(others[0].size).fill(-1);
  for (let level = 0; level < first.size; level++) addLevel(panel, rows, starts[level], starts[level + 1], latest);
  return panel;
}

/** Makes entries of a first level's rows. `latest` is the last entry of each level of the second grouping. */
function addLevel(panel: Panel, rows: Uint32Array, from: number, to: number, latest: Int32Array): void {
  const { groupings, firstNodes, entryOfRow } = panel;
  const { starts, nodes } = panel.schur;
  const second = groupings[1].codes;
  const secondNodes = nodes[0];
  const start = starts[panel.moverCount];
  let end = start;
  for (let at = from; at < to; at++) {
    const row = rows[at];
    const node = second[row];
    const known = latest[node];
    // With two groupings, a mover's rows at one level of the second are one entry.
    if (known >= start && known < end && nodes.length === 1 && secondNodes[known] === node) entryOfRow[row] = known;
    else {
      secondNodes[end] = node;
      for (let k = 1; k < nodes.length; k++) nodes[k][end] = firstNodes[k] + groupings[k + 1].codes[row];
      entryOfRow[row] = latest[node] = end++;
    }
  }
  if (end - start > 1) starts[++panel.moverCount] = end;
  else for (let at = from; at < to; at++) entryOfRow[rows[at]] = -1;
}

/** Gives each entry the weight of its rows. */
export function weighEntries(panel: Panel, owner: { readonly weights?: Float64Array }): void {
  if (panel.weighedBy === owner) return;
  panel.weighedBy = owner;
  const { weights } = owner;
  const { entryOfRow, schur } = panel;
  const entries = schur.entryWeights.fill(0, 0, schur.starts[panel.moverCount]);
  for (let row = 0; row < entryOfRow.length; row++)
    if (entryOfRow[row] >= 0) entries[entryOfRow[row]] += weights ? weights[row] : 1;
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
