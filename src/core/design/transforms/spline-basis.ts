// The bases of R's bs() and ns().
import { addScaled, countBelow, dot, norm, range } from '../../linalg/vector';

export interface Spline {
  degree: number;
  knots: number[];
  boundary: [low: number, high: number];
  /** Whether the first function is kept, so that the columns span a constant. */
  hasIntercept: boolean;
}

/** B-splines. Beyond the boundary each goes on as the polynomial of the nearest piece. */
export function bSplines(x: Float64Array, spline: Spline): Float64Array[] {
  const basis = new Recursion(spline);
  const columns = range(basis.size).map(() => new Float64Array(x.length));
  for (let row = 0; row < x.length; row++) {
    const first = basis.evaluate(x[row], 0);
    for (let at = 0; at <= spline.degree; at++) columns[first + at][row] = basis.values[at];
  }
  return columns.slice(spline.hasIntercept ? 0 : 1);
}

/** Cubic splines that are straight from the boundary on: the B-splines, turned so that two hold all of the bend there. */
export function naturalSplines(x: Float64Array, spline: Spline): Float64Array[] {
  const basis = new Recursion(spline);
  const skipped = spline.hasIntercept ? 0 : 1;
  const whole = (value: number, derivative: number): Float64Array => {
    const values = new Float64Array(basis.size);
    const first = basis.evaluate(value, derivative);
    values.set(basis.values, first);
    return values.subarray(skipped);
  };
  const [low, high] = spline.boundary;
  const first = reflection(whole(low, 2), 0);
  const second = reflection(first(whole(high, 2)), 1);
  const turn = (values: Float64Array): Float64Array => second(first(values)).subarray(2);
  const width = basis.size - skipped;
  const turned = range(basis.size).map((index) =>
    turn(Float64Array.from(range(width), (at) => Number(at + skipped === index))),
  );
  const lowSlopes = turn(whole(low, 1));
  const highSlopes = turn(whole(high, 1));
  const columns = range(width - 2).map(() => new Float64Array(x.length));
  for (let row = 0; row < x.length; row++) {
    const inside = Math.min(high, Math.max(low, x[row]));
    const start = basis.evaluate(inside, 0);
    const slopes = x[row] < low ? lowSlopes : highSlopes;
    for (let column = 0; column < columns.length; column++) {
      let total = (x[row] - inside) * slopes[column];
      for (let at = 0; at < 4; at++) total += basis.values[at] * turned[start + at][column];
      columns[column][row] = total;
    }
  }
  return columns;
}

/** The Householder reflection that clears a vector after one of its entries, with LINPACK's sign. It works in place. */
function reflection(vector: Float64Array, from: number): (values: Float64Array) => Float64Array {
  const normal = vector.map((value, at) => (at < from ? 0 : value));
  normal[from] += (normal[from] < 0 ? -1 : 1) * norm(normal);
  return (values) => addScaled(values, normal, (-2 * dot(normal, values)) / dot(normal, normal));
}

class Recursion {
  readonly size: number;
  /** Those of the functions that are not zero at the last point. */
  readonly values: Float64Array;
  private readonly all: number[];

  constructor(private readonly spline: Spline) {
    const { degree, knots, boundary } = spline;
    const repeated = (end: number): number[] => new Array<number>(degree + 1).fill(end);
    this.all = [...repeated(boundary[0]), ...knots, ...repeated(boundary[1])];
    this.size = knots.length + degree + 1;
    this.values = new Float64Array(degree + 1);
  }

  /** The recursion of Cox and de Boor, whose last steps differentiate. Returns the index of the first function. */
  evaluate(x: number, derivative: number): number {
    const { values, all } = this;
    const { degree, knots } = this.spline;
    let piece = countBelow(knots, x);
    while (knots[piece] === x) piece++;
    values[0] = 1;
    for (let order = 1; order <= degree; order++) {
      let carried = 0;
      for (let at = 0; at < order; at++) {
        const left = all[piece + degree + at + 1 - order];
        const right = all[piece + degree + at + 1];
        const share = values[at] / (right - left);
        const isSlope = order > degree - derivative;
        values[at] = carried + (isSlope ? -order : right - x) * share;
        carried = (isSlope ? order : x - left) * share;
      }
      values[order] = carried;
    }
    return piece;
  }
}
