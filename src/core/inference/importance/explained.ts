import { dotRange, stripSize, substituteForward, substituteStrip } from '../../linalg/dense/triangular';
import { range } from '../../linalg/vector';

/** A pivot under this share of its column's squares is rounding. */
const leastPivot = 1e-10;

/** The sum of squares that some columns explain, by a Cholesky factor that grows and shrinks at its end. */
export class Explained {
  private readonly lower: Float64Array;
  private readonly strip: Float64Array;
  private readonly kept: number[] = [];
  /** For each outcome, its part along each kept column. */
  private readonly parts: Float64Array[];
  private readonly totals = [0];

  /** `gram` is square, and `crosses` has the columns' products with each outcome. All columns explain `whole`. */
  constructor(
    private readonly gram: Float64Array,
    private readonly crosses: Float64Array[],
    private readonly squares: Float64Array,
    private readonly whole: number,
  ) {
    this.lower = new Float64Array(gram.length);
    this.strip = new Float64Array(stripSize(squares.length) * squares.length);
    this.parts = crosses.map(({ length }) => new Float64Array(length));
  }

  get count(): number {
    return this.kept.length;
  }

  /** Gives the total before the columns, and after each. They are solved against the earlier ones a strip at a time. */
  add(columns: number[]): number[] {
    const { lower, strip, kept, gram } = this;
    const width = this.squares.length;
    const totals = [this.totals[this.count]];
    const isLeft = (): boolean => this.totals[this.count] < (1 - leastPivot) * this.whole;
    for (let from = 0; from < columns.length && isLeft(); from += stripSize(width)) {
      const solved = this.count;
      const together = columns.slice(from, from + stripSize(width));
      together.forEach((column, row) => {
        for (let k = 0; k < solved; k++) strip[row * width + k] = gram[column * width + kept[k]];
      });
      substituteStrip(lower, width, strip.subarray(0, together.length * width), 0, solved);
      together.forEach((column, row) => {
        this.append(column, strip.subarray(row * width, row * width + solved));
        totals.push(this.totals[this.count]);
      });
    }
    return range(columns.length + 1).map((at) => totals[at] ?? this.totals[this.count]);
  }

  cutTo(count: number): void {
    this.kept.length = count;
  }

  /** Completes a column's row of the factor from its first entries, and keeps it unless the others span it. */
  private append(column: number, solved: Float64Array): void {
    const { lower, kept, gram, count } = this;
    const width = this.squares.length;
    const own = count * width;
    lower.set(solved, own);
    for (let k = solved.length; k < count; k++) lower[own + k] = gram[column * width + kept[k]];
    substituteForward(lower, width, lower.subarray(own, own + count), 0, solved.length);
    const pivot = gram[column * width + column] - dotRange(lower, own, lower, own, count);
    if (!(pivot > leastPivot * this.squares[column])) return;
    lower[own + count] = Math.sqrt(pivot);
    let total = this.totals[count];
    this.parts.forEach((part, outcome) => {
      part[count] = (this.crosses[outcome][column] - dotRange(lower, own, part, 0, count)) / lower[own + count];
      total += part[count] ** 2;
    });
    this.totals[kept.push(column)] = total;
  }
}
