import { plural } from '../../base/wording';
import { dot, mean, minus, product, range } from '../../linalg/vector';
import { flagOption, wholeOption } from './options';
import { distinctCount, sizeOf, type Sample } from './sample';
import { curveOf, type Call, type Transform } from './transform';

/** R's `coefs`: pₖ₊₁ = (x − alphaₖ) pₖ − (squaresₖ / squaresₖ₋₁) pₖ₋₁, where squaresₖ is Σ pₖ². Raw powers have neither. */
export interface Polynomials {
  degree: number;
  recurrence?: { alpha: number[]; squares: number[] };
}

const mostDegree = 20;

export const poly: Transform<Polynomials> = {
  name: 'poly',
  summary: 'a polynomial, as in poly(x, 2)',
  parameters: ['x'],
  options: ['degree', 'raw'],
  learn(call) {
    const degree = wholeOption(call, 'degree', 1, mostDegree) ?? 1;
    if (flagOption(call, 'raw')) return { degree };
    const sample = call.sample(0);
    checkDistinct(call, sample, degree, 'degree');
    const centre = mean(sample.values, sample.frequencies);
    const centred = minus(sample.values, centre);
    const [alpha, squares]: number[][] = [[], [sizeOf(sample)]];
    let [before, last]: Float64Array[] = [new Float64Array(centred.length), new Float64Array(centred.length).fill(1)];
    for (let k = 0; k < degree; k++) {
      const shift = dot(product(centred, last), last, sample.frequencies) / squares[k];
      [before, last] = [last, advance(centred, shift, k ? squares[k] / squares[k - 1] : 0, last, before)];
      alpha.push(centre + shift);
      squares.push(dot(last, last, sample.frequencies));
    }
    if (!squares.every((square) => square > 0 && square < Infinity))
      call.fail(`${call.label(0)} is too large or too small for this degree. Rescale it.`, 'degree');
    return { degree, recurrence: { alpha, squares } };
  },
  apply(call, { degree, recurrence }) {
    const x = call.numbers(0);
    if (!recurrence)
      return curveOf(
        x,
        range(degree).map((k) => x.map((value) => value ** (k + 1))),
      );
    const { alpha, squares } = recurrence;
    let [before, last]: Float64Array[] = [new Float64Array(x.length), new Float64Array(x.length).fill(1)];
    const columns = range(degree).map((k) => {
      [before, last] = [last, advance(x, alpha[k], k ? squares[k] / squares[k - 1] : 0, last, before)];
      const length = Math.sqrt(squares[k + 1]);
      return last.map((value) => value / length);
    });
    return curveOf(x, columns);
  },
  spelling: { r: ([x], { degree }) => `poly(${x}, ${degree})` },
};

function advance(
  x: Float64Array,
  shift: number,
  ratio: number,
  last: Float64Array,
  before: Float64Array,
): Float64Array {
  const next = new Float64Array(x.length);
  for (let row = 0; row < x.length; row++) next[row] = (x[row] - shift) * last[row] - ratio * before[row];
  return next;
}

/** A curve of so many columns needs one more distinct value than that. */
export function checkDistinct(call: Call, sample: Sample, columns: number, option: string): void {
  const count = distinctCount(sample, columns + 1);
  if (count > columns) return;
  const advice =
    count > 1 ? `so its ${option} can be ${count - 1} at most. Lower it, or make it a category` : 'so it has no curve';
  call.fail(`${call.label(0)} has ${plural(count, 'distinct value')} in the rows used, ${advice}.`, option);
}
