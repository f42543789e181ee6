/** A pivot under this share of its column's squares is rounding. */
const leastPivot = 1e-10;

/** The sum of squares that some columns explain, by a Cholesky factor that grows and shrinks at its end. */
export class Explained {
  private readonly lower: Float64Array;
  private readonly kept: number[] = [];
  /** For each outcome, its part along each kept column. */
  private readonly parts: Float64Array[];
  private readonly totals = [0];

  /** `gram` is square, and `crosses` has the columns' products with each outcome. */
  constructor(
    private readonly gram: Float64Array,
    private readonly crosses: Float64Array[],
    private readonly squares: Float64Array,
  ) {
    this.lower = new Float64Array(gram.length);
    this.parts = crosses.map(({ length }) => new Float64Array(length));
  }

  get count(): number {
    return this.kept.length;
  }

  get total(): number {
    return this.totals[this.count];
  }

  add(column: number): void {
    const { lower, kept, gram, count } = this;
    const width = this.squares.length;
    const own = count * width;
    let pivot = gram[column * width + column];
    for (let k = 0; k < count; k++) {
      lower[own + k] =
        (gram[column * width + kept[k]] - dotWithin(lower, own, lower, k * width, k)) / lower[k * width + k];
      pivot -= lower[own + k] ** 2;
    }
    if (!(pivot > leastPivot * this.squares[column])) return;
    lower[own + count] = Math.sqrt(pivot);
    let { total } = this;
    this.parts.forEach((part, outcome) => {
      part[count] = (this.crosses[outcome][column] - dotWithin(lower, own, part, 0, count)) / lower[own + count];
      total += part[count] ** 2;
    });
    this.totals[kept.push(column)] = total;
  }

  cutTo(count: number): void {
    this.kept.length = count;
  }
}

function dotWithin(a: Float64Array, from: number, b: Float64Array, otherFrom: number, length: number): number {
  let even = 0;
  let odd = length % 2 ? a[from + length - 1] * b[otherFrom + length - 1] : 0;
  for (let at = 1; at < length; at += 2) {
    even += a[from + at] * b[otherFrom + at];
    odd += a[from + at - 1] * b[otherFrom + at - 1];
  }
  return even + odd;
}
