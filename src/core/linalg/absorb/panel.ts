import { type Codes, groupByCode } from '../codes';
import type { CountedGrouping } from './grouping';
import { SchurProduct } from './schur-product';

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
  // Panels are mostly stored a worker at a time.
  const rows = isSorted(first.codes) ? undefined : groupByCode(first.codes, first.size).rows;
  const latest = new Int32Array(others[0].size).fill(-1);
  for (let level = 0, from = 0; level < first.size; from += first.counts[level++])
    addLevel(panel, rows, from, from + first.counts[level], latest);
  return panel;
}

function isSorted(codes: Codes): boolean {
  for (let row = 1; row < codes.length; row++) if (codes[row] < codes[row - 1]) return false;
  return true;
}

/** Makes entries of a first level's rows. `latest` is the last entry of each level of the second grouping. */
function addLevel(panel: Panel, rows: Uint32Array | undefined, from: number, to: number, latest: Int32Array): void {
  const { groupings, firstNodes, entryOfRow } = panel;
  const { starts, nodes } = panel.schur;
  const second = groupings[1].codes;
  const secondNodes = nodes[0];
  const start = starts[panel.moverCount];
  let end = start;
  for (let at = from; at < to; at++) {
    const row = rows ? rows[at] : at;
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
  else for (let at = from; at < to; at++) entryOfRow[rows ? rows[at] : at] = -1;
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
