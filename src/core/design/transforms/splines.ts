import { limits } from '../../base/limits';
import { formatNumber, plural } from '../../base/wording';
import { extentOf } from '../../linalg/vector';
import { flagOption, placesOption, wholeOption } from './options';
import { checkDistinct } from './poly';
import { evenCuts, quantilesOf, type Sample } from './sample';
import { bSplines, naturalSplines, type Spline } from './spline-basis';
import { bSplineSpelling, naturalSplineSpelling } from './spline-spelling';
import type { Call, Transform } from './transform';
import { curveOf, type Numbers } from './value';

const mostColumns = 100;
const sharedOptions = ['intercept|include_intercept', 'Boundary.knots', 'lower_bound', 'upper_bound'];

export const bSpline: Transform<Spline> = {
  name: 'bs',
  summary: 'a B-spline, as in bs(x, df=5) or bs(x, degree=1, knots=c(10, 20))',
  parameters: ['x'],
  options: ['df', 'knots', 'degree', ...sharedOptions],
  learn(call) {
    const degree = wholeOption(call, 'degree', 1, 10) ?? 3;
    return learnSpline(call, degree, degree);
  },
  apply: (call, spline) => splineOf(call.numbers(0), spline, bSplines),
  spelling: bSplineSpelling,
};

export const naturalSpline: Transform<Spline> = {
  name: 'ns',
  summary: 'a smooth curve with straight ends, as in ns(x, 3)',
  parameters: ['x'],
  options: ['df', 'knots', ...sharedOptions],
  menu: { title: 'curve', type: 'number', options: '3' },
  learn: (call) => learnSpline(call, 3, 1),
  apply: (call, spline) => splineOf(call.numbers(0), spline, naturalSplines),
  spelling: naturalSplineSpelling,
};

function splineOf(x: Float64Array, spline: Spline, basis: typeof bSplines): Numbers {
  const [low, high] = spline.boundary;
  return { ...curveOf(x, basis(x, spline)), isBeyond: (row) => x[row] < low || x[row] > high };
}

/** `bare` is how many columns it has without knots or intercept. */
function learnSpline(call: Call, degree: number, bare: number): Spline {
  const sample = call.sample(0);
  const hasIntercept = flagOption(call, 'intercept') ?? false;
  const least = bare + Number(hasIntercept);
  const given = placesOption(call, 'knots');
  const df = wholeOption(call, 'df', least, mostColumns);
  const columns = given ? least + given.length : (df ?? least);
  const allowed = df ? `df says ${df}` : `the limit is ${mostColumns}`;
  if (given && (columns > mostColumns || (df ?? columns) !== columns))
    call.fail(`These knots make ${plural(columns, 'column')}, and ${allowed}.`, 'knots');
  if (columns * call.numbers(0).length > limits.cells / 2)
    call.fail('That is too many columns for so many rows.', 'df');
  checkDistinct(call, sample, given ? 1 : columns - Number(hasIntercept), 'df');
  const extent = extentOf(sample.values);
  const [low, high = NaN] = placesOption(call, 'Boundary.knots') ?? [
    placesOption(call, 'lower_bound')?.[0] ?? extent.low,
    placesOption(call, 'upper_bound')?.[0] ?? extent.high,
  ];
  if (!(low < high && Number.isFinite(high - low)))
    call.fail('The boundary must be two numbers that differ.', 'Boundary.knots');
  const knots = given ?? placeKnots(call, sample, columns - least, low, high);
  const first = Math.max(low, extent.low);
  const last = Math.min(high, extent.high);
  const stray = given?.find((knot) => knot <= first || knot >= last);
  const data = `${call.label(0)} goes from ${formatNumber(first)} to ${formatNumber(last)} in the rows used`;
  if (stray !== undefined) call.fail(`The knot ${stray} is not inside the data: ${data}.`, 'knots');
  return { degree, knots, boundary: [low, high], hasIntercept };
}

/** At quantiles. As in R, those that fall on the boundary move an eighth of the way to the next one. */
function placeKnots(call: Call, { values, frequencies }: Sample, count: number, low: number, high: number): number[] {
  const isInside = (_: number, at: number): boolean => values[at] >= low && values[at] <= high;
  const inside = { values: values.filter(isInside), frequencies: frequencies?.filter(isInside) };
  const knots = quantilesOf(inside, evenCuts(count + 1));
  const moved = (end: number, next: number | undefined): number => {
    if (next !== undefined) return end + (next - end) / 8;
    const cause = `${call.label(0)} is ${formatNumber(end)} in most rows, so no knot falls inside its range.`;
    return call.fail(`${cause} Give knots, or use poly().`, 'df');
  };
  const lowest = knots.find((knot) => knot > low);
  const raised = knots.map((knot) => (knot > low ? knot : moved(low, lowest)));
  const highest = raised.findLast((knot) => knot < high);
  return raised.map((knot) => (knot < high ? knot : moved(high, highest)));
}
