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
