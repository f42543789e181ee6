import { groupByCode, type Codes } from '../../../linalg/codes';
import type { CountedGrouping } from './level-totals';
import { SchurProduct } from './schur-product';

/**
 * The rows under several groupings. The first, which is the largest, is eliminated exactly; the levels of the others
 * are the nodes of what is left. Only a first level whose rows differ in the others, a mover, ties nodes together.
 */
export interface MoverGraph {
  groupings: CountedGrouping[];
  /** Where each later grouping's nodes start, and then how many there are in all. */
  firstNodes: number[];
  moverCount: number;
  schur: SchurProduct;
  /** The rows in the order of their first level, unless they are in it already, as panels mostly are. */
  order?: Uint32Array;
  /** Whose weights the entries now have. Otherwise each row weighs 1. */
  weighedBy?: object;
}

/** The groupings come largest first. */
export function buildMoverGraph(groupings: CountedGrouping[]): MoverGraph {
  const [first, ...others] = groupings;
  const firstNodes = others.reduce((sums, { size }) => [...sums, sums[sums.length - 1] + size], [0]);
  const entries = others.length ? first.codes.length : 0;
  const schur = new SchurProduct({ movers: first.size, entries }, others.length, firstNodes[others.length]);
  const order = entries === 0 || isSorted(first.codes) ? undefined : groupByCode(first.codes, first.size).rows;
  const movers = { groupings, firstNodes, moverCount: 0, schur, order };
  makeEntries(movers);
  return movers;
}

/** Gives each entry the weight of its rows. */
export function weighEntries(movers: MoverGraph, owner: { readonly weights?: Float64Array }): void {
  const weighedBy = owner.weights && owner;
  if (movers.weighedBy !== weighedBy) makeEntries(movers, owner.weights);
  movers.weighedBy = weighedBy;
}

function isSorted(codes: Codes): boolean {
  for (let row = 1; row < codes.length; row++) if (codes[row] < codes[row - 1]) return false;
  return true;
}

function makeEntries(movers: MoverGraph, weights?: Float64Array): void {
  const [{ size, counts }, second] = movers.groupings;
  if (!second) return;
  const latest = new Int32Array(second.size).fill(-1);
  movers.moverCount = 0;
  for (let level = 0, from = 0; level < size; from += counts[level++])
    addLevel(movers, from, from + counts[level], latest, weights);
}

/** Makes entries of a first level's rows. `latest` is the last entry of each level of the second grouping. */
function addLevel(movers: MoverGraph, from: number, to: number, latest: Int32Array, weights?: Float64Array): void {
  const { groupings, firstNodes, order } = movers;
  const { starts, nodes, entryWeights } = movers.schur;
  const second = groupings[1].codes;
  const secondNodes = nodes[0];
  const start = starts[movers.moverCount];
  let end = start;
  for (let at = from; at < to; at++) {
    const row = order ? order[at] : at;
    const node = second[row];
    const known = latest[node];
    const weight = weights ? weights[row] : 1;
    // With two groupings, a mover's rows at one level of the second are one entry.
    if (known >= start && known < end && nodes.length === 1 && secondNodes[known] === node)
      entryWeights[known] += weight;
    else {
      secondNodes[end] = node;
      for (let k = 1; k < nodes.length; k++) nodes[k][end] = firstNodes[k] + groupings[k + 1].codes[row];
      entryWeights[end] = weight;
      latest[node] = end++;
    }
  }
  if (end - start > 1) starts[++movers.moverCount] = end;
}
