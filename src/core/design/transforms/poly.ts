import { plural } from '../../base/wording';
import { dot, mean, minus, product, range } from '../../linalg/vector';
import { flagOption, wholeOption } from './options';
import { distinctCount, type Sample, sizeOf } from './sample';
import { type Helper, sqlPolynomial } from './spelling';
import type { Call, Transform } from './transform';
import { curveOf } from './value';

/** R's `coefs`: pₖ₊₁ = (x − alphaₖ) pₖ − (squaresₖ / squaresₖ₋₁) pₖ₋₁, where squaresₖ is Σ pₖ². Raw powers have neither. */
interface Polynomials {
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
    const alpha: number[] = [];
    const squares: number[] = [sizeOf(sample)];
    let before: Float64Array = new Float64Array(centred.length);
    let last: Float64Array = new Float64Array(centred.length).fill(1);
    for (let k = 0; k < degree; k++) {
      const shift = dot(product(centred, last), last, sample.frequencies) / squares[k];
      advance(centred, shift, k ? squares[k] / squares[k - 1] : 0, last, before);
      [before, last] = [last, before];
      alpha.push(centre + shift);
      squares.push(dot(last, last, sample.frequencies));
    }
    if (!squares.every((square) => square > 0 && square < Infinity))
      call.fail(`${call.label(0)} is too large or too small for this degree. Rescale it.`, 'degree');
    return { degree, recurrence: { alpha, squares } };
  },
  apply(call, { degree, recurrence }) {
    const x = call.numbers(0);
    const rawPower = (k: number): Float64Array => x.map((value) => value ** (k + 1));
    if (!recurrence) return curveOf(x, range(degree).map(rawPower));
    const { alpha, squares } = recurrence;
    let before: Float64Array = new Float64Array(x.length);
    let last: Float64Array = new Float64Array(x.length).fill(1);
    const columns = range(degree).map((k) => {
      advance(x, alpha[k], k ? squares[k] / squares[k - 1] : 0, last, before);
      [before, last] = [last, before];
      const length = Math.sqrt(squares[k + 1]);
      return last.map((value) => value / length);
    });
    return curveOf(x, columns);
  },
  spelling: {
    r(call, { degree, recurrence }) {
      if (!recurrence) return `poly(${call.number(0)}, ${degree}, raw = TRUE)`;
      if (call.termSample && degree <= mostLearnedByR) return `poly(${call.number(0)}, ${degree})`;
      const coefs = `list(alpha = ${call.list(recurrence.alpha)}, norm2 = ${call.list([1, ...recurrence.squares])})`;
      return call.named('poly', (x) => `poly(${x}, degree = ${degree}, coefs = ${coefs})`);
    },
    python(call, { degree, recurrence }) {
      if (!recurrence) return `np.vander(1.0 * ${call.operand(0)}, ${degree + 1}, increasing=True)[:, 1:]`;
      const name = call.define(pythonPoly);
      return call.named(
        'poly',
        (x) => `${name}(${x}, ${call.list(recurrence.alpha)}, ${call.list(recurrence.squares)})`,
      );
    },
    sql(call, { degree, recurrence }) {
      const x = call.number(0);
      const parts = recurrence
        ? inPowers(recurrence).map((powers) => sqlPolynomial(x, powers, () => recurrence.alpha[0]))
        : range(degree).map((k) => `POWER(${x}, ${k + 1})`);
      return { text: x, kind: 'number', parts };
    },
    isCurve: true,
  },
};

/** Each column's coefficients of the powers of x − alpha₀. About that centre they cancel little. */
function inPowers({ alpha, squares }: NonNullable<Polynomials['recurrence']>): number[][] {
  let before: number[] = [];
  let last: number[] = [1];
  return alpha.map((shift, k) => {
    const ratio = k ? squares[k] / squares[k - 1] : 0;
    const next = [0, ...last].map(
      (raised, at) => raised - (shift - alpha[0]) * (last[at] ?? 0) - ratio * (before[at] ?? 0),
    );
    [before, last] = [last, next];
    return last.map((value) => value / Math.sqrt(squares[k + 1]));
  });
}

/** R finds the polynomials from the raw powers, which loses digits as the degree grows. */
const mostLearnedByR = 4;

const pythonPoly: Helper = {
  name: 'poly',
  python: (name) => `def ${name}(values, alpha, squares):
    """R's orthogonal polynomials, from their recurrence."""
    values, squares = np.asarray(values, dtype=float), np.asarray(squares, dtype=float)
    columns = [np.zeros(len(values)), np.ones(len(values))]
    for k, shift in enumerate(alpha):
        columns.append((values - shift) * columns[-1] - (squares[k] / squares[k - 1] if k else 0) * columns[-2])
    return np.column_stack(columns[2:]) / np.sqrt(squares[1:])`,
};

/** One step of the recurrence. The new polynomial takes the place of the one `before` the last. */
function advance(x: Float64Array, shift: number, ratio: number, last: Float64Array, before: Float64Array): void {
  for (let row = 0; row < x.length; row++) before[row] = (x[row] - shift) * last[row] - ratio * before[row];
}

/** A curve of so many columns needs one more distinct value than that. */
export function checkDistinct(call: Call, sample: Sample, columns: number, option: string): void {
  const count = distinctCount(sample, columns + 1);
  if (count > columns) return;
  const advice =
    count > 1 ? `so its ${option} can be ${count - 1} at most. Lower it, or make it a category` : 'so it has no curve';
  call.fail(`${call.label(0)} has ${plural(count, 'distinct value')} in the rows used, ${advice}.`, option);
}
