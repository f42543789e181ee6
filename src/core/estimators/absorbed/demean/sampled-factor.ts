import type { Checkpoint } from '../../../base/checkpoint';
import { shuffle } from '../../../linalg/shuffle';
import { countBelow, range } from '../../../linalg/vector';
import type { MoverGraph } from './mover-graph';

/**
 * An approximate Cholesky factor of the graph Laplacian that movers make among the second grouping's levels (Kyng and
 * Sachdeva 2016). To eliminate a node is to join all its neighbours in pairs; here a random tree with the same expected
 * weights stands for that, so the graph never grows. Conjugate gradients then take some tens of steps on any graph.
 */
export class SampledFactor {
  /** The eliminated nodes in order, each with its total weight, and with its neighbours' shares of that from `starts` on. */
  private readonly order: Int32Array;
  private readonly totals: Float64Array;
  private readonly starts: Int32Array;
  private readonly neighbours: number[] = [];
  private readonly shares: number[] = [];

  constructor({ schur, moverCount, firstNodes }: MoverGraph, checkpoint: Checkpoint) {
    const { starts, entryWeights: weights } = schur;
    const [nodes] = schur.nodes;
    const size = firstNodes[1];
    const graph = new Graph(size);
    for (let mover = 0; mover < moverCount; mover++) {
      if (mover % 8192 === 0) checkpoint('Absorbing');
      for (let entry = starts[mover]; entry < starts[mover + 1]; entry++) graph.gather(nodes[entry], weights[entry]);
      graph.joinGathered();
    }

    this.order = new Int32Array(size);
    this.totals = new Float64Array(size);
    this.starts = new Int32Array(size + 1);
    let left = shuffle(range(size), 1);
    let done = 0;
    // Nodes with few edges go first, which is exact for those with one or two.
    for (let most = 2; left.length > 0;) {
      checkpoint('Absorbing');
      const before = left.length;
      left = left.filter((node) => {
        if (graph.degrees[node] > most) return true;
        const total = graph.eliminate(node, (other, share) => {
          this.neighbours.push(other);
          this.shares.push(share);
        });
        this.order[done] = node;
        this.totals[done] = total;
        this.starts[++done] = this.neighbours.length;
        return false;
      });
      if (left.length > 0.9 * before) most = Math.ceil(1.3 * most);
    }
  }

  /** Solves in place. The last node of each component is held at zero. */
  solve(values: Float64Array): void {
    const { order, totals, starts, neighbours, shares } = this;
    for (let step = 0; step < order.length; step++) {
      const value = values[order[step]];
      for (let at = starts[step]; at < starts[step + 1]; at++) values[neighbours[at]] += shares[at] * value;
    }
    for (let step = order.length - 1; step >= 0; step--) {
      let value = totals[step] > 0 ? values[order[step]] / totals[step] : 0;
      for (let at = starts[step]; at < starts[step + 1]; at++) value += shares[at] * values[neighbours[at]];
      values[order[step]] = value;
    }
  }
}

/** A weighted graph that may repeat an edge. Each edge is listed at both its ends. */
class Graph {
  /** −1 for a node that is gone. */
  readonly degrees: Int32Array;
  private readonly latest: Int32Array;
  private readonly earlier: number[] = [];
  private readonly ends: number[] = [];
  private readonly weights: number[] = [];
  /** The neighbours of the node that is being eliminated, and the weight that each has. */
  private readonly gathered: number[] = [];
  private readonly sums: Float64Array;
  private state = 1;

  constructor(size: number) {
    this.degrees = new Int32Array(size);
    this.latest = new Int32Array(size).fill(-1);
    this.sums = new Float64Array(size);
  }

  gather(node: number, weight: number): void {
    if (!(weight > 0)) return;
    if (this.sums[node] === 0) this.gathered.push(node);
    this.sums[node] += weight;
  }

  /** Returns the node's total weight, and tells each neighbour's share of it. */
  eliminate(node: number, visit: (other: number, share: number) => void): number {
    const { degrees, ends, gathered, sums } = this;
    degrees[node] = -1;
    for (let edge = this.latest[node]; edge >= 0; edge = this.earlier[edge]) {
      if (degrees[ends[edge]] < 0) continue;
      degrees[ends[edge]]--;
      this.gather(ends[edge], this.weights[edge]);
    }
    const total = gathered.reduce((sum, other) => sum + sums[other], 0);
    for (const other of gathered) visit(other, sums[other] / total);
    this.joinGathered();
    return total;
  }

  /** From the lightest up, each is joined to one of the heavier, drawn by weight. */
  joinGathered(): void {
    const { gathered, sums } = this;
    if (gathered.length > 2) gathered.sort((a, b) => sums[a] - sums[b]);
    let total = 0;
    const upTo = gathered.map((node) => (total += sums[node]));
    for (let at = 0; at + 1 < gathered.length; at++) {
      const rest = total - upTo[at];
      this.state = (this.state * 48_271) % 2_147_483_647;
      const drawn = countBelow(upTo, upTo[at] + (rest * this.state) / 2_147_483_647);
      const other = gathered[Math.max(at + 1, Math.min(drawn, gathered.length - 1))];
      const weight = (sums[gathered[at]] * rest) / total;
      this.link(gathered[at], other, weight);
      this.link(other, gathered[at], weight);
    }
    for (const node of gathered) sums[node] = 0;
    gathered.length = 0;
  }

  private link(from: number, to: number, weight: number): void {
    this.earlier.push(this.latest[from]);
    this.latest[from] = this.ends.push(to) - 1;
    this.weights.push(weight);
    this.degrees[from]++;
  }
}
